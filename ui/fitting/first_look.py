"""What can be said of each column before any model is fitted. Only training rows are held against the target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.data.columns import USEFUL, Column, numbers
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.labels import GAP, find_levels
from linear_playground.core.data.times import clocks
from linear_playground.core.words import Text, figure
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.figures.columns import Variable
from linear_playground.ui.session.visit import Visit

from . import datasets

FEWEST_ROWS, MOST_ROWS, CELLS = 1_000, 5_000, 1_000_000  # of the subsample
BARS = 20
USELESS = {"row number": Text("row number"), "constant": Text("constant"), "free text": Text("free text")}


@dataclass(frozen=True)
class Relation:
    """How a column goes with the target."""

    share: float  # of the variance that one explains in the other, less what chance would
    correlation: float | None = None  # where both have a direction

    @property
    def text(self) -> str:
        if self.correlation is None:
            return Text("explains {share:.0%}", share=self.share)
        return f"r = {self.correlation:z.2f}".replace("-", "−")


@dataclass(frozen=True)
class Summary:
    facts: list[Text]
    bars: Array  # its distribution, with the highest bar at 1


class Look:
    """Without a data set there is no target, and columns are only summarised."""

    def __init__(self, table: Rows, data: Dataset | None) -> None:
        self.columns, self._frame = table.columns, table.with_gaps()
        self.total = len(self._frame) if data is None else len(data.y_train)
        some = spread_out(self.total, int(np.clip(CELLS / len(self.columns), FEWEST_ROWS, MOST_ROWS)))
        self._rows = self._frame.iloc[some if data is None else data.train_rows[some]]
        self.size = len(some)
        self._summaries: dict[str, Summary] = {}
        self.target: Variable | None = None
        self.relations: dict[str, Relation] = {}
        self._targets = list(data.target.columns) if data else []
        self._categories = {category.name for category in data.encoder.categories} if data else set()
        if data is not None:
            self.target = Variable(data.target.name, data.y_train[some].astype(np.float64), data.class_names)
            others = [c.name for c in self.columns.values() if c.role in USEFUL or c.name in data.features]
            self.relations = {
                name: _relation(self.variable(name), self.target) for name in others if name not in self._targets
            }

    @property
    def ranked(self) -> list[str]:
        """All columns: the target's, then those that go most closely with it."""
        related = sorted(self.relations, key=lambda name: -self.relations[name].share)
        return list(dict.fromkeys([*self._targets, *related, *self.columns]))

    def variable(self, name: str) -> Variable:
        column, values = self.columns[name], self._rows[name]
        if name not in self._categories and column.numeric:
            return Variable(name, numbers(values))
        if name not in self._categories and column.role == "date":
            seconds = (clocks(values) - pd.Timestamp(0, unit="s")) / pd.Timedelta(seconds=1)
            return Variable(name, seconds.to_numpy(np.float64, na_value=np.nan), is_date=True)
        levels, places = find_levels(values)
        if (places < 0).any():
            levels, places = [*levels, GAP], np.where(places < 0, len(levels), places)
        return Variable(name, places.astype(np.float64), levels)

    def summary(self, name: str) -> Summary:
        """Its words are of all rows, and its bars of the subsample. It is worked out when it is first shown."""
        if name not in self._summaries:
            variable = self.variable(name)
            self._summaries[name] = Summary(_facts(self.columns[name], self._frame[name], variable), _bars(variable))
        return self._summaries[name]


def look(visit: Visit, table: Rows, data: Dataset | None) -> Look:
    if data is None:
        return Look(table, None)
    with visit.lock:
        key = datasets.key(visit, visit.settings(), data.task).then("first look")
        return visit.cache.share(key, lambda: Look(table, data))


def _relation(column: Variable, target: Variable) -> Relation:
    known = ~np.isnan(column.values)
    x, y = column.values[known], target.values[known]
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return Relation(0.0)
    if column.levels:
        outcomes = y[:, None] if target.has_mean else y[:, None] == np.unique(y)
        return Relation(_explained(outcomes.astype(np.float64), x))
    if not target.has_mean:
        return Relation(_explained(x[:, None], y))
    r = float(np.corrcoef(x / np.abs(x).max(), y / np.abs(y).max())[0, 1])
    return Relation(r**2, r)


def _explained(values: Array, groups: Array) -> float:
    """The adjusted R² of the groups' means."""
    places = np.unique(groups, return_inverse=True)[1]
    sizes, scaled = np.bincount(places), values / np.abs(values).max()
    centred = scaled - scaled.mean(axis=0)
    between = sum((np.bincount(places, column) ** 2 / sizes).sum() for column in centred.T)
    if len(sizes) == len(values):
        return 0.0
    return max(0.0, float(1 - (1 - between / (centred**2).sum()) * (len(values) - 1) / (len(values) - len(sizes))))


def _facts(column: Column, values: "pd.Series", variable: Variable) -> list[Text]:
    if column.gaps == len(values):
        return [Text("No values")]
    if variable.levels:
        sizes = np.bincount(variable.values.astype(int), minlength=len(variable.levels))
        commonest = [variable.levels[k][:30] for k in np.argsort(-sizes, kind="stable")[:4]]
        distinct = values.nunique() if column.numeric else column.distinct
        facts = [Text("{n} different: {commonest}", n=int(distinct), commonest=", ".join(commonest))]
    elif variable.is_date:
        facts = [Text("{low} to {high}", low=f"{values.min():%Y-%m-%d}", high=f"{values.max():%Y-%m-%d}")]
    else:
        known = pd.Series(numbers(values))
        facts = [Text("{low} to {high}", low=figure(known.min(), 5), high=figure(known.max(), 5))]
        if column.role == "number":
            size = known.abs().max()  # the squares of huge values would overflow
            spread = size * (known / size).std()
            mean, median = known.mean(), known.median()
            facts.append(Text("mean {mean}, median {median}, SD {sd}", mean=mean, median=median, sd=spread))
    if column.gaps:
        facts.append(Text("{n:#gap}", n=column.gaps))
    return [USELESS[column.role], *facts] if column.role in USELESS else facts


def _bars(variable: Variable) -> Array:
    known = variable.values[~np.isnan(variable.values)]
    if not len(known):
        return np.zeros(1)
    if variable.levels:
        sizes = np.sort(np.bincount(known.astype(int)))[::-1][:BARS]
    else:
        places = (known - known.min()) / (np.ptp(known) or 1) * BARS
        sizes = np.bincount(np.minimum(places.astype(int), BARS - 1), minlength=BARS)
    return np.asarray(sizes / sizes.max())
