"""Bring a table, see how it was read, and correct that."""

import streamlit as st

from linear_playground.ui.screens import cautions as cures
from linear_playground.ui.screens import guidance, sidebar
from linear_playground.ui.screens.data import preview as inspector
from linear_playground.ui.screens.data import upload_panel as intake
from linear_playground.ui.session.visit import current
from linear_playground.ui.widgets import controls as widgets

visit = current()
table, data, fault = guidance.open_data(visit)
with st.sidebar:
    sidebar.data_controls(visit, table, data)

st.title("Data", anchor=False)
intake.show(visit)
if table is None:
    widgets.say(guidance.NO_UPLOAD, "info")
else:
    if fault is not None:
        widgets.say(str(fault), "warning")
    if data is not None:
        guidance.onward(table, data)
        cures.cautions(visit, data)
    inspector.show(table, data)
