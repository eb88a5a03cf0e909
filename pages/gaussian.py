"""The Gaussian classifier."""

from linear_playground.ui.models.gaussian import GAUSSIAN
from linear_playground.ui.screens.model.page import show

show(GAUSSIAN)
