"""Predictions for rows that the visitor types or uploads."""

from datetime import date

import numpy as np
import pandas as pd
import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.data.encoding import Number
from linear_playground.core.data.labels import GAP
from linear_playground.ui.export.spreadsheet import beside, to_csv
from linear_playground.ui.export.tables import predictions
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.widgets import uploader
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import bullets, literal, say, table

MOST_TYPED = 40


def show(scene: Scene) -> None:
    if len(scene.data.features) <= MOST_TYPED:
        _typed_row(scene)
    _uploaded_rows(scene)


def _typed_row(scene: Scene) -> None:
    row = {}
    say("It starts from a typical one.", heading="Type a row.")
    with st.container(horizontal=True):
        for feature in scene.data.encoder.features:
            label, key = literal(feature.name), f"typed-{id(scene.data)}-{feature.name}"
            value: object
            if not isinstance(feature, Number):
                value = st.selectbox(label, [feature.reference, *feature.levels], key=key, width=190)
            elif feature.origin is None:
                value = st.number_input(label, value=feature.fill, format="%g", key=key, width=190)
            else:
                usual = (feature.origin + pd.Timedelta(days=feature.fill)).date()
                value = str(st.date_input(label, usual, date(1, 1, 1), date(9999, 12, 31), key=key, width=190))
            row[feature.name] = [np.nan if value in (None, GAP) else value]
    try:
        answer = predictions(scene, scene.data.encode(pd.DataFrame(row)))
    except DataError as error:
        say(str(error), "error")
        return
    table("Prediction", ["", ""], answer.iloc[0].items())


def _uploaded_rows(scene: Scene) -> None:
    visit = current()
    uploader.uploader(visit, "new", "Or upload new rows, with the same feature columns")
    if "new" not in visit.files.uploads:
        return
    upload = visit.files.uploads["new"]
    try:
        X, notes = scene.data.encode_with_notes(upload.rows.frame)
        answered = beside(upload.rows.frame, predictions(scene, X))
    except DataError as error:
        say(str(error), "error", f"{upload.name}:")
        return
    bullets([*upload.rows.notes, *notes])
    st.dataframe(answered.iloc[:100, -40:], hide_index=True)
    st.download_button(
        f"Download all {len(answered):,} rows with their predictions",
        lambda: to_csv(answered),
        "new_rows_predicted.csv",
        "text/csv",
        on_click="ignore",
    )
