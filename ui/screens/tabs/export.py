"""Things to take away: tables, a script that repeats the run, and the whole experiment."""

import streamlit as st

from linear_playground.ui.export import experiment, script, tables
from linear_playground.ui.export.spreadsheet import to_csv
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.fitting import datasets
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.widgets.controls import download
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say


def show(page: AnyModelPage, scene: Scene) -> None:
    visit, settings = current(), scene.settings
    table = datasets.rows(visit, settings)
    assert table is not None
    test = datasets.test_table(visit, settings, table)

    say("Tables that open in Excel. For a picture, use PNG at the corner of any chart.")
    with st.container(horizontal=True):
        download(
            "Predictions", "predictions.csv", lambda: to_csv(tables.rows_with_predictions(scene, table.frame, test))
        )
        download("Coefficients", "coefficients.csv", lambda: to_csv(page.coefficients(scene).table))
        if run := scene.as_run():
            download("History", "history.csv", lambda: to_csv(tables.by_epoch_with_weights(run)))
    say(
        "The address bar always holds a link to these settings. An experiment holds your own "
        "data too, and opens on the Data page."
    )
    preparing = datasets.arguments(visit, settings, table, page.task)
    source = script.source(scene, preparing, test is not None, page.after_fit(scene), page.scikit_learn(scene))
    with st.container(horizontal=True):
        download("Save the experiment", *experiment.saver(visit))
        download("Python script with its data", "run.zip", lambda: script.bundle(source, table.frame, test))
    st.code(source, language="python")
