"""Turning what callers pass into checked arrays, and walking through large ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .errors import DataError

Array = NDArray[Any]
Features = ArrayLike | pd.DataFrame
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


def column_names(X: Features) -> list[str] | None:
    if isinstance(X, pd.DataFrame):
        return [str(name) for name in X.columns]
    return list(X.feature_names) if isinstance(X, NamedMatrix) and X.feature_names else None


def stored_types(values: Features) -> list[Any]:
    """The dtypes of a table's columns, or of an array. A plain list has none."""
    if isinstance(values, pd.DataFrame):
        return list(values.dtypes)
    stored = getattr(values, "dtype", None)
    return [stored] if hasattr(stored, "kind") else []


def as_numbers(values: Features, name: str) -> Array:
    """Finite float64 numbers, copied only where the type differs."""
    if any(stored.kind in "Mmc" for stored in stored_types(values)):
        raise DataError(f"{name} must hold real numbers only. prepare() turns dates into elapsed days.")
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(
            f"{name} must hold numbers only, in rows of one length ({error}). prepare() codes text and fills gaps."
        ) from error
    flat = numbers.ravel("K")
    # One fast pass: a NaN, an infinity or a square that overflows all spoil this sum.
    if not np.vdot(flat, flat) < np.inf:
        bad = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))
        if len(bad):
            raise DataError(
                f"{name} holds {len(bad):,} missing (NaN) or infinite values, the first in row {bad[0][0]}. "
                "Fill or drop them; prepare() does either."
            )
        raise DataError(f"{name} holds numbers too large to square (beyond 1e150). Use a larger unit.")
    return numbers


def as_matrix(X: Features, columns: int | None = None) -> Array:
    """Rows by columns. A flat list is one column."""
    matrix = as_numbers(X, "X")
    if matrix.ndim == 1:
        matrix = matrix.reshape(-1, columns if columns and not matrix.size else 1)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise DataError(f"X must be a table of rows and at least one column, but its shape is {matrix.shape}.")
    if columns is not None and matrix.shape[1] != columns:
        raise DataError(
            f"X has {matrix.shape[1]} columns, but the model was fitted on {columns}. "
            "Pass the same columns; data.encode(frame) makes them."
        )
    return matrix


def as_column(y: ArrayLike, rows: int) -> Array:
    """One value for each row of X."""
    column = np.asarray(y)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.shape != (rows,):
        raise DataError(f"y needs one value for each of the {rows:,} rows of X, but its shape is {column.shape}.")
    return column


def find_classes(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each row's place among them."""
    if labels.dtype.kind == "i" and 0 < np.bitwise_or.reduce(labels) < 256:  # perhaps 0 to K − 1, as prepare() gives
        counts = np.bincount(labels)
        if counts.all():
            return np.arange(len(counts), dtype=labels.dtype), labels.astype(np.intp)
    if labels.dtype.kind in "fO" and pd.isna(labels).any():
        raise DataError("y holds missing (NaN) labels. Leave those rows out; prepare() does.")
    try:
        classes = np.unique(labels) if len(labels) < 2000 else np.sort(pd.unique(labels))
    except TypeError as error:
        raise DataError("y mixes numbers and text. Use one kind of label.") from error
    if len(classes) < 2:
        raise DataError(f"y has only one class ({classes[0]}). A classifier needs rows of at least two classes.")
    if labels.dtype.kind == "f" and len(classes) > 20 and (classes % 1).any():
        raise DataError(f"y holds {len(classes):,} different measurements, not classes. Use LinearRegression.")
    return classes, classes.searchsorted(labels)


def class_codes(labels: Array, classes: Array) -> Array:
    """Each label's place among known classes."""
    if not len(labels):
        return np.zeros(0, dtype=np.intp)
    codes = pd.Index(classes).get_indexer(pd.Index(labels))
    if (codes < 0).any():
        strangers = pd.unique(labels[codes < 0])[:5].tolist()
        raise DataError(f"The labels {strangers} are not among the training classes {classes[:10].tolist()}.")
    return codes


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


def class_sums(rows: Array, codes: Array, classes: int) -> Array:
    """(K, p): the sum of each class's rows."""
    sums = np.zeros((classes, rows.shape[1]))
    for some in blocks(len(rows), max(classes, rows.shape[1])):
        sums += (codes[some] == np.arange(classes)[:, None]) @ rows[some]
    return sums


def spread_out(rows: int, most: int) -> Array:
    """At most `most` row numbers, in order, the same on every call."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
