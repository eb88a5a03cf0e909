"""The training rows of a problem, or its test rows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..lazy import lazy


@dataclass(frozen=True, eq=False)
class Rows:
    Z: Array
    y: Array  # (n,), or (K, n) and one-hot for softmax
    repeats: Array | None = None  # the sample weights: how many rows each stands for
    emphasis: Array | None = None  # the weight of each row's class, which counts in the loss but not in accuracy

    @lazy
    def weights(self) -> Array | None:
        """Each row's weight in the loss, with mean 1."""
        weights = product(self.repeats, self.emphasis)
        return None if weights is None or not len(weights) else weights / weights.mean()

    @property
    def count(self) -> float:
        """The number of rows, with their repeats."""
        return len(self.Z) if self.repeats is None else float(self.repeats.sum())

    @property
    def codes(self) -> Array:
        """Each row's class, where y holds classes."""
        return self.y.astype(np.intp) if self.y.ndim == 1 else np.asarray(self.y.argmax(axis=0))


def product(repeats: Array | None, emphasis: Array | None) -> Array | None:
    if repeats is None or emphasis is None:
        return emphasis if repeats is None else repeats
    return np.asarray(repeats * emphasis)
