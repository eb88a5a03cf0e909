"""Which of a table's columns the settings predict, from which, and as what task."""

from linear_playground.core import DataError
from linear_playground.core.data.columns import Column, default_features, guess_target
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS
from linear_playground.ui.settings.values import Settings

from . import formulas


def target_of(settings: Settings, table: Rows) -> str:
    """A column of the table. A formula's target comes before the setting."""
    if node := formulas.target_node(settings, table):
        return node.columns[0]
    if settings["target"] is not None:
        return str(settings["target"])
    return str(table.frame.columns[-1]) if settings["data"] in GENERATORS else guess_target(table.frame, table.columns)


def shown_target(settings: Settings, table: Rows) -> str:
    """For the target's control, which must show something even where none can be guessed."""
    try:
        return target_of(settings, table)
    except DataError:
        return str(table.frame.columns[-1])


def target_column(settings: Settings, table: Rows) -> Column:
    """What is predicted, which a formula may have made."""
    node = formulas.target_node(settings, table)
    return formulas.described(node, table) if node else table.columns[target_of(settings, table)]


def target_sources(settings: Settings, table: Rows) -> list[str]:
    """The columns that the target is made from: a formula may name several."""
    node = formulas.target_node(settings, table)
    return list(node.columns) if node else [shown_target(settings, table)]


def features_of(settings: Settings, table: Rows) -> list[str]:
    """The columns that the settings predict from, even where they give no data set."""
    targets, formula = target_sources(settings, table), formulas.parsed(settings)
    taken = {*targets, settings["weights"]}
    usual = [name for name in default_features(table.columns, targets[0]) if name not in taken]
    if formula:
        return [name for name in formulas.columns_in_use(formula, usual) if name in table.columns]
    return [name for name in settings["features"] or usual if name not in taken]


def is_measured(settings: Settings, column: Column) -> bool:
    """A generator's numbers are never classes, even where a few counts happen to have only two values."""
    return column.numeric if settings["data"] in GENERATORS else column.can_be_measured


def natural_task(visit: Visit, settings: Settings, table: Rows) -> str:
    """A target that can be either follows the setting."""
    if settings["data"] == "drawn":
        return "classification" if len(set(visit.canvas.drawing.points[:, 2])) > 1 else "regression"
    column = target_column(settings, table)
    classes = not is_measured(settings, column)
    if table.is_either(column) and settings["data"] not in GENERATORS:
        classes = settings["task"] == "classification" or bool(settings["positive"])
    return "classification" if classes else "regression"
