"""Huber's loss: squared for small errors and straight for large ones, so that an outlier's pull has a limit."""
# mypy: no-warn-return-any

from dataclasses import dataclass

import numpy as np

from ...arrays import Array, median
from ...linalg.design import Design
from ...words import Text
from .base import Formulas, Loss

EFFICIENT = 1.345  # deviations: on normal noise, this delta is 95% as efficient as least squares
NORMAL_MEDIAN = 0.6744897501960817  # of |r|, for a normal r of deviation 1


@dataclass(frozen=True)
class Huber(Loss):
    delta: float

    name = Text("Huber loss")
    curvature = 2.0
    bounded_slope = True
    formulas = Formulas(
        prediction=r"\hat y_i = w^\top z_i, \quad r_i = \hat y_i - y_i",
        loss=r"\begin{cases} r_i^2 & |r_i| \le \delta \\ 2\delta\,|r_i| - \delta^2 & |r_i| > \delta \end{cases}",
        slope=r"2\,\operatorname{clip}(r_i, -\delta, \delta)",
        bend=r"2\,[\,|r_i| \le \delta\,]",
    )

    def rows(self, scores: Array, y: Array) -> Array:
        """r² inside ±delta, and 2·delta·|r| − delta² outside."""
        size = np.abs(scores - y)
        inside = np.minimum(size, self.delta)
        return inside * (2 * size - inside)

    def slope(self, scores: Array, y: Array) -> Array:
        """2r, but never steeper than 2·delta."""
        return 2 * np.minimum(np.maximum(scores - y, -self.delta), self.delta)

    def bend(self, scores: Array, y: Array) -> Array:
        return np.where(np.abs(scores - y) <= self.delta, 2.0, 0.0)

    def cautious_bend(self, scores: Array, y: Array) -> Array:
        """slope / r: the bend of a parabola that touches the loss here and is nowhere below it."""
        return 2 * self.delta / np.maximum(np.abs(scores - y), self.delta)

    @property
    def symbols(self) -> dict[str, float]:
        return {r"\delta": self.delta}

    def reach(self, y: Array) -> float:
        """Outliers do not draw the scores to them."""
        return float(np.quantile(np.abs(y), 0.75))

    @classmethod
    def suited_to(cls, design: Design, y: Array) -> "Huber":
        """With delta at 1.345 robust deviations of the residuals that this same delta leaves, with no penalty."""
        basis, weights = design.basis, design.row_weights
        y = y - median(y, weights) * design.first
        usual = _deviation(y, weights) or float(np.abs(y).mean()) or 1.0
        # A fit can pass through as many rows as it has weights. With few to spare, those would make delta 0.
        rank = basis.whiten.shape[1]
        if rank >= len(y):
            return cls(EFFICIENT * usual)
        met = rank - 1 if len(y) < 3 * rank else 0
        residuals, delta = y, np.inf
        for _ in range(300):
            # Least squares on the clipped residuals is a step of descent that cannot overshoot.
            step = design.projection(np.clip(residuals, -delta, delta))
            residuals = residuals - basis.columns @ (basis.whiten @ step)
            before, delta = delta, max(EFFICIENT * _deviation(residuals, weights, met), 1e-6 * usual)
            if abs(delta - before) + np.linalg.norm(step) < 1e-8 * delta:
                break
        return cls(delta)


def _deviation(residuals: Array, weights: Array | None, smallest: int = 0) -> float:
    """The standard deviation that the median |r| implies, with a few of the smallest left out."""
    sizes = np.abs(residuals)
    if smallest:
        rest = np.argsort(sizes)[smallest:]
        sizes, weights = sizes[rest], None if weights is None else weights[rest]
    return median(sizes, weights) / NORMAL_MEDIAN
