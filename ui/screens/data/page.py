"""Bring a table, see how it was read, and go on to a model."""

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.models import MODELS
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say

from .. import cautions, guidance, sidebar
from ..pages import go_to
from . import preview, upload_panel


def show() -> None:
    visit = current()
    table, data, fault = guidance.open_data(visit)
    with st.sidebar:
        sidebar.data_controls(sidebar.Context(visit, table, data))

    st.title("Data", anchor=False)
    upload_panel.show(visit, table)
    if table is None:
        say(guidance.NO_UPLOAD, "info")
        return
    if fault is not None:
        say(str(fault), "warning")
    if data is not None:
        _onward(table, data)
        cautions.show(visit, data)
    preview.show(table, data)


def _onward(table: Rows, data: Dataset) -> None:
    """To the models that suit the target."""
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = f"{len(data.y_train):,} training and {len(data.y_test):,} test rows. Change the target in the sidebar."
        say(rows, "good", data.remarks[0])
        tasks = {data.task, "regression"} if table.columns[data.target.name].can_be_measured else {data.task}
        for task in sorted(tasks, reverse=True):
            for place, page in enumerate(page for page in MODELS if page.task == task and page.suits(data)):
                if st.button(page.title, type="secondary" if place else "primary"):
                    go_to(page)
