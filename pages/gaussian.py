"""The Gaussian classifier."""

from linear_playground.ui.models.gaussian import GAUSSIAN
from linear_playground.ui.screens.model.page import show

if __name__ == "__main__":
    show(GAUSSIAN)
