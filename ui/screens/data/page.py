"""Bring a table, choose what to predict, look at each column against it, and go on to a model."""

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.data.formulas.mistakes import FormulaError
from linear_playground.ui.language import shown, tr
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say

from .. import cautions, guidance, sidebar
from ..terms import mistakes
from . import columns, doors, preview, upload_panel


def show() -> None:
    visit = current()
    table, data, fault = guidance.open_data(visit)
    context = sidebar.Context(visit, table, data)
    with st.sidebar:
        sidebar.data_controls(context)

    st.title(tr("Data"), anchor=False)
    with st.container():
        upload_panel.show(visit, table)
    if table is None:
        say(shown(guidance.NO_UPLOAD), "info")
        return
    with st.container():
        doors.show(context)
        if data is not None:
            cautions.show(visit, data)
        elif fault is not None:
            _explain(fault)
    preview.show(table, data)
    if len(table.frame):
        columns.show(visit, table, data)


def _explain(fault: DataError) -> None:
    if isinstance(fault, FormulaError):
        mistakes.show_fault(current(), fault)
    else:
        say(shown(fault), "warning")
