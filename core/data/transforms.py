"""The way back from a transformed target to its own units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from ..arrays import Array


@dataclass(frozen=True)
class Transform:
    """The inverse of a predicted mean is too low a mean. `mean` averages the inverse over the training residuals."""

    name: str
    inverse: Callable[[Array], Array]
    mean: Callable[[Array, Array, Array | None], Array]


_LARGEST_LOG = 700.0  # e to any more than this is near overflow, which a diverged fit would otherwise reach


def _exp(values: Array) -> Array:
    return np.asarray(np.exp(np.minimum(values, _LARGEST_LOG)))


def _expm1(values: Array) -> Array:
    return np.asarray(np.expm1(np.minimum(values, _LARGEST_LOG)))


def _square(values: Array) -> Array:
    """A root is never negative, so a value below 0 stands for 0, and the ends of an interval keep their order."""
    return np.asarray(np.maximum(values, 0.0) ** 2)


def _smear(residuals: Array, weights: Array | None) -> float:
    """Duan's smearing factor, the mean of e^r, as its log."""
    total = len(residuals) if weights is None else np.sum(weights)
    return float(logsumexp(residuals, b=weights) - np.log(total))


def _mean_of_log(predictions: Array, residuals: Array, weights: Array | None) -> Array:
    return _exp(predictions + _smear(residuals, weights))


def _mean_of_log1p(predictions: Array, residuals: Array, weights: Array | None) -> Array:
    return _expm1(predictions + _smear(residuals, weights))


def _mean_of_root(predictions: Array, residuals: Array, weights: Array | None) -> Array:
    """The mean of (p + r)² is (p + r̄)² + var r."""
    centre = np.average(residuals, weights=weights)
    return np.asarray(_square(predictions + centre) + np.average((residuals - centre) ** 2, weights=weights))


TRANSFORMS = {
    "log": Transform("log", _exp, _mean_of_log),
    "log1p": Transform("log1p", _expm1, _mean_of_log1p),
    "sqrt": Transform("sqrt", _square, _mean_of_root),
}
