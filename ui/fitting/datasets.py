"""From settings to a prepared data set."""

from collections.abc import Callable
from typing import Any

from linear_playground.core import DataError, prepare
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.data import sources
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.budget import Cost, Refused
from linear_playground.ui.session.cache import Key
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS, SAMPLES, generator_options
from linear_playground.ui.settings.values import Settings

from . import costs, formulas
from .costs import Shape
from .separate_tests import test_table
from .targets import is_measured, natural_task, target_column, target_of

PREPARING = (
    "target",
    "features",
    "formula",
    "reference",
    "where",
    "positive",
    "weights",
    "degree",
    "gaps",
    "gap_codes",
    "column_gap_codes",
    "drop_repeats",
    "pool_below",
    "test_fraction",
    "split",
    "split_seed",
)


class Unsuitable(DataError):
    """The target is of the other kind: classes for regression, or measurements for a classifier."""


def rows_key(visit: Visit, settings: Settings) -> Key:
    name, uploads = settings["data"], visit.files.uploads
    if name in GENERATORS:
        made = settings["data_seed"], settings["split"] == "fresh", *generator_options(settings).values()
        return Key(name, made, public=True)
    if name in SAMPLES:
        return Key(name, _subset(settings), public=True)
    if name == "drawn":
        return Key(name, visit.canvas.drawing)
    files = uploads.get("data"), uploads.get("test")
    return Key(name, files, public=all(file is None or file.public for file in files))


def _cured_key(visit: Visit, settings: Settings) -> Key:
    return rows_key(visit, settings).then("cured", settings["gap_codes"], settings["column_gap_codes"])


def _subset(settings: Settings) -> str:
    return str(settings["subset"]) if "subsets" in SAMPLES[settings["data"]] else ""


def rows(visit: Visit, settings: Settings) -> Rows | None:
    """None until a file has been uploaded. Its columns are described as they are once the gap codes are gaps."""
    table = _source(visit, settings)
    if table is None or not (settings["gap_codes"] or settings["column_gap_codes"]):
        return table
    try:
        return visit.cache.share(
            _cured_key(visit, settings),
            lambda: sources.cured(table, settings["gap_codes"], settings["column_gap_codes"]),
        )
    except DataError:  # a code that fits no column, which `drop_strangers` will say
        return table


def _source(visit: Visit, settings: Settings) -> Rows | None:
    name, uploads = settings["data"], visit.files.uploads
    if name == "drawn":
        return visit.canvas.drawing.rows
    if name == "upload":
        return uploads["data"].rows if "data" in uploads else None
    if name in SAMPLES:
        return sources.sample(name, _subset(settings))
    return visit.cache.share(rows_key(visit, settings), lambda: sources.generated(settings))


def key(visit: Visit, settings: Settings, task: str) -> Key:
    return _cured_key(visit, settings).then("prepared", task, *(settings[name] for name in PREPARING))


def arguments(visit: Visit, settings: Settings, table: Rows, task: str) -> dict[str, Any]:
    """What `prepare` is called with, beside the tables."""
    chosen = {name: settings[name] for name in PREPARING} | {"task": task, "formula": formulas.formula_text(settings)}
    if settings["split"] == "fresh":
        chosen["split"] = "random"
    if task == "regression":
        chosen["positive"] = None
    if settings["data"] == "drawn":
        x, y, label = visit.canvas.drawing.names
        chosen |= {"weights": None, "reference": None, "where": None}
        if task == "regression":
            return chosen | {"target": y, "features": [x], "test_fraction": 0}
        # The second class stays the positive one, whichever has more points at the moment.
        present = [visit.canvas.drawing.classes[int(k)] for k in sorted(set(visit.canvas.drawing.points[:, 2]))]
        return chosen | {
            "target": label,
            "features": [x, y],
            "test_fraction": 0,
            "positive": present[1:] if len(present) == 2 else [],
        }
    chosen["target"] = target_of(settings, table)
    chosen["features"] = [name for name in settings["features"] or () if name != chosen["target"]] or None
    chosen["reference"] = formulas.reference_levels(settings, table) or None
    if chosen["formula"]:
        chosen["features"] = None
    if formulas.target_node(settings, table):
        chosen["target"] = None
    column = target_column(settings, table)
    if settings["data"] in GENERATORS and column.name == "class" and column.distinct == 2 and not chosen["positive"]:
        chosen["positive"] = ["B"]
    return chosen


def _expected_shape(chosen: dict[str, Any], table: Rows, has_test: bool, levels: int, rows: int, columns: int) -> Shape:
    classes = 0
    if chosen["task"] != "regression":
        classes = 2 if chosen["positive"] else levels
    tested = 0.2 if chosen["test_fraction"] is None else chosen["test_fraction"]
    return Shape(rows, min(rows, len(table.frame)) if has_test else round(rows * (1 - tested)), columns, classes)


def dataset(
    visit: Visit,
    settings: Settings,
    table: Rows,
    task: str,
    ahead: Callable[[Shape], dict[Key, Cost]] = lambda shape: {},
) -> Dataset:
    """`ahead` gives the costs of what will be made from it: the whole is refused before any is spent."""
    cache, data_key = visit.cache, key(visit, settings, task)
    shape_key = data_key.then("shape")  # so that what has been refused is refused again at no cost

    def reserve(shape: Shape) -> None:
        cache.kept[shape_key] = shape
        cache.reserve({data_key: costs.prepared(shape), **ahead(shape)}, costs.advice(shape, settings))

    def build() -> Dataset:
        chosen, test = arguments(visit, settings, table, task), test_table(visit, settings, table)
        column = table.columns[chosen["target"]] if chosen["target"] else target_column(settings, table)
        is_stand_in = chosen["formula"] and chosen["target"]  # the formula names no target, or has a mistake
        if settings["data"] != "drawn" and column.distinct > 1 and not is_stand_in:
            if task == "regression" and not is_measured(settings, column):
                raise Unsuitable(
                    Text("Regression predicts a number, but “{column}” holds classes.", column=column.name)
                )
            if task != "regression" and column.can_be_measured and not column.can_be_classes:
                raise Unsuitable(
                    Text("A classifier predicts classes, but “{column}” holds measurements.", column=column.name)
                )

        def check(rows: int, columns: int) -> None:
            reserve(_expected_shape(chosen, table, test is not None, column.distinct, rows, columns))

        return prepare(table.frame, **chosen, test=test, columns=table.columns, check=check)

    if shape_key in cache.kept:
        reserve(cache.kept[shape_key])
    data = cache.share(data_key, build)
    if shape_key not in cache.kept:  # another visitor built it
        try:
            reserve(Shape.of(data))
        except Refused:
            cache.drop({data_key})
            raise
    return data


def natural(visit: Visit, table: Rows) -> Dataset:
    """For the pages that serve both tasks: the data set for whichever its target suggests."""
    with visit.lock:
        settings = visit.settings()
        task = natural_task(visit, settings, table)
        if key(visit, settings, task) not in visit.cache.kept:
            visit.cache.keep_only([_cured_key(visit, settings)])
        return dataset(visit, settings, table, task)
