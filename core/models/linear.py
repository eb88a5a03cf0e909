"""Linear regression: ŷ = w·x + b, with the least mean squared error."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from ..arrays import Array, Features, as_column, as_numbers
from ..linalg.design import Design
from ..objectives.losses import SquaredError
from ..objectives.problem import Problem
from .base import scored_column
from .trained import TrainedModel


@dataclass(eq=False, kw_only=True)
class LinearRegression(TrainedModel):
    """`solver` is "closed_form", "descent", "momentum" or "adam"."""

    solver: str = "closed_form"

    def _problem(self, design: Design, y: ArrayLike, Z_test: Array, y_test: Array) -> Problem:
        targets = as_numbers(as_column(y, len(design.Z)), "y").copy()
        return Problem(design, targets, Z_test, as_numbers(y_test, "y").copy(), SquaredError(), self.l2)

    @property
    def coef_(self) -> Array:
        return self._user_weights()[1]

    @property
    def intercept_(self) -> float:
        return float(self._user_weights()[0])

    def predict(self, X: Features) -> Array:
        return self.decision_function(X)

    def score(self, X: Features, y: ArrayLike) -> float:
        """R²: the share of y's variance that the predictions explain."""
        predicted = self.predict(X)
        return float(SquaredError().skill(predicted, as_numbers(scored_column(y, len(predicted)), "y")))
