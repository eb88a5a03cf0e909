"""The three losses, as functions of the scores s = w·z.

Shapes: `scores` and `y` are (n,), or (K, n) for softmax, whose y is one-hot. `rows` and `skill` also
take a stack of scores, one for each epoch, in front of those axes.
"""

from enum import IntEnum
from typing import Protocol

import numpy as np
from scipy.special import expit

from ..arrays import Array, blocks


class Kind(IntEnum):
    SQUARED = 0
    LOGISTIC = 1
    SOFTMAX = 2


class Loss(Protocol):
    kind: Kind
    curvature: float  # the most that a row's loss can bend, in its scores

    def rows(self, scores: Array, y: Array) -> Array:
        """Each row's loss."""

    def slope(self, scores: Array, y: Array) -> Array:
        """The derivative of each row's loss in its scores."""

    def hessian(self, Z: Array, scores: Array, ignore: float = 0.0) -> Array:
        """Of the mean loss, in the weights. Probabilities under `ignore` count as zero."""

    def skill(self, scores: Array, y: Array) -> Array:
        """R², or accuracy."""

    def constant(self, y: Array) -> Array:
        """The best scores that use no feature: the mean, or the prior."""


class SquaredError:
    kind = Kind.SQUARED
    curvature = 2.0

    def rows(self, scores: Array, y: Array) -> Array:
        """(ŷ − y)²."""
        return np.asarray((scores - y) ** 2)

    def slope(self, scores: Array, y: Array) -> Array:
        """2(ŷ − y)."""
        return np.asarray(2 * (scores - y))

    def hessian(self, Z: Array, scores: Array, ignore: float = 0.0) -> Array:
        """2 ZᵀZ / n."""
        return weighted_gram(Z, np.full(len(Z), 2.0))

    def skill(self, scores: Array, y: Array) -> Array:
        error = self.rows(scores, y).mean(axis=-1)
        # A constant target has no variance to explain: it is either met or missed.
        return np.asarray(1 - error / y.var() if np.ptp(y) else error <= 1e-24 * y[0] ** 2, dtype=float)

    def constant(self, y: Array) -> Array:
        return np.array([y.mean()])


class CrossEntropy:
    kind = Kind.LOGISTIC
    curvature = 0.25

    def rows(self, scores: Array, y: Array) -> Array:
        """−ln p(y) = ln(1 + e^−|s|), plus |s| for a row on the wrong side. Written so, it never overflows."""
        return np.asarray(np.log(1 + np.exp(-np.abs(scores))) + (np.maximum(scores, 0) - y * scores))

    def slope(self, scores: Array, y: Array) -> Array:
        """σ(s) − y."""
        return expit(scores) - y

    def hessian(self, Z: Array, scores: Array, ignore: float = 0.0) -> Array:
        """Zᵀ diag(p(1 − p)) Z / n."""
        p = expit(-np.abs(scores))  # the smaller of the two probabilities, which keeps its digits
        return weighted_gram(Z, p * (1 - p) * (p >= ignore) if ignore else p * (1 - p))

    def skill(self, scores: Array, y: Array) -> Array:
        return np.asarray(((scores > 0) == (y > 0)).mean(axis=-1))

    def constant(self, y: Array) -> Array:
        return np.log([y.mean() / (1 - y.mean())])


class SoftmaxCrossEntropy:
    kind = Kind.SOFTMAX
    curvature = 0.5

    def rows(self, scores: Array, y: Array) -> Array:
        """−ln p(y)."""
        return np.asarray(-(log_softmax(scores) * y).sum(axis=-2))

    def slope(self, scores: Array, y: Array) -> Array:
        """softmax(s) − y."""
        return np.exp(log_softmax(scores)) - y

    def hessian(self, Z: Array, scores: Array, ignore: float = 0.0) -> Array:
        """Block (k, l) is −Zᵀ diag(p_k p_l) Z / n, and each row of blocks sums to zero."""
        p = np.exp(log_softmax(scores))
        p *= p >= ignore
        K, width = len(p), Z.shape[1]
        H = np.zeros((K * width, K * width))
        for rows in blocks(len(Z), K * width, max(2**17, 512 * K * width)):
            B = (p.T[rows, :, None] * Z[rows, None, :]).reshape(-1, K * width)
            H -= B.T @ B
        by_class, k = H.reshape(K, width, K, width), np.arange(K)
        by_class[k, :, k, :] = 0
        by_class[k, :, k, :] = -by_class.sum(axis=2)
        return H / len(Z)

    def skill(self, scores: Array, y: Array) -> Array:
        return np.asarray((scores.argmax(axis=-2) == y.argmax(axis=0)).mean(axis=-1))

    def constant(self, y: Array) -> Array:
        return np.asarray(np.log(y.mean(axis=1, keepdims=True)))


def log_softmax(scores: Array) -> Array:
    """ln p_k = s_k − ln Σ e^s, with the largest score taken out first so that nothing overflows."""
    shifted = scores - scores.max(axis=-2, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True)))


def weighted_gram(Z: Array, weights: Array) -> Array:
    """Zᵀ diag(weights) Z / n. Written as BᵀB, it takes half the work of a general product."""
    n, p = Z.shape
    roots, total = np.sqrt(weights), np.zeros((p, p))
    for rows in blocks(n, p, max(2**16, 2048 * p)):
        B = Z[rows] * roots[rows, None]
        total += B.T @ B
    return np.asarray(total / n)
