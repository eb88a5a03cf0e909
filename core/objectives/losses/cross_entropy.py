"""The cross-entropy of two classes, which logistic regression minimises. y is 0 or 1."""
# mypy: no-warn-return-any

import numpy as np
from scipy.special import expit, logit

from ...arrays import Array, average
from ...words import Text
from .base import Formulas, Loss


class CrossEntropy(Loss):
    name = Text("cross-entropy")
    curvature = 0.25
    bounded_slope = can_separate = True
    nat = 1.0
    ratio, skill_name = "odds_ratio", Text("accuracy")
    formulas = Formulas(
        prediction=r"p_i = \sigma(w^\top z_i) = \frac{1}{1 + e^{-w^\top z_i}}",
        loss=r"\bigl[ -y_i \ln p_i - (1 - y_i) \ln (1 - p_i) \bigr]",
        slope=r"(p_i - y_i)",
        bend=r"p_i\,(1 - p_i)",
    )

    def rows(self, scores: Array, y: Array) -> Array:
        """−ln p(y) = ln(1 + e^−|s|), plus |s| for a row on the wrong side. Written so, it never overflows."""
        return np.log(1 + np.exp(-np.abs(scores))) + (np.maximum(scores, 0) - y * scores)

    def slope(self, scores: Array, y: Array) -> Array:
        """σ(s) − y."""
        return expit(scores) - y

    def bend(self, scores: Array, y: Array) -> Array:
        """p(1 − p), from the odds of the less likely class, which keep their digits."""
        odds = np.exp(-np.abs(scores))
        return odds / (1 + odds) ** 2

    def predict(self, scores: Array) -> Array:
        return expit(scores)

    def skill(self, scores: Array, y: Array, weights: Array | None = None) -> Array:
        return average((scores > 0) == (y > 0), weights)

    def constant(self, y: Array, weights: Array | None = None) -> Array:
        """The log-odds of the prior."""
        return logit(average(y, weights)[None])

    def neutral(self, y: Array, weights: Array | None = None) -> Array:
        """Even odds, where the loss bends most."""
        return np.zeros(1)

    def separates(self, scores: Array, y: Array) -> bool:
        return bool(((y - 0.5) * scores).min() > 1e-6)

    def reach(self, y: Array) -> float:
        return 2.0
