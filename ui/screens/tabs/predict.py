"""Predictions for rows that the visitor types or uploads."""

from datetime import date, datetime
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.data.encoding import Category, Number
from linear_playground.core.data.labels import GAP
from linear_playground.core.words import Text, together
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.export.answers import answered, answered_csv
from linear_playground.ui.export.tables import predictions
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting import datasets, new_rows
from linear_playground.ui.fitting.separate_tests import is_test_unlabelled
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import uploader
from linear_playground.ui.widgets.controls import bound, download
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import bullets, literal, say, table

from .. import corrections, dropzone

MOST_TYPED = 40
SHOWN_ROWS, SHOWN_COLUMNS = 100, 40


def show(scene: Scene) -> None:
    visit = current()
    if len(scene.data.features) <= MOST_TYPED:
        _typed_row(visit, scene)
    _uploaded_rows(visit, scene)


def _typed_row(visit: Visit, scene: Scene) -> None:
    say(Text("It starts from a typical one."), heading=Text("Type a row."))
    with st.container(horizontal=True):
        timed = {each.column for each in scene.data.inputs if each.kind == "part" and each.name.startswith("hour")}
        row = {each.name: [_typed(visit, each, each.name in timed)] for each in scene.data.encoder.features}
    found = scene.data.new_rows(pd.DataFrame(row))
    if found.problems[0]:
        say(found.problems[0], "error")
        return
    table(Text("Prediction"), ["", ""], predictions(scene, found.X).iloc[0].items())
    if found.remarks[0]:
        say(found.remarks[0], "warning")


def _typed(visit: Visit, feature: Number | Category, timed: bool) -> object:
    """The feature's box, and its value. The visit remembers it, since Streamlit forgets a widget in a closed tab."""
    place = visit.settings()["data"], feature.name
    value = visit.files.typed.get(place)

    def remember(typed: object) -> None:
        visit.files.typed[place] = typed

    def box(widget: Any, shown: object, *args: Any, **options: Any) -> None:
        bound(widget, f"typed-{feature.name}", shown, remember, literal(feature.name), *args, width=190, **options)

    if isinstance(feature, Category):
        levels = list(feature.sizes)
        level = value if isinstance(value, str) and value in levels else feature.commonest
        box(st.selectbox, level, levels, levels.index(level))
        return np.nan if level == GAP else level
    if feature.origin is None:
        number = value if isinstance(value, float) else feature.fill
        box(st.number_input, number, value=number, format="%.10g")
        return number
    usual = (feature.origin + pd.Timedelta(days=feature.fill)).tz_localize(None).to_pydatetime(warn=False)
    if timed:
        moment = value if isinstance(value, datetime) else usual.replace(second=0, microsecond=0)
        box(st.datetime_input, moment, moment, datetime(1, 1, 1), datetime(9999, 12, 31))
        return str(moment)
    day = value if type(value) is date else usual.date()
    box(st.date_input, day, day, date(1, 1, 1), date(9999, 12, 31))
    return str(day)


def _uploaded_rows(visit: Visit, scene: Scene) -> None:
    training = datasets.rows(visit, scene.settings)
    assert training is not None
    take, label = (
        partial(intake.new_rows, visit, like=training.reading),
        Text("Or upload new rows, with the same columns"),
    )
    rows = dropzone.or_saved(visit, "new", lambda name, raw: take(name, raw, {}))
    uploader.receive("upload-new", label, rows, help=uploader.FORMATS)
    upload = intake.new_rows_like(visit, training.reading)
    uploader.refusal(visit.files.refused.get("new"), upload)
    if upload is None and is_test_unlabelled(visit, scene.settings, training):
        upload = visit.files.uploads["test"]
    if upload is not None:
        _answers(visit, scene, upload)
    corrections.show(visit, "new", take)


def _answers(visit: Visit, scene: Scene, upload: Upload) -> None:
    try:
        cells, found = new_rows.encoded(visit, scene, upload)
    except DataError as error:
        say(error, "error", Text("{file} cannot be predicted.", file=upload.name))
        return
    rows, file = len(cells), literal(upload.name)
    extent = Text("The first {n} of {rows:#row}.", n=SHOWN_ROWS, rows=rows) if rows > SHOWN_ROWS else ""
    say(extent, heading=Text("Predictions for {file}.", file=upload.name))
    if found.notes:
        bullets(found.notes)
    first = answered(scene, cells, found, slice(SHOWN_ROWS))
    st.dataframe(first.iloc[:, max(0, cells.shape[1] - SHOWN_COLUMNS) :], hide_index=True, placeholder="")
    if upload.rows.notes:
        say(together(*upload.rows.notes), "quiet")
    label = Text("Download {file} with its prediction", file=file)
    if rows > 1:
        label = Text("Download all {rows:#row} of {file} with predictions", rows=rows, file=file)
    download(
        label,
        f"{PurePath(upload.name).name.partition('.')[0] or 'new_rows'}_predicted.csv",
        lambda: answered_csv(scene, cells, found),
        mime="text/csv",
    )
