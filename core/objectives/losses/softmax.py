"""The cross-entropy of three or more classes. Scores and the one-hot y are (K, n)."""
# mypy: no-warn-return-any

import numpy as np
from scipy.special import softmax

from ...arrays import Array, average, blocks, weighed, weighted_gram
from ...words import Text
from .base import Formulas, Loss


def log_softmax(scores: Array) -> Array:
    """ln p_k = s_k − ln Σ e^s, with the largest score taken out first so that nothing overflows."""
    shifted = scores - scores.max(axis=-2, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))


class SoftmaxCrossEntropy(Loss):
    name = Text("cross-entropy")
    curvature = 0.5
    bounded_slope = can_separate = True
    nat = 1.0
    ratio, skill_name = "odds_ratio", Text("accuracy")
    formulas = Formulas(
        prediction=r"p_{ik} = \frac{e^{w_k^\top z_i}}{\sum_l e^{w_l^\top z_i}}",
        loss=r"\bigl[ -\ln p_{i, y_i} \bigr]",
        slope=r"(p_{ik} - [y_i = k])",
        bend=r"p_{ik}\,([k = l] - p_{il})",
    )

    def rows(self, scores: Array, y: Array) -> Array:
        """−ln p(y)."""
        return -(log_softmax(scores) * y).sum(axis=-2)

    def slope(self, scores: Array, y: Array) -> Array:
        """softmax(s) − y."""
        return softmax(scores, axis=0) - y

    def bend(self, scores: Array, y: Array) -> Array:
        """p_k(1 − p_k), in each class's own score."""
        p = self.predict(scores)
        return p * _others(p)

    def hessian(
        self,
        Z: Array,
        scores: Array,
        y: Array,
        weights: Array | None,
        places: Array | None = None,
        ignore: float = 0.0,
        caution: float = 0.0,
    ) -> Array:
        """Block (k, l) is −Zᵀ diag(p_k p_l) Z / n, and block (k, k) is Zᵀ diag(p_k(1 − p_k)) Z / n."""
        p = self.predict(scores)
        p[p < ignore] = 0
        classes, columns = np.divmod(np.arange(len(p) * Z.shape[1]) if places is None else places, Z.shape[1])
        roots = p if weights is None else p * np.sqrt(weights)
        H = np.zeros((len(classes), len(classes)))
        for rows in blocks(len(Z), len(H), max(2**17, 512 * len(H))):
            B = roots[classes, rows] * Z[rows].T[columns]
            H -= B @ B.T / len(Z)
        ends = classes.searchsorted(range(len(p) + 1))  # the places are in order, so a class's lie together
        for own, bends in zip(map(slice, ends, ends[1:]), weighed(p * _others(p) + caution, weights), strict=True):
            H[own, own] = weighted_gram(Z, bends, None if places is None else columns[own])
        return H

    def predict(self, scores: Array) -> Array:
        return softmax(scores, axis=0)

    def skill(self, scores: Array, y: Array, weights: Array | None = None) -> Array:
        return average(scores.argmax(axis=-2) == y.argmax(axis=0), weights)

    def constant(self, y: Array, weights: Array | None = None) -> Array:
        """The logs of the priors."""
        return np.log(average(y, weights))[:, None]

    def neutral(self, y: Array, weights: Array | None = None) -> Array:
        """Every class as likely as any other."""
        return np.zeros((len(y), 1))

    def separates(self, scores: Array, y: Array) -> bool:
        return bool(self.rows(scores, y).max() < np.log(2) - 1e-6)

    def reach(self, y: Array) -> float:
        return 2.0


def _others(p: Array) -> Array:
    """1 − p_k as the sum of the other classes' probabilities, which keeps its digits where p_k is near 1."""
    return (1 - np.eye(len(p))) @ p
