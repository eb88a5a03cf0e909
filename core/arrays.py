"""Arrays: names for their columns, weighted averages, and walking through large ones."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
ALL = slice(None)
CACHED = 2**15  # numbers in a block that is worked on several times, and so must stay in the nearest cache


class NamedMatrix(np.ndarray[Any, Any]):
    """An ordinary array that knows its columns' names, so that tables and findings can use them.

    A slice or a sum of it has other columns, so the names are not passed on.
    """

    feature_names: Sequence[str] | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)


def named(X: Array, names: Sequence[str]) -> Array:
    matrix = X.view(NamedMatrix)
    matrix.feature_names = names
    return matrix


def average(values: Array, weights: Array | None) -> Array:
    """The mean over the last axis, which holds the rows."""
    if weights is None:
        return np.asarray(values.sum(axis=-1) / values.shape[-1])
    return np.asarray(values @ weights / weights.sum())


def mean_squares(X: Array, weights: Array | None) -> Array:
    """Of each column."""
    if weights is None:
        return np.asarray(np.einsum("ij,ij->j", X, X) / len(X))
    return np.asarray(np.einsum("i,ij,ij->j", weights, X, X) / weights.sum())


def median(values: Array, weights: Array | None) -> float:
    """What `np.median` gives where each value is repeated as its weight says."""
    if weights is None:
        half = len(values) // 2
        parted = np.partition(values, half)  # np.median asks for several places, which takes three times as long
        return float(parted[half] if len(values) % 2 else (parted[:half].max() + parted[half]) / 2)
    order = np.argsort(values)
    shares = np.cumsum(weights[order]) / weights.sum()
    return float(values[order[shares.searchsorted([0.5 - 1e-12, 0.5 + 1e-12])]].mean())


def weighed(values: Array, weights: Array | None) -> Array:
    """Each row's values times its weight."""
    return values if weights is None else values * weights


def blocks(rows: int, width: int, cells: int = 2**17) -> list[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    if 0 < rows * width <= cells:
        return [ALL]
    size = max(1, cells // max(width, 1))
    return [slice(first, first + size) for first in range(0, rows, size)]


def weighted_sum(weights: Array, rows: Array) -> Array:
    """weights @ rows. BLAS takes longer over a tall, narrow matrix whole than in blocks."""
    if len(rows) < 20_000 or rows.shape[1] > 64:
        return np.asarray(weights @ rows)
    return np.asarray(sum(weights[..., some] @ rows[some] for some in blocks(*rows.shape)))


def weighted_gram(Z: Array, weights: Array, columns: Array | None = None) -> Array:
    """Zᵀ diag(weights) Z / n, for all columns or some. Written as BᵀB, it takes half the work of a general product."""
    n, p = len(Z), Z.shape[1] if columns is None else len(columns)
    roots = np.sqrt(weights / n)[:, None]

    def part(rows: slice) -> Array:
        B = (Z[rows] if columns is None else Z[rows].take(columns, axis=1)) * roots[rows]
        return np.asarray(B.T @ B)

    return reduce(np.add, map(part, blocks(n, p, max(2**16, 2048 * p)) or [ALL]))


def class_sums(rows: Array, codes: Array, classes: int, weights: Array | None = None) -> Array:
    """(K, p): the sum of each class's rows."""
    sums = np.zeros((classes, rows.shape[1]))
    for some in blocks(len(rows), max(classes, rows.shape[1])):
        members = codes[some] == np.arange(classes)[:, None]
        sums += members * (1.0 if weights is None else weights[some]) @ rows[some]
    return sums


def spread_out(rows: int, most: int) -> Array:
    """At most `most` row numbers, in order, the same on every call."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
