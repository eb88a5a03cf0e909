"""One column of a table as columns of numbers. All that is learnt here is learnt from the training rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError
from ..words import Text, listing
from .columns import is_number
from .labels import GAP, find_levels, places_among, places_of
from .limits import MAX_ENCODED_COLUMNS
from .target import as_numbers, measured
from .times import from_iso, instants, is_date, placed, zone_of

RARE = "(rare)"


@dataclass(frozen=True)
class Origin:
    """Where a column of X comes from."""

    term: str  # as a formula would have it
    sources: tuple[str, ...]  # columns of the table
    kind: Literal["number", "level", "product"]
    function: str = ""  # "log", "log1p" or "sqrt" of one column, "other", or "" for a column as it stands


@dataclass(frozen=True)
class Number:
    """A number, or a date as the days since `origin`. A gap takes the training median."""

    name: str
    fill: float
    origin: pd.Timestamp | None = None  # its zone is also that of new dates that have none
    low: float = -np.inf  # of the training rows
    high: float = np.inf

    @property
    def names(self) -> list[str]:
        return [self.name if self.origin is None else f"{self.name} (days)"]

    def values(self, column: "pd.Series") -> Array:
        if self.origin is None:
            return measured(column, self.name)
        elapsed = instants(placed(dates_of(column, self.name), self.origin.tz)) - self.origin
        return (elapsed / pd.Timedelta(days=1)).to_numpy(np.float64, na_value=np.nan)

    def unread(self, column: "pd.Series") -> Array:
        """Which cells `values` would refuse."""
        return (as_numbers(column) if self.origin is None else _as_dates(column))[1]

    def written(self, value: float) -> str:
        """A value as the table would have it."""
        if self.origin is None or not np.isfinite(value):
            return f"{value:,.10g}"
        return f"{self.origin + pd.Timedelta(seconds=round(value * 86_400)):%Y-%m-%d %H:%M}".removesuffix(" 00:00")

    def write(self, column: "pd.Series", out: Array) -> int:
        """Fill `out`, and count the gaps."""
        values = self.values(column)
        gaps = np.isnan(values)
        out[0] = np.where(gaps, self.fill, values)
        return int(gaps.sum())


@dataclass(frozen=True)
class Category:
    """A 0/1 column for each level but the reference, which the others are measured against."""

    name: str
    reference: str
    levels: Sequence[str]
    pooled: Sequence[str]  # rare levels, which count as RARE or, if that is no level, as the most frequent
    commonest: str
    sizes: Mapping[str, int]  # the training rows of each level, the reference too, in the levels' order

    @property
    def names(self) -> list[str]:
        return [f"{self.name} = {level}" for level in self.levels]

    def unseen(self, column: "pd.Series") -> Array:
        """Which rows have a level that training never saw."""
        return places_of(column, [*self.levels, self.reference, *self.pooled]) < 0

    def write(self, column: "pd.Series", out: Array) -> int:
        """Fill `out`, and count the rows with a level that training never saw. They get the most frequent."""
        coded = [*self.levels, self.reference]
        places = places_of(column, [*coded, *self.pooled])
        unseen = places < 0
        places[places >= len(coded)] = coded.index(RARE if RARE in coded else self.commonest)
        places[unseen] = coded.index(self.commonest)
        out[:] = places == np.arange(len(self.levels))[:, None]
        return int(unseen.sum())


def _as_dates(column: "pd.Series") -> tuple["pd.Series", Array]:
    """The dates, and which cells hold something else."""
    if is_number(column):
        return pd.Series(pd.NaT, column.index, "datetime64[us]"), column.notna().to_numpy()
    dates = column if is_date(column) else from_iso(column.astype("str"))
    return dates, (dates.isna() & column.notna() & (column != "")).to_numpy()


def dates_of(column: "pd.Series", name: str) -> "pd.Series":
    dates, unread = _as_dates(column)
    if unread.any():
        raise DataError(
            Text(
                "“{name}” must hold dates, such as 2024-03-31, but it holds {cells}.",
                name=name,
                cells=listing(column[unread][:1]),
            )
        )
    return dates


Feature = Number | Category


def learn_number(name: str, column: "pd.Series") -> Number:
    origin = None
    if not is_number(column) and column.notna().any():
        origin = instants(column).min().tz_convert(zone_of(column) or "UTC")
    values = Number(name, 0.0, origin).values(column)
    known = values[~np.isnan(values)]
    if not len(known):
        return Number(name, 0.0, origin)
    return Number(name, float(np.median(known)), origin, float(known.min()), float(known.max()))


def learn_category(name: str, column: "pd.Series", pool_below: int, wanted: object, first: bool) -> Category:
    """The reference is `wanted` if the rows have it; else the first level or, if not `first`, the most frequent."""
    if column.nunique() > 10 * MAX_ENCODED_COLUMNS:
        raise DataError(
            Text(
                "“{name}” has too many different values to code as categories. Leave it out of the features.", name=name
            )
        )
    labels, codes = find_levels(column)
    counts = Counter({label: int(n) for label, n in zip([GAP, *labels], np.bincount(codes + 1), strict=False) if n})
    place = -1 if wanted is None else places_among([wanted], list(counts))[0]
    reference = list(counts)[place] if place >= 0 else None
    pooled = [label for label, n in counts.items() if n < pool_below and label != reference]
    if pooled:
        counts[RARE] = sum(counts.pop(label) for label in pooled)
        if counts[RARE] < pool_below and len(counts) > 1:  # still too few to learn from: they join the most frequent
            del counts[RARE]
    commonest = counts.most_common(1)[0][0]
    if reference is None:
        reference = next((label for label in counts if label != GAP), GAP) if first else commonest
    return Category(name, reference, [label for label in counts if label != reference], pooled, commonest, counts)
