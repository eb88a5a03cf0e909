"""From settings to a prepared data set."""

from typing import Any

from linear_playground.core import DataError, prepare
from linear_playground.core.data.columns import guess_target
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.labels import find_levels, places_among
from linear_playground.core.words import listing
from linear_playground.ui.data import sources
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.cache import Key
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS, SAMPLES, generator_options
from linear_playground.ui.settings.values import Settings

PREPARING = (
    "target",
    "features",
    "positive",
    "degree",
    "gaps",
    "gap_codes",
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
    return Key(name, visit.canvas.drawing if name == "drawn" else (uploads.get("data"), uploads.get("test")))


def _subset(settings: Settings) -> str:
    return str(settings["subset"]) if "subsets" in SAMPLES[settings["data"]] else ""


def rows(visit: Visit, settings: Settings) -> Rows | None:
    """None until a file has been uploaded."""
    name, uploads = settings["data"], visit.files.uploads
    if name == "drawn":
        return visit.canvas.drawing.rows
    if name == "upload":
        return uploads["data"].rows if "data" in uploads else None
    if name in SAMPLES:
        return sources.sample(name, _subset(settings))
    return visit.cache.share(rows_key(visit, settings), lambda: sources.generated(settings))


def test_table(visit: Visit, settings: Settings, table: Rows) -> Any:
    """The separate test rows, if there are any and a share of 0 has not turned them off."""
    if settings["test_fraction"] == 0 and settings["split"] != "fresh":
        return None
    return (
        visit.files.uploads["test"].rows.frame
        if settings["data"] == "upload" and "test" in visit.files.uploads
        else table.test
    )


def drop_strangers(visit: Visit, table: Rows) -> list[str]:
    """Forget settings that name columns or classes which this table lacks, as an edited link may."""
    notes = []
    for name in ("target", "features", "positive"):
        settings = visit.settings()
        value = settings[name]
        if not visit.choices.is_chosen(name) or value is None:
            continue
        if name == "positive":
            column = table.frame[target_of(settings, table)]
            levels = find_levels(column)[0] if column.nunique() <= 1_000 else []
            strangers = [label for label, place in zip(value, places_among(value, levels), strict=True) if place < 0]
        else:
            strangers = [column for column in ([value] if name == "target" else value) if column not in table.columns]
        if strangers:
            visit.choices.forget([name])
            notes.append(f"This data has no {listing(strangers)}, so “{name}” has its default.")
    return notes


def target_of(settings: Settings, table: Rows) -> str:
    if settings["target"] is not None:
        return str(settings["target"])
    return str(table.frame.columns[-1]) if settings["data"] in GENERATORS else guess_target(table.frame, table.columns)


def shown_target(settings: Settings, table: Rows) -> str:
    """For the target's control, which must show something even where none can be guessed."""
    try:
        return target_of(settings, table)
    except DataError:
        return str(table.frame.columns[-1])


def _natural_task(visit: Visit, settings: Settings, table: Rows) -> str:
    """A few whole numbers can be either, and follow the setting."""
    if settings["data"] == "drawn":
        return "classification" if len(set(visit.canvas.drawing.points[:, 2])) > 1 else "regression"
    column = table.columns[target_of(settings, table)]
    either = column.can_be_measured and column.can_be_classes and 2 * column.distinct <= len(table.frame)
    classes = (
        (settings["task"] == "classification" or bool(settings["positive"])) if either else not column.can_be_measured
    )
    return "classification" if classes else "regression"


def key(visit: Visit, settings: Settings, task: str) -> Key:
    return rows_key(visit, settings).then("prepared", task, *(settings[name] for name in PREPARING))


def arguments(visit: Visit, settings: Settings, table: Rows, task: str) -> dict[str, Any]:
    """What `prepare` is called with, beside the tables."""
    chosen = {name: settings[name] for name in PREPARING} | {"task": task}
    if settings["split"] == "fresh":
        chosen["split"] = "random"
    if task == "regression":
        chosen["positive"] = None
    if settings["data"] == "drawn":
        x, y, label = visit.canvas.drawing.names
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
    if (
        settings["data"] in GENERATORS
        and chosen["target"] == "class"
        and not chosen["positive"]
        and table.columns["class"].distinct == 2
    ):
        chosen["positive"] = ["B"]
    return chosen


def dataset(visit: Visit, settings: Settings, table: Rows, task: str) -> Dataset:
    def build() -> Dataset:
        chosen = arguments(visit, settings, table, task)
        column = table.columns[chosen["target"]]
        if settings["data"] != "drawn" and column.distinct > 1:
            if task == "regression" and not column.can_be_measured:
                raise Unsuitable(f"Regression predicts a number, but “{column.name}” holds classes.")
            if task != "regression" and column.can_be_measured and not column.can_be_classes:
                raise Unsuitable(f"A classifier predicts classes, but “{column.name}” holds measurements.")
        return prepare(table.frame, **chosen, test=test_table(visit, settings, table), columns=table.columns)

    return visit.cache.share(key(visit, settings, task), build)


def natural(visit: Visit, table: Rows) -> Dataset:
    """For the pages that serve both tasks: the data set for whichever its target suggests."""
    settings = visit.settings()
    task = _natural_task(visit, settings, table)
    if key(visit, settings, task) not in visit.cache.kept:
        visit.cache.keep_only([rows_key(visit, settings)])
    return dataset(visit, settings, table, task)
