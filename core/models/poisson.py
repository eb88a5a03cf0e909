"""Poisson regression, for counts: the mean count is e^(w·x + b), with the least mean deviance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import DataError
from ..inputs import as_numbers
from ..linalg.design import Design
from ..objectives.losses import Loss, PoissonDeviance
from ..words import Text
from .regression import Regressor


@dataclass(eq=False, kw_only=True)
class PoissonRegression(Regressor):
    """`solver` is "newton", "descent", "momentum" or "adam". y need not be whole, so rates can be fitted too."""

    solver: str = "newton"

    def _loss(self, design: Design, y: Array) -> Loss:
        if not y.any():
            raise DataError(
                Text("Every count in y is zero, so there is no rate to learn. Add rows where something happened.")
            )
        return PoissonDeviance()

    def skill(self, predicted: Array, y: Array, weights: Array | None = None) -> float:
        """D²: the share of the deviance that the predictions explain."""
        loss, counts = PoissonDeviance(), as_numbers(y, "y")
        loss.check(counts)
        return float(loss.skill(np.log(np.maximum(predicted, 1e-300)), counts, weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = True
        return tags
