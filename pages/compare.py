"""Classifiers, solvers or settings side by side, on the current data."""

import streamlit as st

from linear_playground.ui.screens import compare, guidance, sidebar
from linear_playground.ui.session.visit import current
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets import controls as widgets

visit = current()
table, data, fault = guidance.open_data(visit)
view, views = visit.settings()["compare"], SETTINGS["compare"].options
with st.sidebar:
    sidebar.data_controls(visit, table, data)
    st.header("Model", anchor=False)
    for name in ("degree", "l2", *("scale", "epochs") * (view != "classifiers")):
        widgets.control(name)

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare", anchor=False, width="content")
    widgets.bound(
        st.segmented_control,
        "compare",
        view,
        lambda chosen: visit.change(compare=chosen),
        "View",
        list(views),
        default=view,
        format_func=views.get,
        required=True,
        label_visibility="collapsed",
    )
if data is None:
    guidance.way_out(visit, table, fault)
elif view == "classifiers" and not data.class_names:
    widgets.say(
        f"Classifiers predict classes, but “{data.target.name}” holds measurements. Solvers and Sweep work on it.",
        "warning",
    )
    with st.container(horizontal=True):
        st.button("Race the solvers on this data", type="primary", on_click=lambda: visit.change(compare="solvers"))
        st.button("Use example data with classes", on_click=lambda: visit.change(data="unequal"))
else:
    compare.show()
