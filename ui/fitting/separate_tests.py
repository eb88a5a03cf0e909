"""Test rows that come apart from the table, and whether they can test the model as it is set."""

import pandas as pd

from linear_playground.core.data.frames import counterparts
from linear_playground.core.words import Text
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.values import Settings

from . import formulas
from .targets import features_of, target_sources


def _test_file(visit: Visit, settings: Settings) -> Upload | None:
    return visit.files.uploads.get("test") if settings["data"] == "upload" else None


def lacking_in_test(visit: Visit, settings: Settings, table: Rows) -> list[str]:
    """The columns in use that the test file does not have. A target without a single value is one."""
    file = _test_file(visit, settings)
    if file is None:
        return []
    frame, targets = file.rows.frame, target_sources(settings, table)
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
    if formulas.parsed(settings):
        return Text(
            "{file} lacks {columns}, so it is not used for testing. Change the formula or the file.",
            file=file.name,
            columns=lacking,
        )
    return Text(
        "{file} lacks {columns}, so it is not used for testing. Change the features or the file.",
        file=file.name,
        columns=lacking,
    )


def separate_test(visit: Visit, settings: Settings, table: Rows) -> pd.DataFrame | None:
    """The separate test rows, if there are any that can test this target from these features."""
    file = _test_file(visit, settings)
    return table.test if file is None or lacking_in_test(visit, settings, table) else file.rows.frame


def test_table(visit: Visit, settings: Settings, table: Rows) -> pd.DataFrame | None:
    """The same, unless a share of 0 has turned them off."""
    if settings["test_fraction"] == 0 and settings["split"] != "fresh":
        return None
    return separate_test(visit, settings, table)
