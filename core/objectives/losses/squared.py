"""The squared error, which least squares minimises."""
# mypy: no-warn-return-any

import numpy as np

from ...arrays import Array, average
from ...words import Text
from .base import Formulas, Loss


class SquaredError(Loss):
    name = Text("mean squared error")
    curvature = 2.0
    quadratic = True
    formulas = Formulas(loss=r"(\hat y_i - y_i)^2", slope=r"2\,(\hat y_i - y_i)", bend="2")

    def rows(self, scores: Array, y: Array) -> Array:
        """(ŷ − y)²."""
        return np.square(scores - y)

    def slope(self, scores: Array, y: Array) -> Array:
        """2(ŷ − y)."""
        return 2 * (scores - y)

    def bend(self, scores: Array, y: Array) -> Array:
        return np.full(scores.shape, 2.0)

    def constant(self, y: Array, weights: Array | None = None) -> Array:
        """The mean."""
        return average(y, weights)[None]
