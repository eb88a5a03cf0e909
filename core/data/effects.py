"""X for a typical row in which one thing varies and the others are held still."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Array, named
from ..errors import DataError, check_number
from ..words import Text, listing, quoted
from .encoding import Encoder, Held
from .features import Category, Number
from .formulas.evaluating import as_column
from .formulas.syntax import DATE_PARTS, Node
from .target import measured

MOST_STEPS = 12  # a number with no more values than this is swept over those alone


@dataclass(frozen=True)
class Input:
    """Its values are as the table has them: numbers, labels or Timestamps."""

    name: str  # "temp", or "hour(datetime)"
    column: str
    kind: Literal["number", "date", "category", "part"]
    typical: Any
    low: Any = None  # of the training rows; None for a category
    high: Any = None
    levels: tuple[Any, ...] = ()  # all of its training values, where they are few


@dataclass(frozen=True)
class Sweep:
    values: Array
    X: Array  # a row for each value
    discrete: bool  # there is nothing between the values


class Effects:
    """The parts of a date vary apart from each other and from the date, so that each shows its own effect."""

    def __init__(self, encoder: Encoder, base: Array, rows: Callable[[], pd.DataFrame]) -> None:
        self.encoder = encoder
        self.inputs: dict[str, Input] = {}
        self._parts: dict[str, Node] = {}
        factors = encoder.model.factors if encoder.model else []
        parts = list(dict.fromkeys(node for factor in factors for node in factor.walk() if node.calls(*DATE_PARTS)))
        whole = {name for factor in factors for name in _outside_parts(factor)}
        counted = {
            name
            for factor in factors
            if factor.calls("C")
            for name in factor.args[0].columns
            if factor.args[0].kind == "column"
        }
        for name, (feature, span) in encoder.sources.items():
            if isinstance(feature, Category):
                self.inputs[name] = Input(name, name, "category", feature.commonest, levels=tuple(feature.sizes))
            elif name in whole or not factors:
                self.inputs[name] = _numeric(feature, base[:, span.start], name in counted)
            for part in (part for part in parts if part.columns[0] == name):
                values = as_column(encoder.scope(rows()).value(part)).to_numpy().astype(int)
                levels, middle = np.unique(values).tolist(), int(np.quantile(values, 0.5, method="lower"))
                self.inputs[part.label] = Input(part.label, name, "part", middle, levels[0], levels[-1], tuple(levels))
                self._parts[part.label] = part

    def rows(self, given: Mapping[str, Any], size: int) -> tuple[Array, Array]:
        """X, and the rows in which it is defined. Each given input has one value, or one for each row."""
        values = {name: each.typical for name, each in self.inputs.items()} | dict(given)
        columns = {name: pd.Series(value, index=range(size)) for name, value in values.items()}
        base = np.empty((len(self.encoder.base_names), size))
        for name, (feature, span) in self.encoder.sources.items():
            feature.write(columns.get(name, pd.Series(None, index=range(size), dtype=object)), base[span])
        held: Held = {part: measured(columns[name], name) for name, part in self._parts.items()}
        return self.encoder.expand(base.T, held), self.encoder.defined(base.T, held)

    def sweep(self, name: str, points: int, at: Mapping[str, object]) -> Sweep:
        check_number("points", points, 2, 10_000, whole=True)
        if unknown := [each for each in (name, *at) if each not in self.inputs]:
            raise DataError(
                Text(
                    "The model has no input {unknown}. Its inputs are {inputs}.",
                    unknown=quoted(unknown[0]),
                    inputs=listing(self.inputs, 12),
                )
            )
        swept = self.inputs[name]
        if swept.levels:
            values = np.array(swept.levels, dtype=object if swept.kind == "category" else None)
        elif swept.kind == "date":
            values = pd.date_range(swept.low, swept.high, periods=points).to_numpy(dtype=object)
        else:
            values = np.linspace(swept.low, swept.high, points)
        X, defined = self.rows({**at, name: values}, len(values))
        return Sweep(values[defined], named(X[defined], self.encoder.names), bool(swept.levels))


def _outside_parts(node: Node) -> list[str]:
    if node.kind == "column":
        return [node.value]
    return [] if node.calls(*DATE_PARTS) else [name for arg in node.args for name in _outside_parts(arg)]


def _numeric(feature: Number, values: Array, counted: bool) -> Input:
    name, low, high = feature.name, float(values.min()), float(values.max())
    if feature.origin is not None:
        dates = [feature.origin + pd.Timedelta(seconds=round(days * 86_400)) for days in (feature.fill, low, high)]
        return Input(name, name, "date", dates[0], dates[1], dates[2])
    distinct = pd.unique(values)
    # A handful of rows has few values too, but those are no steps: each of them comes only once.
    if counted or (len(distinct) <= min(MOST_STEPS, len(values) / 2) and not (distinct % 1).any()):
        middle = float(np.quantile(values, 0.5, method="lower"))
        return Input(name, name, "number", middle, low, high, tuple(np.sort(distinct).tolist()))
    return Input(name, name, "number", feature.fill, low, high)
