"""The Data page's ways in: a file, pasted cells, a test file or a saved experiment."""

from functools import partial

import streamlit as st

from linear_playground.core.words import Text, together
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.fitting.separate_tests import idle_test_note, lacking_in_test, test_table
from linear_playground.ui.fitting.targets import shown_target
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import uploader
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.text import literal, say

from .. import corrections, dropzone


def show(visit: Visit, table: Rows | None) -> None:
    main, others = st.columns([3, 2], vertical_alignment="bottom")
    with main:
        dropzone.show(visit, tr("Drop a table here: CSV, text, Excel, ODS, Parquet, Stata or ARFF"))
    with others, st.container(horizontal=True):
        with st.popover(tr("Paste cells")), st.form("paste", clear_on_submit=True, border=False):
            text = st.text_area(tr("Copy cells in a spreadsheet, and paste them here"), height=160, width=420)
            if st.form_submit_button(tr("Use these cells")) and text.strip():
                intake.training_table(visit, tr("Pasted text"), text.encode(), {"encoding": "utf-8"})
                st.rerun()
        with st.popover(tr("Open an experiment")):
            uploader.receive(
                "experiment", tr("A saved experiment"), dropzone.only_saved(visit, "data", dropzone.open_experiment)
            )
    in_use = table is not None and visit.settings()["data"] == "upload"
    if table is not None and in_use:
        with st.columns([3, 2])[0]:
            _test_file(visit, table)
    corrections.show(visit, "data", partial(intake.training_table, visit), in_use)
    if in_use:
        corrections.show(visit, "test", partial(intake.test_table, visit))


def _test_file(visit: Visit, table: Rows) -> None:
    test, settings = visit.files.uploads.get("test"), visit.settings()
    if test is None:
        label = tr("A separate test file, if you have one")
        uploader.receive(
            "upload-test",
            label,
            dropzone.or_saved(visit, "test", lambda name, raw: intake.test_table(visit, name, raw, {})),
            help=shown(uploader.FORMATS),
        )
    else:
        lacking = lacking_in_test(visit, settings, table)
        with st.container(horizontal=True, vertical_alignment="center"):
            if lacking:
                say(idle_test_note(visit, settings, table), "info")
            elif test_table(visit, settings, table) is None:
                say(
                    tr(
                        "{file} is set aside: all rows of the table are used for training, and none for testing.",
                        file=test.name,
                    )
                )
                button(tr("Test on it again"), lambda: visit.choices.reset("test_fraction"))
            else:
                say(shown(together(Text("Test rows come from {file}.", file=test.name), *test.rows.notes)))
            # The one column that a competition's test file lacks is the one to predict.
            if len(lacking) == 1 and lacking[0] != shown_target(settings, table):
                button(
                    tr("Predict {column} instead", column=literal(lacking[0])),
                    partial(visit.choices.change, target=lacking[0], formula=""),
                )
            button(tr("Remove the test file"), partial(_remove_test_file, visit))
    uploader.refusal(visit.files.refused.get("test"), test)


def _remove_test_file(visit: Visit) -> None:
    visit.files.uploads.pop("test", None)
    visit.files.refused.pop("test", None)
