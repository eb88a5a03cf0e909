"""Columns of a table as columns of numbers. All that is learnt here is learnt from the training rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Array
from ..errors import DataError
from ..words import count, listing
from .columns import is_number
from .labels import GAP, find_levels, places_of
from .limits import MAX_CELLS, MAX_ENCODED_COLUMNS
from .target import as_numbers, measured

SizeCheck = Callable[[int, int], None]  # given the rows and columns of X, it may raise
RARE = "(rare)"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Number:
    """A number, or a date as the days since `origin`. A gap takes the training median."""

    name: str
    fill: float
    origin: pd.Timestamp | None = None
    low: float = -np.inf  # of the training rows
    high: float = np.inf

    @property
    def names(self) -> list[str]:
        return [self.name if self.origin is None else f"{self.name} (days)"]

    def values(self, column: "pd.Series") -> Array:
        if self.origin is None:
            return measured(column, self.name)
        return ((_dates(column, self.name) - self.origin) / pd.Timedelta(days=1)).to_numpy(np.float64, na_value=np.nan)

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
    """A 0/1 column for each level but the most frequent, which the others are measured against."""

    name: str
    reference: str
    levels: Sequence[str]
    pooled: Sequence[str] = ()  # rare levels, which count as RARE or, if that is no level, as the reference

    @property
    def names(self) -> list[str]:
        return [f"{self.name} = {level}" for level in self.levels]

    def unseen(self, column: "pd.Series") -> Array:
        """Which rows have a level that training never saw."""
        return places_of(column, [*self.levels, self.reference, *self.pooled]) < 0

    def write(self, column: "pd.Series", out: Array) -> int:
        """Fill `out`, and count the rows with a level that training never saw. They get the reference."""
        places = places_of(column, [*self.levels, self.reference, *self.pooled])
        places[places > len(self.levels)] = self.levels.index(RARE) if RARE in self.levels else len(self.levels)
        out[:] = places == np.arange(len(self.levels))[:, None]
        return int((places < 0).sum())


def _as_dates(column: "pd.Series") -> tuple["pd.Series", Array]:
    """The dates, and which cells hold something else."""
    if is_number(column):
        return pd.Series(pd.NaT, column.index, "datetime64[us, UTC]"), column.notna().to_numpy()
    dates = pd.to_datetime(column, errors="coerce", utc=True, format="ISO8601")
    return dates, (dates.isna() & column.notna() & (column != "")).to_numpy()


def _dates(column: "pd.Series", name: str) -> "pd.Series":
    dates, unread = _as_dates(column)
    if unread.any():
        raise DataError(f"“{name}” must hold dates, such as 2024-03-31, but it holds {listing(column[unread][:1])}.")
    return dates


def _learn(name: str, column: "pd.Series", pool_below: int) -> Number | Category:
    if is_number(column) or types.is_datetime64_any_dtype(column):
        origin = None if is_number(column) or column.isna().all() else _dates(column, name).min()
        values = Number(name, 0.0, origin).values(column)
        known = values[~np.isnan(values)]
        if not len(known):
            return Number(name, 0.0, origin)
        return Number(name, float(np.median(known)), origin, float(known.min()), float(known.max()))
    if column.nunique() > 10 * MAX_ENCODED_COLUMNS:
        raise DataError(f"“{name}” has too many different values to code as categories. Leave it out of the features.")
    labels, codes = find_levels(column)
    counts = Counter({label: int(n) for label, n in zip([GAP, *labels], np.bincount(codes + 1), strict=False) if n})
    pooled = [label for label, n in counts.items() if n < pool_below]
    if pooled:
        counts[RARE] = sum(counts.pop(label) for label in pooled)
        if counts[RARE] < pool_below and len(counts) > 1:  # still too few to learn from: they join the reference
            del counts[RARE]
    reference = counts.most_common(1)[0][0]
    return Category(name, reference, [label for label in counts if label != reference], pooled)


class Encoder:
    """First the base columns, one or more for each feature; then the products of the numeric ones."""

    def __init__(
        self, rows: pd.DataFrame, degree: int, pool_below: int, total_rows: int, check: SizeCheck | None = None
    ) -> None:
        self.features = [_learn(str(name), column, pool_below) for name, column in rows.items()]
        self.base_names = [name for feature in self.features for name in feature.names]
        ends = np.cumsum([len(feature.names) for feature in self.features])
        self._spans = [slice(end - len(f.names), end) for f, end in zip(self.features, ends, strict=True)]
        self.numeric = [int(s.start) for f, s in zip(self.features, self._spans, strict=True) if isinstance(f, Number)]
        numbers = {s.start: f for f, s in zip(self.features, self._spans, strict=True) if isinstance(f, Number)}
        products = comb(len(numbers) + degree, degree) - 1 - len(numbers)
        _check_size(len(self.base_names) + products, total_rows, self.features, degree)
        if check:
            check(total_rows, len(self.base_names) + products)
        self.centres: dict[int, float] = {}
        binary = set()
        for j, feature in numbers.items() if degree > 1 else ():
            values = feature.values(rows[feature.name])
            values = np.where(np.isnan(values), feature.fill, values)
            self.centres[j] = _tidy_mean(values)
            binary |= {j} if len(np.unique(values)) <= 2 else set()  # its square is itself again
        terms = (Counter(t) for d in range(2, degree + 1) for t in combinations_with_replacement(numbers, d))
        self.products = [term for term in terms if all(term[j] == 1 for j in binary & term.keys())]
        self.names = self.base_names + [" · ".join(self._power(*factor) for factor in t.items()) for t in self.products]

    def _power(self, j: int, power: int) -> str:
        centre, name = self.centres[j], self.base_names[j]
        base = f"({name} {'−' if centre > 0 else '+'} {abs(centre):.15g})" if centre else name
        return base + (str(power).translate(_RAISED) if power > 1 else "")

    def expand(self, base: Array) -> Array:
        """Base columns with their products. Powers of a centred column stay distinct where raw ones blur."""
        if not self.products:
            return base
        X = np.empty((len(self.names), len(base)))
        X[: base.shape[1]] = base.T
        with np.errstate(over="ignore", invalid="ignore"):  # a model names an overflow when it meets one
            for row, term in zip(X[base.shape[1] :], self.products, strict=True):
                row[:] = np.prod([(base[:, j] - self.centres[j]) ** power for j, power in term.items()], axis=0)
        return X.T

    def encode(self, rows: pd.DataFrame) -> tuple[Array, dict[str, int]]:
        """X, and for each feature the values that were filled or never seen before."""
        base = np.empty((len(self.base_names), len(rows)))
        counts = {f.name: f.write(rows[f.name], base[span]) for f, span in zip(self.features, self._spans, strict=True)}
        return self.expand(base.T), {name: number for name, number in counts.items() if number}

    def remarks(self, counts: Mapping[str, int], new: pd.DataFrame) -> list[str]:
        """Sentences on what `encode` counted. Only `new` rows can hold a level that training never saw."""
        filled = {f.name: counts[f.name] for f in self.features if isinstance(f, Number) and f.name in counts}
        notes = []
        if filled:
            notes.append(f"{count(sum(filled.values()), 'gap')} in {listing(filled)} took the training median.")
        for f in (f for f in self.features if isinstance(f, Category) and f.name in counts):
            unseen = new[f.name][f.unseen(new[f.name])].astype("str")
            notes.append(
                f"Training never saw {listing(unseen.fillna(GAP).unique(), 3)} in “{f.name}” "
                f"({count(len(unseen), 'row')}), so that counts as “{f.reference}”."
            )
        return notes


def _tidy_mean(values: Array) -> float:
    """The mean, rounded to about a tenth of the spread, so that a term's name states it exactly."""
    spread = values.std()
    return round(float(values.mean()), 1 - int(np.floor(np.log10(spread)))) + 0.0 if 0 < spread < np.inf else 0.0


def _check_size(columns: int, rows: int, features: Sequence[Number | Category], degree: int) -> None:
    if not columns:
        raise DataError("The chosen features never vary in the training rows. Choose other features.")
    if columns <= MAX_ENCODED_COLUMNS and columns * rows <= MAX_CELLS:
        return
    widest = max(features, key=lambda feature: len(feature.names))
    base = sum(len(feature.names) for feature in features)
    most = min(MAX_ENCODED_COLUMNS, MAX_CELLS // rows)
    if base <= most and degree > 1:
        cure = "Lower the degree, or choose fewer features."
    elif len(features) <= most:
        cure = f"Leave out “{widest.name}”, whose levels make {len(widest.names):,} columns, or pool the rare levels."
    elif columns > MAX_ENCODED_COLUMNS:
        cure = f"Choose at most {most:,} features. If each column is one case, turn the table so that each is a row."
    else:
        cure = f"Choose at most {most:,} features, or use at most {MAX_CELLS // columns:,} rows."
    raise DataError(
        f"These features would make {columns:,} columns and {columns * rows:,} cells; the limits are "
        f"{MAX_ENCODED_COLUMNS:,} columns and {MAX_CELLS:,} cells. {cure}"
    )
