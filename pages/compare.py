"""Classifiers, solvers or settings side by side, on the current data."""

from linear_playground.ui.screens.compare.page import show

if __name__ == "__main__":
    show()
