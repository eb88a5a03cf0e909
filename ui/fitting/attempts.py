"""Trying a change of the data's settings before it is made, so that a mistake costs no model."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from linear_playground.core import DataError
from linear_playground.core.words import rounded
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.budget import Refused
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.values import Settings

from . import datasets, formulas
from .targets import natural_task, shown_target


def change(visit: Visit, **updates: Any) -> None:
    """Raises DataError, and changes nothing, where that would turn a data set into none."""
    before = visit.settings()
    table = datasets.rows(visit, before)
    if table is not None:
        updates = _with_target(before, table, updates)
        trial = replace(visit.choices, layers=deepcopy(visit.choices.layers))
        trial.change(**updates)
        scale = _scale(visit, before)
        try:
            _prepare(visit, trial.settings(), table)
        except DataError:
            if _gives_data(visit, before, table):
                _keep_only(visit, before, table)
                raise
        else:
            updates = _rescaled(before, scale, _scale(visit, trial.settings())) | updates
            _keep_only(visit, trial.settings(), table)
    visit.choices.change(**updates)


class _Scale(NamedTuple):
    column: str
    fitted: str  # such as "log(price)"
    spread: float


def _scale(visit: Visit, settings: Settings) -> _Scale | None:
    """Of a regression's target, if its data set is at hand."""
    data = visit.cache.kept.get(datasets.key(visit, settings, "regression"))
    return None if data is None else _Scale(data.target.raw_name, data.target.name, float(data.y_train.std()))


def _rescaled(settings: Settings, old: _Scale | None, new: _Scale | None) -> dict[str, float]:
    """L1 and δ are in the target's units. The L1 that suits a price would zero every weight of its log."""
    if not (old and new and old.spread and new.spread) or old.column != new.column or old.fitted == new.fitted:
        return {}
    return {name: rounded(settings[name] * new.spread / old.spread) for name in ("l1", "delta") if settings[name]}


def _keep_only(visit: Visit, settings: Settings, table: Rows) -> None:
    """A model's page lets go of other data sets itself, and keeps those of its pins."""
    if not visit.choices.page.task:
        visit.cache.keep_only([datasets.key(visit, settings, _task(visit, settings, table))])


def _with_target(settings: Settings, table: Rows, updates: dict[str, Any]) -> dict[str, Any]:
    """A formula that names another target outdates all that a choice of target does."""
    target = formulas.target_node({**settings, **updates}, table) if "formula" in updates else None
    if target is None or target.columns[0] == shown_target(settings, table):
        return updates
    return {"target": target.columns[0]} | updates


def _task(visit: Visit, settings: Settings, table: Rows) -> str:
    return visit.choices.page.task or natural_task(visit, settings, table)


def _prepare(visit: Visit, settings: Settings, table: Rows) -> None:
    task = _task(visit, settings, table)
    with suppress(datasets.Unsuitable):  # it is no mistake, and the page shows the way to one that suits
        try:
            datasets.dataset(visit, settings, table, task)
        except Refused:  # there may be room once the present model has made way
            visit.drop_results()
            datasets.dataset(visit, settings, table, task)


def _gives_data(visit: Visit, settings: Settings, table: Rows) -> bool:
    try:
        _prepare(visit, settings, table)
    except DataError:
        return False
    return True
