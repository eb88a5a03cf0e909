"""Things to take away: tables, a script that repeats the run, and the whole experiment."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from linear_playground.ui.data.sources import Rows
from linear_playground.ui.export import experiment, script
from linear_playground.ui.export.spreadsheet import beside, to_csv
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.fitting import datasets
from linear_playground.ui.fitting.runs import task_of
from linear_playground.ui.session.visit import current
from linear_playground.ui.widgets.controls import say

from .coefficients import coefficient_frame
from .epochs import history_table
from .predict import predictions


def prediction_table(scene: Scene, frame: pd.DataFrame, test: pd.DataFrame | None) -> pd.DataFrame:
    """The rows that were used, as the table has them, each with its part and its prediction."""
    data, parts = scene.data, []
    for part, source, rows, X in (
        ("train", frame, data.train_rows, data.X_train),
        ("test", frame if test is None else test, data.test_rows, data.X_test),
    ):
        if len(rows):
            parts.append(
                beside(source.iloc[rows], predictions(scene, X).assign(part=part)).set_axis(
                    rows + len(frame) * (source is test)
                )
            )
    return pd.concat(parts).sort_index()


def history_with_weights(scene: Scene) -> pd.DataFrame:
    history, table = scene.model.history_, history_table(scene).reset_index()
    classes = [f" ({name})" for name in scene.data.class_names] if history.scaled.ndim == 3 else [""]
    names = [f"weight of {term}{name}" for name in classes for term in scene.model.design_.terms]
    return beside(table, pd.DataFrame(np.reshape(history.weights, (len(table), -1)), columns=names))


def show(scene: Scene) -> None:
    visit, settings = current(), scene.settings
    table: Rows | None = datasets.rows(visit, settings)
    assert table is not None
    test, chosen = (
        datasets.test_table(visit, settings, table),
        datasets.arguments(visit, settings, table, task_of(visit.page)),
    )

    def offer(label: str, name: str, make: Callable[[], bytes]) -> None:
        st.download_button(label, make, name, on_click="ignore", icon=":material/download:")

    say("Tables that open in Excel. For a picture, use PNG at the corner of any chart.")
    with st.container(horizontal=True):
        offer("Predictions", "predictions.csv", lambda: to_csv(prediction_table(scene, table.frame, test)))
        offer("Coefficients", "coefficients.csv", lambda: to_csv(coefficient_frame(scene)))
        if scene.history:
            offer("History", "history.csv", lambda: to_csv(history_with_weights(scene)))
    say(
        "The address bar always holds a link to these settings. An experiment holds your own "
        "data too, and opens on the Data page."
    )
    source = script.source(scene.model, chosen, test is not None, scene.threshold)
    with st.container(horizontal=True):
        offer("Save the experiment", *experiment.saver(visit))
        offer("Python script with its data", "run.zip", lambda: script.bundle(source, table.frame, test))
    st.code(source, language="python")
