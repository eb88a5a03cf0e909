"""Bring a table, see how it was read, and correct that."""

import streamlit as st

from ui import cures, guidance, inspector, intake, sidebar, widgets
from ui.visit import current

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
