"""Models, solvers or settings side by side, on the current data."""

import streamlit as st

from linear_playground.core import DataError
from linear_playground.ui import stage
from linear_playground.ui.fitting import datasets
from linear_playground.ui.language import all_shown, tr
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import bound
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say

from .. import guidance, sidebar
from . import models, solvers

VIEWS = {"classifiers": models.show, "solvers": solvers.show_race, "sweep": solvers.show_sweep}


def show() -> None:
    visit = current()
    table, data, fault = guidance.open_data(visit)
    view, labels = visit.settings()["compare"], SETTINGS["compare"].options
    if view != "classifiers":
        names = ["degree", "l1", "l2", "scale", "epochs"]
    else:
        names = ["degree", "l1", "l2", "folds"] if data and data.class_names else ["degree", "folds"]
    with st.sidebar:
        context = sidebar.Context(visit, table, data)
        sidebar.data_controls(context)
        st.header(tr("Model"), anchor=False)
        for name in names:
            sidebar.field(context, name)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(tr("Compare"), anchor=False, width="content")
        bound(
            st.segmented_control,
            "compare",
            view,
            lambda chosen: visit.choices.change(compare=chosen),
            tr("View"),
            list(labels),
            default=view,
            format_func=all_shown(dict(labels)).get,
            required=True,
            label_visibility="collapsed",
        )
    if data is None:
        guidance.way_out(visit, table, fault)
    else:
        _view()


@st.fragment
def _view() -> None:
    visit, message = current(), stage.inbox("contest")
    table = datasets.rows(visit, visit.settings())
    assert table is not None
    try:
        VIEWS[visit.settings()["compare"]](visit, datasets.natural(visit, table), message)
    except DataError as error:
        visit.cache.keep_only([])
        say(error, "warning")
