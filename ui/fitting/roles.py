"""The settings that give a column another part to play, with a formula or without."""

from collections.abc import Sequence
from typing import Any

from linear_playground.core import DataError
from linear_playground.core.data.formulas import editing
from linear_playground.core.words import Text
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.visit import Visit

from . import datasets, formulas
from .targets import features_of

TARGET, FEATURE, WEIGHT, UNUSED = "target", "feature", "weight", "unused"


def _table(visit: Visit) -> Rows:
    table = datasets.rows(visit, visit.settings())
    if table is None:
        raise DataError(Text("No file has been uploaded yet."))
    return table


def with_features(visit: Visit, added: Sequence[str] = (), removed: Sequence[str] = ()) -> dict[str, Any]:
    settings = visit.settings()
    present = features_of(settings, _table(visit))
    added, removed = [name for name in added if name not in present], [name for name in removed if name in present]
    features = [*(name for name in present if name not in removed), *added]
    if removed and not features:
        raise DataError(
            Text("A model needs a feature, and {column} is the last. Add another one first.", column=removed[-1:])
        )
    if not added and not removed:
        return {}
    formula = formulas.formula_text(settings)
    if not formula:
        return {"features": tuple(features)}
    for name in added:
        formula = editing.add_term(formula, editing.quote(name))
    for name in removed:
        formula = editing.drop_column(formula, name)
    return {"formula": formula}


def choose_target(visit: Visit, column: str) -> None:
    """It is never refused: where it gives no model, the page says why."""
    visit.choices.forget(["task"])
    visit.choices.change(**_table(visit).predicting(column), formula="")


def with_role(visit: Visit, column: str, role: str) -> dict[str, Any]:
    """Any role but the target's."""
    updates = with_features(visit, added=[column]) if role == FEATURE else with_features(visit, removed=[column])
    if role == WEIGHT:
        return updates | {"weights": column}
    return updates | {"weights": None} if visit.settings()["weights"] == column else updates


def as_category(visit: Visit, column: str, wanted: bool) -> dict[str, Any]:
    """For a feature that holds numbers."""
    table = _table(visit)
    formula = formulas.current_formula(visit.settings(), table, datasets.natural(visit, table))
    return {"formula": editing.wrap(formula, column, "C" if wanted else None)}
