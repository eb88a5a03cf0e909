"""The Poisson deviance, for counts. The score is the log of the mean count: μ = e^s."""
# mypy: no-warn-return-any

import numpy as np

from ...arrays import Array, average
from ...errors import DataError
from ...words import Text
from .base import Formulas, Loss


class PoissonDeviance(Loss):
    name = Text("mean deviance")
    curvature = np.inf
    can_separate = True  # rows that all count zero are fitted ever better as their score falls
    for_counts = True
    nat = 2.0
    ratio, skill_name = "rate_ratio", "D²"
    formulas = Formulas(
        prediction=r"\mu_i = e^{w^\top z_i}",
        loss=r"2 \Bigl[ y_i \ln \frac{y_i}{\mu_i} - (y_i - \mu_i) \Bigr]",
        slope=r"2\,(\mu_i - y_i)",
        bend=r"2\,\mu_i",
    )

    def rows(self, scores: Array, y: Array) -> Array:
        """2(y·ln(y / μ) − (y − μ)), where 0·ln 0 is 0."""
        return 2 * (y * (np.log(np.maximum(y, 1e-300)) - scores) - y + self.predict(scores))

    def slope(self, scores: Array, y: Array) -> Array:
        """2(μ − y)."""
        return 2 * (np.exp(scores) - y)

    def bend(self, scores: Array, y: Array) -> Array:
        """2μ."""
        return 2 * self.predict(scores)

    def check(self, y: Array) -> None:
        if (y < 0).any():
            row = int(np.argmax(y < 0))
            raise DataError(
                Text(
                    "Counts cannot be negative, but y is {y:g} in row {row:d}. Use linear regression.",
                    y=y[row],
                    row=row,
                )
            )

    def predict(self, scores: Array) -> Array:
        """μ, stopped where its square would overflow."""
        return np.exp(np.minimum(scores, 300))

    def skill(self, scores: Array, y: Array, weights: Array | None = None) -> Array:
        """D²: the share of the mean count's deviance that the model removes."""
        deviance = average(self.rows(scores, y), weights)
        if not np.ptp(y):
            return np.asarray(deviance <= 1e-12 * max(y[0], 1), dtype=float)
        return 1 - deviance / average(self.rows(self.constant(y, weights), y), weights)

    def constant(self, y: Array, weights: Array | None = None) -> Array:
        """The log of the mean count."""
        return np.log(average(y, weights))[None]

    def steepest(self, y: Array) -> Array:
        """μ goes from 1, at zero weights, to about y."""
        return 2 * np.maximum(y, 1)

    def reach(self, y: Array) -> float:
        return 1.0 + abs(float(np.log(y.mean()))) / 2
