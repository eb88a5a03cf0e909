"""Which of a table's columns and rows a model gets."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ..errors import DataError
from ..words import count, listing, quoted
from .columns import USEFUL, Column, default_features, guess_target
from .gaps import Codes, known, without_codes
from .labels import BLANK
from .repeats import originals


def choose_columns(
    frame: pd.DataFrame,
    columns: dict[str, Column],
    target: str | None,
    features: Sequence[str] | None,
    weights: str | None,
) -> tuple[str, list[str], list[str]]:
    """The target, the features, and notes on the columns left out."""
    if len(frame) < 2:
        raise DataError(f"A model needs at least two rows, but the table has {len(frame)}. Add more rows.")
    if weights is not None:
        weights = str(weights)
        if weights not in columns:
            raise DataError(f"There is no column {quoted(weights)} of weights. The columns are {listing(columns, 12)}.")
        if target is not None and str(target) == weights:
            raise DataError(f"{quoted(weights)} is the target, so it cannot weigh the rows too. Choose another column.")
        columns = {name: column for name, column in columns.items() if name != weights}
    target = guess_target(frame, columns) if target is None else str(target)
    chosen = (
        default_features(columns, target)
        if features is None
        else list(map(str, dict.fromkeys(as_list(features) or ())))
    )
    chosen = [name for name in chosen if name != weights]
    if unknown := [name for name in (target, *chosen) if name not in columns]:
        raise DataError(f"There is no column {listing(unknown)}. The columns are {listing(columns, 12)}.")
    if target in chosen:
        raise DataError(f"“{target}” is the target, so it cannot be a feature too. Leave it out of the features.")
    if not chosen:
        raise DataError(
            f"There is no feature to predict “{target}” from: no other column is chosen that is a number, a date or "
            "a category. Choose features, or check the separator."
        )
    notes = [f"Predicting “{target}” from {count(len(chosen), 'column')}."]
    left_out = [c for c in columns.values() if c.role not in USEFUL and c.name not in (target, *chosen)]
    for role in dict.fromkeys(column.role for column in left_out) if features is None else ():
        notes.append(f"Left out of the features as {role}: {listing(c.name for c in left_out if c.role == role)}.")
    return target, chosen, notes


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
        notes.append(f"Left out as a copy of an earlier row: {count(int((~first).sum()), 'row')}.")
    return rows.iloc[np.flatnonzero(first)]


def usable(table: pd.DataFrame, target: str, codes: Codes, drop: bool, notes: list[str]) -> pd.DataFrame:
    """The rows to learn from or test on, indexed by their place in the table."""
    table, coded = without_codes(table.reset_index(drop=True), codes)
    labelled = known(table[target])
    kept = np.logical_and.reduce([known(column) for _, column in table.items()]) if drop else labelled
    for number, what in (
        (coded, f"{count(coded, 'value')} that stood for a gap became one."),
        (missing := int((~labelled).sum()), f"{count(missing, 'row')} with no value of “{target}” left out."),
        (gappy := int((labelled & ~kept).sum()), f"{count(gappy, 'row')} with a gap in a feature left out."),
    ):
        if number:
            notes.append(what)
    return table if kept.all() else table[kept]
