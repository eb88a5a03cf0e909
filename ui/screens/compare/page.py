"""Classifiers, solvers or settings side by side, on the current data."""

import streamlit as st

from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import bound, control
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say

from .. import guidance, sidebar
from . import views


def show() -> None:
    visit = current()
    table, data, fault = guidance.open_data(visit)
    view, labels, change = visit.settings()["compare"], SETTINGS["compare"].options, visit.choices.change
    with st.sidebar:
        sidebar.data_controls(sidebar.Context(visit, table, data))
        st.header("Model", anchor=False)
        for name in ("degree", "l2") if view == "classifiers" else ("degree", "l2", "scale", "epochs"):
            control(name)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Compare", anchor=False, width="content")
        bound(
            st.segmented_control,
            "compare",
            view,
            lambda chosen: change(compare=chosen),
            "View",
            list(labels),
            default=view,
            format_func=labels.get,
            required=True,
            label_visibility="collapsed",
        )
    if data is None:
        guidance.way_out(visit, table, fault)
    elif view == "classifiers" and not data.class_names:
        say(
            f"Classifiers predict classes, but “{data.target.name}” holds measurements. Solvers and Sweep work on it.",
            "warning",
        )
        with st.container(horizontal=True):
            st.button("Race the solvers on this data", type="primary", on_click=lambda: change(compare="solvers"))
            st.button("Use example data with classes", on_click=lambda: change(data="unequal"))
    else:
        views.show()
