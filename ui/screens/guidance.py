"""When the data does not give a model: why, and one click to something that does."""

from contextlib import suppress

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.data.sources import GENERATORS, Rows
from linear_playground.ui.fitting import datasets
from linear_playground.ui.models.views import VIEWS
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import controls as widgets
from linear_playground.ui.widgets import uploader as dropzone

from .shell import page_file

NO_UPLOAD = (
    "No file has been uploaded yet. If you followed a link: uploaded data is not in it, so "
    "ask for the file or the saved experiment. If it was here a moment ago, the server has restarted: upload it again."
)


def open_table(visit: Visit) -> Rows | None:
    """The chosen table, with the settings made to fit it."""
    table = datasets.rows(visit, visit.settings())
    notes = []
    if table is not None and visit.settings()["data"] != "drawn":
        with suppress(DataError):  # no target can be guessed, which preparing the data will say
            notes = datasets.drop_strangers(visit, table)
    visit.notes += notes
    widgets.warnings(notes)
    return table


def open_data(visit: Visit) -> tuple[Rows | None, Dataset | None, DataError | None]:
    """For the pages that serve both tasks: the table, and its data set or why there is none."""
    table = open_table(visit)
    try:
        return table, None if table is None else datasets.natural(visit, table), None
    except DataError as error:
        return table, None, error


def way_out(visit: Visit, table: Rows | None, fault: DataError | None) -> None:
    example = "line" if visit.page == "linear" else "stretched"
    if table is None:
        widgets.say(NO_UPLOAD, "info")
        dropzone.uploader(visit, "data", "Your table")
    else:
        widgets.say(str(fault), "warning")
    with st.container(horizontal=True):
        if table is not None and isinstance(fault, datasets.Unsuitable):
            other, title = (
                ("logistic", "logistic regression") if visit.page == "linear" else ("linear", "linear regression")
            )
            if st.button(f"Use {title} on this data", type="primary"):
                st.switch_page(page_file(other))
            if visit.settings()["data"] not in GENERATORS:
                _offer_targets(visit, table)
        elif table is not None and visit.common.keys() & set(datasets.PREPARING):
            st.button(
                "Reset the target, features and split", type="primary", on_click=visit.reset, args=datasets.PREPARING
            )
        st.button("Use example data that suits this page", on_click=lambda: visit.change(data=example))


def _offer_targets(visit: Visit, table: Rows) -> None:
    useful = [column for column in table.columns.values() if column.role in ("number", "category")]
    if visit.page == "linear":
        suited = sorted((c for c in reversed(useful) if c.can_be_measured), key=lambda column: column.can_be_classes)
    else:
        suited = sorted(
            (c for c in reversed(useful) if c.can_be_classes and c.distinct > 1),
            key=lambda column: column.can_be_measured,
        )
    for column in suited[:2]:
        st.button(
            f"Predict {widgets.literal(column.name)} instead", on_click=visit.change, kwargs={"target": column.name}
        )


def onward(table: Rows, data: Dataset) -> None:
    """From the Data page to the models that suit the target."""
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.say(
            f"{len(data.y_train):,} training and {len(data.y_test):,} test rows. Change the target in the sidebar.",
            "good",
            data.remarks[0],
        )
        measured = table.columns[data.target.name].can_be_measured or not data.class_names
        for page in ["linear"] * measured + ["logistic", "gaussian", "lda"] * bool(data.class_names):
            if st.button(VIEWS[page].title, type="primary" if page in ("linear", "logistic") else "secondary"):
                st.switch_page(page_file(page))
