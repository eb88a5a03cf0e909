"""The target column as numbers: measurements, or classes counted from 0."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError
from ..words import Text, listing
from .columns import MOST_CLASSES, is_number, numbers
from .labels import find_levels, guess_positive, places_among, places_of
from .transforms import Transform


@dataclass(frozen=True)
class Target:
    """With two classes, class 1 is the positive one."""

    name: str  # of what is fitted, such as "log(price)"
    levels: Sequence[str] = ()  # the labels in the column; none for regression
    classes: Sequence[int] = ()  # the class of each level
    class_names: Sequence[str] = ()
    columns: Sequence[str] = ()  # of the table
    raw_name: str = ""  # without the transform
    transform: Transform | None = None

    def inverse(self, values: Array) -> Array:
        """In the target's own units, with no correction: right for a median and for the ends of an interval."""
        values = np.asarray(values)
        return self.transform.inverse(values) if self.transform else values

    def mean(self, predictions: Array, residuals: Array, weights: Array | None = None) -> Array:
        """The expected value in the target's own units. The residuals and weights are those of the training rows."""
        predictions = np.asarray(predictions)
        return self.transform.mean(predictions, np.asarray(residuals), weights) if self.transform else predictions

    @property
    def positive(self) -> list[str]:
        binary = len(self.class_names) == 2
        return [level for level, k in zip(self.levels, self.classes, strict=True) if binary and k]

    def encode(self, column: "pd.Series") -> Array:
        """Of a column with no gaps."""
        if not self.levels:
            return measured(column, self.name)
        places = places_of(column, self.levels)
        if (places < 0).any():
            raise DataError(
                Text(
                    "The test rows have the labels {cells} in “{name}”, but the training rows have {levels}. Spell the "
                    "labels alike in both.",
                    cells=listing(column[places < 0].unique()),
                    name=self.name,
                    levels=listing(self.levels, 10),
                )
            )
        return np.array(self.classes, dtype=np.intp)[places]


def measured(column: "pd.Series", name: str) -> Array:
    """A column that must hold numbers, even if they arrive as text."""
    values, unread = as_numbers(column)
    if unread.any():
        raise DataError(
            Text(
                "“{name}” must hold numbers here, but it holds {cells}.",
                name=name,
                cells=listing(column[unread].unique(), 3),
            )
        )
    return values


def as_numbers(column: "pd.Series") -> tuple[Array, Array]:
    """The numbers, and which cells hold something else."""
    if is_number(column):
        return numbers(column), np.zeros(len(column), dtype=bool)
    text = (column.astype(int) if column.dtype == bool else column).astype("str").str.strip()
    values = pd.to_numeric(text, errors="coerce")
    return numbers(values), (values.isna() & text.notna() & (text != "")).to_numpy()


def learn_target(column: "pd.Series", name: str, task: str, positive: Sequence[object] | None) -> Target:
    if task == "regression":
        if not is_number(column) and column.dtype != bool:
            raise DataError(
                Text(
                    "“{name}” holds {cells}, not numbers, so regression cannot predict it. Use a classifier, or choose "
                    "a target with numbers.",
                    name=name,
                    cells=listing(column.dropna().unique()[:3]),
                )
            )
        return Target(name)
    distinct = column.nunique()
    measurements = is_number(column) and distinct > 10 and bool((numbers(column.dropna()) % 1 > 0).any())
    levels, codes = find_levels(column) if distinct <= 20 * MOST_CLASSES and not measurements else ([], np.empty(0))
    if distinct and (not levels or (len(levels) > MOST_CLASSES and not positive)):
        raise DataError(
            Text(
                "“{name}” has {distinct} different values: too many for classes (at most {most} labels or whole "
                "numbers). Use linear regression, or choose another target.",
                name=name,
                distinct=distinct,
                most=MOST_CLASSES,
            )
        )
    if len(levels) < 2:
        raise DataError(
            Text(
                "“{name}” has only one class ({only}). A classifier needs at least two.",
                name=name,
                only=listing(levels) or Text("a gap"),
            )
        )
    if not positive and len(levels) > 2:
        return Target(name, levels, range(len(levels)), levels)
    chosen = places_among(positive, levels) if positive else [guess_positive(levels, np.bincount(codes[codes >= 0]))]
    if min(chosen) < 0 or len(set(chosen)) == len(levels):
        raise DataError(
            Text(
                "The positive classes must be some, but not all, of {levels}; not {value}.",
                levels=listing(levels, 10),
                value=listing(positive or []),
            )
        )
    classes = [int(place in chosen) for place in range(len(levels))]
    names = [_joined([level for level, k in zip(levels, classes, strict=True) if k == side]) for side in (0, 1)]
    return Target(name, levels, classes, names)


def _joined(levels: list[str]) -> str:
    """Several labels as one class's name: "a, b", or "5–9" for a run of whole numbers."""
    run = len(levels) > 2 and levels[0].isdecimal() and levels == [str(int(levels[0]) + k) for k in range(len(levels))]
    return f"{levels[0]}–{levels[-1]}" if run else ", ".join(levels)
