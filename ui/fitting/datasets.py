"""From settings to a prepared data set."""

from collections.abc import Callable
from typing import Any

from linear_playground.core import DataError, prepare
from linear_playground.core.data.columns import Column, default_features, guess_target
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.frames import counterparts
from linear_playground.core.data.gaps import codes_by_column
from linear_playground.core.data.labels import find_levels, places_among
from linear_playground.core.words import Text, reason, together
from linear_playground.ui.data import sources
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.session.budget import Cost, Refused
from linear_playground.ui.session.cache import Key
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS, SAMPLES, generator_options
from linear_playground.ui.settings.values import Settings

from . import costs, formulas
from .costs import Shape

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


def _test_file(visit: Visit, settings: Settings) -> Upload | None:
    return visit.files.uploads.get("test") if settings["data"] == "upload" else None


def lacking_in_test(visit: Visit, settings: Settings, table: Rows) -> list[str]:
    """The columns in use that the test file does not have. A target without a single value is one."""
    file = _test_file(visit, settings)
    if file is None:
        return []
    frame, node = file.rows.frame, formulas.target_node(settings, table)
    targets = node.columns if node else [shown_target(settings, table)]
    needed = list(dict.fromkeys([*targets, *features_of(settings, table)]))
    theirs = counterparts(needed, frame.columns)
    return [name for name in needed if name not in theirs or (name in targets and not frame[theirs[name]].count())]


def is_test_unlabelled(visit: Visit, settings: Settings, table: Rows) -> bool:
    """Then its rows can be predicted, though they cannot test."""
    lacking = lacking_in_test(visit, settings, table)
    return bool(lacking) and not set(lacking) & set(features_of(settings, table))


def idle_test_note(visit: Visit, settings: Settings, table: Rows) -> str:
    """Why the test file does not test the model, if it cannot."""
    file, lacking = _test_file(visit, settings), lacking_in_test(visit, settings, table)
    if file is None or not lacking:
        return ""
    if is_test_unlabelled(visit, settings, table):
        return Text(
            "{file} has no values of {columns}, so it cannot test the model. Its rows are in the Predict tab.",
            file=file.name,
            columns=lacking,
        )
    return Text(
        "{file} lacks {columns}, so it is not used for testing. Change the features or the file.",
        file=file.name,
        columns=lacking,
    )


def separate_test(visit: Visit, settings: Settings, table: Rows) -> Any:
    """The separate test rows, if there are any that can test this target from these features."""
    file = _test_file(visit, settings)
    return table.test if file is None or lacking_in_test(visit, settings, table) else file.rows.frame


def test_table(visit: Visit, settings: Settings, table: Rows) -> Any:
    """The same, unless a share of 0 has turned them off."""
    if settings["test_fraction"] == 0 and settings["split"] != "fresh":
        return None
    return separate_test(visit, settings, table)


def drop_strangers(visit: Visit, table: Rows) -> list[str]:
    """Forget settings that name columns or classes which this table lacks, as an edited link may."""
    notes, codes = list[str](), visit.settings()["column_gap_codes"]
    for code in codes:
        try:
            codes_by_column(table.frame, (), [code])
        except DataError as error:
            codes = tuple(other for other in codes if other != code)
            visit.choices.change(column_gap_codes=codes)
            notes.append(together(reason(error), Text("That code was dropped.")))
    for name in ("target", "features", "weights", "positive"):
        settings = visit.settings()
        value = settings[name]
        if not visit.choices.is_chosen(name) or value is None:
            continue
        if name == "positive":
            if target_column(settings, table).name not in table.columns:  # a formula makes the classes
                continue
            column = table.frame[target_of(settings, table)]
            levels = find_levels(column)[0] if column.nunique() <= 1_000 else []
            strangers = [label for label, place in zip(value, places_among(value, levels), strict=True) if place < 0]
        else:
            strangers = [column for column in (value if name == "features" else [value]) if column not in table.columns]
        if strangers:
            visit.choices.forget([name])
            notes.append(
                Text("This data has no {names}, so “{setting}” has its default.", names=strangers, setting=name)
            )
    return notes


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


def features_of(settings: Settings, table: Rows) -> list[str]:
    """The columns that the settings predict from, even where they give no data set."""
    target, formula = shown_target(settings, table), formulas.parsed(settings)
    usual = [name for name in default_features(table.columns, target) if name != settings["weights"]]
    if formula:
        return [name for name in formulas.columns_in_use(formula, usual) if name in table.columns]
    return [name for name in settings["features"] or usual if name not in (target, settings["weights"])]


def natural_task(visit: Visit, settings: Settings, table: Rows) -> str:
    """A target that can be either follows the setting."""
    if settings["data"] == "drawn":
        return "classification" if len(set(visit.canvas.drawing.points[:, 2])) > 1 else "regression"
    column = target_column(settings, table)
    classes = not column.can_be_measured
    if table.is_either(column) and settings["data"] not in GENERATORS:
        classes = settings["task"] == "classification" or bool(settings["positive"])
    return "classification" if classes else "regression"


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
            if task == "regression" and not column.can_be_measured:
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
