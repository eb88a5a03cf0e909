"""The changes to a formula that are worth a trial fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.formulas import editing
from linear_playground.core.data.formulas.parsing import parse
from linear_playground.core.data.formulas.syntax import DATE_PARTS
from linear_playground.ui.data.sources import Rows

from .formulas import logarithm_for

MOST_DATES, MOST_NUMBERS, MOST_PAIRS = 3, 8, 8
FEW_VALUES = 31  # the days of a month


@dataclass(frozen=True)
class Candidate:
    kind: str  # a part of a date, "category", "square", "log", "interaction" or "log_target"
    names: tuple[str, ...]  # of the columns or terms that it is made from
    columns: tuple[str, ...]  # of the table
    formula: str

    @property
    def subject(self) -> tuple[str, ...]:
        """Candidates with the same subject are rivals."""
        return (self.kind, *self.names) if self.kind in DATE_PARTS else self.names


def dates(table: Rows) -> list[str]:
    return [column.name for column in table.columns.values() if column.role == "date"][:MOST_DATES]


def terms(formula: str, table: Rows, rows: pd.DataFrame, data: Dataset, residuals: Array) -> Iterator[Candidate]:
    """`data` is the formula's own, made from all of `rows`."""
    factors = {factor.inside("C", "I").written() for factor in parse(formula).factors}
    for name in dates(table):
        if name not in data.target.columns and not _gaps_tell(rows[name], data.y_train):
            for part in DATE_PARTS:
                if f"{part}({editing.quote(name)})" not in factors:
                    yield Candidate(part, (name,), (name,), editing.add_date_part(formula, name, part))

    origins = data.encoder.origins
    mains = {origin.term: origin for origin in origins if origin.kind != "product"}
    places = {term: [j for j, origin in enumerate(origins) if origin.term == term] for term in mains}
    hints = _hints(np.asarray(data.X_train), residuals)

    def promise(first: str, second: str) -> float:
        block = hints[np.ix_(places[first], places[second])]
        return float((block.sum() - block.size) / np.sqrt(block.size))

    numbers = [term for term, origin in mains.items() if origin.kind == "number" and origin.function != "other"]
    numbers = [term for term in numbers if table.columns[mains[term].sources[0]].distinct > 2]
    for term in sorted(numbers, key=lambda term: -promise(term, term))[:MOST_NUMBERS]:
        yield from _bends(formula, table, mains[term].sources[0], is_bare=not mains[term].function)

    crossed = {frozenset(factor.written() for factor in term) for term in parse(formula).terms(data.features)}
    pairs = [pair for pair in combinations(mains, 2) if frozenset(pair) not in crossed]
    pairs = [(a, b) for a, b in pairs if mains[a].sources != mains[b].sources or mains[a].kind == "level"]
    for first, second in sorted(pairs, key=lambda pair: -promise(*pair))[:MOST_PAIRS]:
        columns = (*mains[first].sources, *mains[second].sources)
        yield Candidate("interaction", (first, second), columns, editing.add_interaction(formula, first, second))


def _bends(formula: str, table: Rows, name: str, is_bare: bool) -> Iterator[Candidate]:
    column, one = table.columns[name], (name,)
    if not column.numeric:
        return
    if is_bare and column.distinct <= FEW_VALUES:
        yield Candidate("category", one, one, editing.as_category(formula, name))
    if column.distinct > 3 and (squared := editing.add_square(formula, name)) != formula:
        yield Candidate("square", one, one, squared)
    if is_bare and column.distinct > 3 and (function := logarithm_for(table, name)):
        yield Candidate("log", one, one, editing.wrap(formula, name, function))


def log_target(formula: str, table: Rows, data: Dataset) -> Iterator[Candidate]:
    """Only without zeros: a heap of them would make any likelihood on the log scale look good."""
    name = data.target.name
    if list(data.target.columns) == [name] and logarithm_for(table, name) == "log":
        yield Candidate("log_target", (name,), (name,), editing.transform_target(formula, "log"))


def _gaps_tell(date: "pd.Series", y: Array) -> bool:
    """A date that only some outcomes have, such as that of a cancellation, gives the outcome away."""
    gaps = date.isna().to_numpy()
    if not gaps.any() or gaps.all() or not np.ptp(y):
        return False
    return bool(len(y) * np.corrcoef(gaps, y)[0, 1] ** 2 > 9)


def _hints(X: Array, residuals: Array) -> Array:
    """For each pair of columns, how closely their product follows the residuals: about 1 where it is by chance.

    One matrix product spares a trial fit for most pairs.
    """
    Z = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0), X.std(axis=0), np.inf)
    sizes = (Z**2).T @ Z**2
    by_output = [(Z.T @ (Z * r[:, None])) ** 2 / (sizes * r.var() + 1e-300) for r in np.atleast_2d(residuals)]
    return np.asarray(np.mean(by_output, axis=0))
