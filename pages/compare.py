"""Classifiers, solvers or settings side by side, on the current data."""

from linear_playground.ui.screens.compare.page import show

show()
