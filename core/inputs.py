"""Turning what callers pass to a model into checked arrays.

Some messages carry scikit-learn's words for a fault, by which its tools recognise it.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import Array, NamedMatrix
from .errors import DataError, NotNumbersError
from .words import Text

EPSILON = float(np.finfo(np.float64).eps)
MOST_SCORES = 50_000_000  # rows × classes: a fit holds several tables of that size, of 400 MB each


@dataclass(frozen=True)
class Matrix:
    """X, checked: finite float64 rows, with what the caller's table knew of its columns."""

    values: Array
    names: list[str] | None
    precision: Array  # how finely each column was stored: columns that agree to within it are copies

    def take(self, rows: Array | slice) -> "Matrix":
        return replace(self, values=self.values[rows])


Features = ArrayLike | pd.DataFrame | Matrix


@dataclass(frozen=True)
class Sample:
    """X, y and the rows' weights, checked. Rows of weight 0 are gone, as rows repeated no times would be."""

    X: Matrix
    y: Array
    repeats: Array | None = None
    kept: Array | None = None  # which of the caller's rows these are, where some are gone

    @classmethod
    def of(cls, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Sample":
        matrix = as_matrix(X)
        column = as_column(y, len(matrix.values))
        if sample_weight is None:
            return cls(matrix, column)
        repeats = as_weights(sample_weight, len(column))
        kept = repeats > 0
        return cls(matrix, column, repeats) if kept.all() else cls(matrix.take(kept), column[kept], repeats[kept], kept)

    def take(self, rows: Array | slice) -> "Sample":
        return Sample(self.X.take(rows), self.y[rows], None if self.repeats is None else self.repeats[rows])


def _stored_types(values: Any) -> list[Any]:
    """The dtypes of a table's columns, or of an array. A plain list has none."""
    if isinstance(values, pd.DataFrame):
        return list(values.dtypes)
    stored = getattr(values, "dtype", None)
    return [stored] if hasattr(stored, "kind") else []


def as_numbers(values: ArrayLike | pd.DataFrame, name: str) -> Array:
    """Finite float64 numbers, copied only where the type differs."""
    kinds = {stored.kind for stored in _stored_types(values)}
    if "c" in kinds:
        raise DataError(f"Complex data not supported: {name} must hold real numbers only.")
    if kinds & {"M", "m"}:
        raise DataError(f"{name} must hold real numbers only. prepare() turns dates into elapsed days.")
    if type(values).__module__.startswith("scipy.sparse"):
        raise DataError(f"{name} is a sparse matrix, which is not supported. Pass {name}.toarray().")
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumbersError(
            f"{name} must hold numbers only, in rows of one length ({error}). prepare() codes text and fills gaps."
        ) from error
    flat = numbers.ravel("K")
    # One fast pass: a NaN, an infinity or a square that overflows all spoil this sum.
    if not np.vdot(flat, flat) < np.inf:
        bad = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))
        if len(bad):
            raise DataError(
                Text(
                    "{name} holds {bad} missing (NaN) or infinite values, the first in row {row:d}. Fill or drop them; "
                    "prepare() does either.",
                    name=name,
                    bad=len(bad),
                    row=bad[0][0],
                )
            )
        raise DataError(Text("{name} holds numbers too large to square (beyond 1e150). Use a larger unit.", name=name))
    return numbers


def as_matrix(X: Features) -> Matrix:
    """Rows by columns. A flat list is one column."""
    if isinstance(X, Matrix):
        return X
    values = as_numbers(X, "X")
    if values.ndim == 1:
        values = values[:, None]
    if values.ndim != 2:
        raise DataError(f"X must be a table of rows and columns, but its shape is {values.shape}.")
    if not values.shape[1]:
        raise DataError(f"X has 0 feature(s) (shape={values.shape}) while a minimum of 1 is required. Add a column.")
    names = None
    if isinstance(X, pd.DataFrame):
        names = [str(name) for name in X.columns]
    elif isinstance(X, NamedMatrix) and X.feature_names:
        names = list(X.feature_names)
    coarse = [stored.kind == "f" and getattr(stored, "itemsize", 8) < 8 for stored in _stored_types(X)]
    precision = np.full(values.shape[1], 4 * EPSILON)
    if any(coarse):
        precision = np.where(coarse, 1.2e-7, precision)
    return Matrix(values, names, precision)


def like_training(X: Features, names: list[str] | None, width: int, owner: str = "the model") -> Array:
    """New rows with the training columns. Columns that have names and come in another order are put right."""
    matrix = as_matrix(X)
    values, given = matrix.values, matrix.names
    if given is not None and names is not None and given != names:
        if sorted(given) != sorted(names):
            raise DataError(f"X has the columns {given[:8]}, but the model was fitted on {names[:8]}.")
        place = {name: j for j, name in enumerate(given)}
        if len(place) < len(given):
            raise DataError(
                f"X has the columns {given[:8]} in another order than in training, and some share a name, so they "
                "cannot be told apart. Pass them in the training order, or give each its own name."
            )
        return values[:, [place[name] for name in names]]
    if values.shape == (0, 1):
        return np.empty((0, width))
    if values.shape[1] != width:
        raise DataError(
            f"X has {values.shape[1]} features, but {owner} is expecting {width} features as input. Reshape your "
            "data to rows of the training columns; data.encode(frame) makes them."
        )
    return values


def as_column(y: ArrayLike | None, rows: int) -> Array:
    """One value for each row of X."""
    if y is None:
        raise DataError("A model requires y to be passed, but the target y is None.")
    try:
        column = np.asarray(y)
    except ValueError as error:
        raise DataError(
            f"y needs one value for each of the {rows:,} rows of X, but its rows differ in length."
        ) from error
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.shape != (rows,):
        raise DataError(f"y needs one value for each of the {rows:,} rows of X, but its shape is {column.shape}.")
    if column.dtype.kind == "O" and not all(pd.api.types.is_scalar(value) for value in _distinct(column)):
        raise DataError(f"y needs one value for each of the {rows:,} rows of X, but some rows hold several.")
    return column


def _distinct(column: Array) -> Array:
    """Fewer values to look at, where they can be hashed."""
    try:
        return pd.unique(column)
    except TypeError:
        return column


def as_weights(sample_weight: ArrayLike, rows: int) -> Array:
    weights = as_numbers(sample_weight, "sample_weight")
    if weights.shape != (rows,):
        raise DataError(f"sample_weight needs one number for each of the {rows:,} rows, not the shape {weights.shape}.")
    if (weights < 0).any():
        row = int(np.argmax(weights < 0))
        raise DataError(
            f"A row's weight cannot be negative, but row {row} has {weights[row]:g}. Use 0 to leave it out."
        )
    if rows and not weights.any():
        raise DataError(Text("Every row's weight is zero, which leaves no rows. Give some a positive weight."))
    return weights.copy()


def find_classes(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each row's place among them."""
    if labels.dtype.kind in "fO" and pd.isna(labels).any():
        raise DataError("y holds missing (NaN) labels. Leave those rows out; prepare() does.")
    if labels.dtype.kind in "fc":
        as_numbers(labels, "y")
    try:
        classes = np.unique(labels) if len(labels) < 2000 else np.sort(pd.unique(labels))
    except TypeError as error:
        raise DataError("y mixes numbers and text. Use one kind of label.") from error
    if len(classes) < 2:
        raise DataError(
            Text(
                "y has only one class ({only}). A classifier needs rows of at least two classes.", only=str(classes[0])
            )
        )
    if labels.dtype.kind == "f" and len(classes) > 20 and (classes % 1).any():
        raise DataError(
            Text("y holds {classes} continuous measurements, not classes. Use LinearRegression.", classes=len(classes))
        )
    check_scores(len(labels), len(classes))
    return classes, classes.searchsorted(labels)


def check_scores(rows: int, classes: int) -> None:
    if classes > 2 and rows * classes > MOST_SCORES:
        raise DataError(
            Text(
                "{rows} rows of {classes} classes need {scores} scores, and memory is kept for {most}. Use at most "
                "{fewer} rows, or merge some classes.",
                rows=rows,
                classes=classes,
                scores=rows * classes,
                most=MOST_SCORES,
                fewer=MOST_SCORES // classes,
            )
        )


def class_codes(labels: Array, classes: Array) -> Array:
    """Each label's place among known classes."""
    if not len(labels):
        return np.zeros(0, dtype=np.intp)
    codes = pd.Index(classes).get_indexer(pd.Index(labels))
    if (codes < 0).any():
        strangers = pd.unique(labels[codes < 0])[:5].tolist()
        raise DataError(f"The labels {strangers} are not among the training classes {classes[:10].tolist()}.")
    return codes
