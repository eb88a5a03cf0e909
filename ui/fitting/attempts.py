"""Trying a change of the data's settings before it is made, so that a mistake costs no model."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from linear_playground.core import DataError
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
        try:
            _prepare(visit, trial.settings(), table)
        except DataError:
            if _gives_data(visit, before, table):
                _keep_only(visit, before, table)
                raise
        else:
            _keep_only(visit, trial.settings(), table)
    visit.choices.change(**updates)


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
