"""A table as it was understood: its first rows, and all that was assumed."""

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.language import tr
from linear_playground.ui.widgets.text import bullets, say

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60


def show(table: Rows, data: Dataset | None) -> None:
    frame = table.with_gaps()
    notes = [*table.notes, *(data.remarks[1:] if data else ())]
    label = tr("Preview of {rows:#row} and {columns:#column}", rows=len(frame), columns=frame.shape[1])
    if notes:
        label = tr("{preview}, and what was assumed ({n:#note})", preview=label, n=len(notes))
    with st.expander(label):
        if notes:
            bullets(notes)
        preview = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        # The grid would show a whole column of dates in one time zone.
        preview = preview.astype({name: "str" for name, column in preview.items() if column.dtype == object})
        if preview.shape != frame.shape:
            rows, columns = preview.shape
            say(tr("Shown: the first {rows:#row} of {columns:#column}.", rows=rows, columns=columns), "quiet")
        st.dataframe(preview, hide_index=True, height=min(250, 38 + 35 * len(preview)), placeholder="")
