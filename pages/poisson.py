"""Poisson regression."""

from linear_playground.ui.models.poisson import POISSON
from linear_playground.ui.screens.model.page import show

if __name__ == "__main__":
    show(POISSON)
