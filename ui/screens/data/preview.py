"""A table as it was understood: its first rows, and all that was assumed."""

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import count
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.widgets.text import bullets, say

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60


def show(table: Rows, data: Dataset | None) -> None:
    frame = table.with_gaps()
    notes = [*table.notes, *(data.remarks[1:] if data else ())]
    extent = f"{count(len(frame), 'row')} and {count(frame.shape[1], 'column')}"
    assumed = f", and what was assumed ({count(len(notes), 'note')})" if notes else ""
    with st.expander(f"Preview of {extent}{assumed}"):
        if notes:
            bullets(notes)
        preview = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        if preview.shape != frame.shape:
            say(f"Shown: the first {len(preview)} rows of {preview.shape[1]} columns.", "quiet")
        st.dataframe(preview, hide_index=True, height=min(250, 38 + 35 * len(preview)), placeholder="")
