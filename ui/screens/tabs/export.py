"""Things to take away: tables, a script that repeats the run, and the whole experiment."""

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui.export import experiment, script, tables
from linear_playground.ui.export.spreadsheet import to_csv
from linear_playground.ui.fitting import datasets
from linear_playground.ui.fitting.gathering import Work
from linear_playground.ui.fitting.separate_tests import test_table
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.settings.presets import TITLES
from linear_playground.ui.widgets.controls import download
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say

from ..homework import bar
from .report import report


def show(page: AnyModelPage, work: Work) -> None:
    visit, scene, settings = current(), work.scene, work.scene.settings
    table = datasets.rows(visit, settings)
    assert table is not None
    test = test_table(visit, settings, table)

    preparing = datasets.arguments(visit, settings, table, page.task)
    source = script.source(scene, preparing, test is not None, page.after_fit(scene), page.scikit_learn(scene))
    name = visit.files.uploads["data"].name if settings["data"] == "upload" else TITLES[settings["data"]]
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            Text("Report"), "report.html", lambda: report(page, scene, work.pinned, name, table, test is None, source)
        )
        say(Text("One page to hand over or print: the data, the model, the verdict, the pictures and the script."))
    say(Text("Tables that open in Excel. For a picture, use PNG at the corner of any chart."))
    with st.container(horizontal=True):
        download(
            Text("Predictions"),
            "predictions.csv",
            lambda: to_csv(tables.rows_with_predictions(scene, table.frame, test)),
        )
        download(Text("Coefficients"), "coefficients.csv", lambda: to_csv(page.coefficients(scene).table))
        if run := scene.as_run():
            download(Text("History"), "history.csv", lambda: to_csv(tables.by_epoch_with_weights(run)))
    say(
        Text(
            "The address bar always holds a link to these settings. An experiment holds your own "
            "data too, and opens on the Data page."
        )
    )
    with st.container(horizontal=True):
        download(Text("Save the experiment"), *experiment.saver(visit))
        download(Text("Python script with its data"), "run.zip", lambda: script.bundle(source, table.frame, test))
    bar.offer(visit, page.controls(settings, scene.data).stage)
    st.code(source, language="python")
