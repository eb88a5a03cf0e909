"""What this is, and the way to the four models."""

from linear_playground.ui.screens.start import show

show()
