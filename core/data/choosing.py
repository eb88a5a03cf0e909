"""Which of a table's columns and rows a model gets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError
from ..words import Text, listing, quoted
from .columns import ROLE_NAMES, USEFUL, Column, check_named, default_features, guess_target
from .formulas.binding import Model, bind
from .formulas.editing import drop_column
from .formulas.parsing import parse
from .formulas.syntax import Node
from .gaps import Codes, known, without_codes
from .labels import BLANK
from .repeats import originals


@dataclass(frozen=True)
class Choice:
    target: Node
    features: list[str]
    notes: list[str]
    model: Model | None = None
    listed: Sequence[str] | None = None  # the features, if they were given beside a formula

    def column(self, rows: pd.DataFrame, node: Node | None = None) -> "pd.Series":
        """The target in these rows, or a part of it."""
        return self.model.column(node or self.target, rows) if self.model else rows[self.target.value]

    def without(self, names: Sequence[str]) -> dict[str, Any]:
        """The settings that leave these columns out."""
        if self.model is None:
            return {"features": [name for name in self.features if name not in names]}
        try:
            formula = reduce(drop_column, names, self.model.source.text)
        except DataError:  # every term uses one of them
            return {}
        if self.listed is None:
            return {"formula": formula}
        left = set(self.listed if parse(formula).dots else (n for f in parse(formula).factors for n in f.columns))
        return {"formula": formula, "features": [name for name in self.listed if name in left and name not in names]}


def choose_columns(
    frame: pd.DataFrame,
    columns: dict[str, Column],
    target: str | None,
    features: Sequence[str] | None,
    weights: str | None,
    formula: str | None,
) -> Choice:
    if len(frame) < 2:
        raise DataError(
            Text("A model needs at least two rows, but the table has {rows}. Add more rows.", rows=len(frame))
        )
    if weights is not None:
        weights = str(weights)
        if weights not in columns:
            raise DataError(
                Text(
                    "There is no column {weights} of weights. The columns are {columns}.",
                    weights=quoted(weights),
                    columns=listing(columns, 12),
                )
            )
        _check_apart(weights, [] if target is None else [str(target)])
    target = None if target is None else str(target)
    features = None if features is None else list(map(str, dict.fromkeys(as_list(features) or ())))
    if formula:
        return _by_formula(bind(formula, frame, columns, target, features, weights), columns, features, weights)
    columns = {name: column for name, column in columns.items() if name != weights}
    target = guess_target(frame, columns) if target is None else target
    chosen = default_features(columns, target) if features is None else features
    chosen = [name for name in chosen if name != weights]
    check_named([target, *chosen], columns)
    if target in chosen:
        raise DataError(
            Text(
                "“{target}” is the target, so it cannot be a feature too. Leave it out of the features.", target=target
            )
        )
    if not chosen:
        raise DataError(
            Text(
                "There is no feature to predict “{target}” from: no other column is chosen that is a number, a date or "
                "a category. Choose features, or check the separator.",
                target=target,
            )
        )
    notes: list[str] = [Text("Predicting “{target}” from {columns:#column}.", target=target, columns=len(chosen))]
    if features is None:
        notes += _left_out(columns, [target, *chosen])
    return Choice(Node("column", target), chosen, notes)


def _by_formula(model: Model, columns: dict[str, Column], listed: Sequence[str] | None, weights: str | None) -> Choice:
    target, features = model.target, model.features
    _check_apart(weights, target.columns)
    notes = [
        Text("Predicting “{target}” from {columns:#column}.", target=target.label, columns=len(features)),
        *model.notes,
    ]
    if model.formula.dots and listed is None:
        notes += _left_out(columns, [*target.columns, *features])
    return Choice(target, features, notes, model, listed)


def _check_apart(weights: str | None, targets: Sequence[str]) -> None:
    if weights in targets:
        raise DataError(
            Text(
                "{weights} is the target, so it cannot weigh the rows too. Choose another column.",
                weights=quoted(weights),
            )
        )


def _left_out(columns: dict[str, Column], used: Sequence[str]) -> list[str]:
    left_out = [c for c in columns.values() if c.role not in USEFUL and c.name not in used]
    return [
        Text(
            "Left out of the features as {role}: {columns}.",
            role=ROLE_NAMES[role],
            columns=listing(c.name for c in left_out if c.role == role),
        )
        for role in dict.fromkeys(column.role for column in left_out)
    ]


def as_list(value: object) -> list[object] | None:
    if value is None:
        return None
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def with_blanks(table: pd.DataFrame, target: str) -> pd.DataFrame:
    """In a column of ticks, a blank is the other class, except in a row that is blank all through."""
    table = table.copy(deep=False)
    table[target] = table[target].astype("str").mask(table[target].isna() & table.notna().any(axis=1), BLANK)
    return table


def without_repeats(rows: pd.DataFrame, compared: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    first = originals(compared.iloc[rows.index]) == np.arange(len(rows))
    if not first.all():
        notes.append(Text("Left out as a copy of an earlier row: {rows:#row}.", rows=int((~first).sum())))
    return rows.iloc[np.flatnonzero(first)]


def usable(
    table: pd.DataFrame, wanted: Array | None, targets: Sequence[str], codes: Codes, drop: bool, notes: list[str]
) -> pd.DataFrame:
    """The rows to learn from or test on, indexed by their place in the table."""
    table = table.reset_index(drop=True)
    table, coded = without_codes(table if wanted is None else table[wanted], codes)
    labelled = np.logical_and.reduce([known(table[name]) for name in targets])
    target = reduce(
        lambda one, other: Text("{one} or {other}", one=one, other=other), (f"“{name}”" for name in targets)
    )
    kept = np.logical_and.reduce([known(column) for _, column in table.items()]) if drop else labelled
    for number, what in (
        (coded, Text("{values:#value} that stood for a gap became one.", values=coded)),
        (
            missing := int((~labelled).sum()),
            Text("{rows:#row} with no value of {target} left out.", rows=missing, target=target),
        ),
        (gappy := int((labelled & ~kept).sum()), Text("{rows:#row} with a gap in a feature left out.", rows=gappy)),
    ):
        if number:
            notes.append(what)
    return table if kept.all() else table[kept]
