"""Cutting a teacher's table down to what a lesson can use, since every student gets a copy."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.data.columns import USEFUL
from linear_playground.core.data.formulas.conditions import Condition
from linear_playground.core.data.frames import counterparts
from linear_playground.core.data.gaps import codes_by_column
from linear_playground.core.data.repeats import copied, originals
from linear_playground.ui.data import sources
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.fitting import formulas
from linear_playground.ui.fitting.targets import features_of, target_sources
from linear_playground.ui.settings.values import Settings

CHOOSING = {"target", "features", "formula", "weights", "where"}  # controls with which a student picks columns


def narrowed(own: OwnData, states: Sequence[Settings], controls: Collection[str]) -> OwnData:
    """`states` are the lesson's settings on this table. It stays whole if a run would change without the rest."""
    whole = own.tables["data"].rows
    try:
        wanted = {name for state in states for name in _named(state, _as_set(whole, state))}
        if not CHOOSING.isdisjoint(controls):
            wanted |= {column.name for column in whole.columns.values() if column.role in USEFUL}
        names = [name for name in whole.columns if name in wanted]
        if len(names) == len(whole.columns):
            return own
        tables = {role: _with_only(upload, names) for role, upload in own.tables.items()}
        if "drop_repeats" in controls:
            states = [{**state, "drop_repeats": drop} for state in states for drop in (False, True)]
        same = all(_run_on(whole, state) == _run_on(tables["data"].rows, state) for state in states)
    except DataError:  # settings that do not fit the table, as the screen says
        return own
    return replace(own, tables={r: t for r, t in tables.items() if not t.rows.frame.empty}) if same else own


def _as_set(table: Rows, state: Settings) -> Rows:
    return sources.cured(table, state["gap_codes"], state["column_gap_codes"])


def _named(state: Settings, table: Rows) -> Iterator[str]:
    """A column that a setting only mentions counts too, as in `price ~ . - id`: without it the setting is refused."""
    yield from (*target_sources(state, table), *features_of(state, table), *(state["features"] or ()))
    yield from filter(None, (state["target"], state["weights"]))
    yield from codes_by_column(table.frame, (), state["column_gap_codes"])
    if formula := formulas.parsed(state):
        yield from (name for factor in formula.factors for name in factor.columns)
    if state["where"]:
        with suppress(DataError):
            yield from Condition.read(state["where"], table.columns).node.columns


def _with_only(upload: Upload, names: Sequence[str]) -> Upload:
    """The record of how a column was read lists its labels, and the reader's notes quote cells, so those go too."""
    rows = upload.rows
    kept = list(dict.fromkeys(counterparts(names, rows.frame.columns).values()))
    reading = rows.read_as and replace(rows.read_as, columns=rows.read_as.of_names(kept))
    return Upload(upload.name, rows=Rows(rows.frame[kept], read_as=reading))


def _run_on(table: Rows, state: Settings) -> object:
    """All that unused columns have a say in: the guesses, and which rows are copies, which the split minds."""
    table = _as_set(table, state)
    targets, features = target_sources(state, table), features_of(state, table)
    used = {*targets, *features}
    compared = table.frame[[c.name for c in table.columns.values() if c.role != "row number" or c.name in used]]
    copies = originals(compared) if state["drop_repeats"] else copied(compared, targets[0])
    return targets, features, None if copies is None else np.asarray(copies).tobytes()
