"""A table as it was understood: a preview, the assumptions, and each column's type, gaps and distribution."""

import numpy as np
import pandas as pd
import streamlit as st

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.data.columns import Column, is_number, numbers
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import count, figure
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.widgets.text import bullets, say

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60


def show(table: Rows, data: Dataset | None) -> None:
    frame = table.with_gaps()
    cut = len(frame) > PREVIEW_ROWS or frame.shape[1] > PREVIEW_COLUMNS
    preview = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    extent = f"{count(len(frame), 'row')} and {count(frame.shape[1], 'column')}."
    shown = f"Shown: the first {len(preview)} rows of {preview.shape[1]} columns."
    say(f"{extent} {shown}" if cut else extent, heading="Preview.")
    st.dataframe(preview, hide_index=True, height=min(250, 38 + 35 * len(preview)), placeholder="")
    if notes := [*table.notes, *(data.remarks[1:] if data else ())]:
        say("", heading="What was assumed")
        bullets(notes)
    if len(frame):
        say("Distributions are of at most 5,000 rows." if len(frame) > 5_000 else "", heading="Columns.")
        some = frame.iloc[spread_out(len(frame), 5_000)]
        summary = pd.DataFrame(
            [_summary(column, frame[name], some[name], data) for name, column in table.columns.items()]
        )
        st.dataframe(summary, hide_index=True, column_config={"distribution": st.column_config.BarChartColumn(y_min=0)})


def _summary(column: Column, values: "pd.Series", some: "pd.Series", data: Dataset | None) -> dict[str, object]:
    use = (
        ""
        if data is None
        else "target"
        if column.name == data.target.name
        else "feature"
        if column.name in data.features
        else "not used"
    )
    known = some.dropna()
    bars: Array
    if is_number(values) or column.role == "date":
        places = numbers(known if is_number(values) else known.astype("int64"))
        places = places[~np.isnan(places)]
        bars = (
            np.bincount(((places - places.min()) / (np.ptp(places) or 1) * 19.999).astype(int), minlength=20)
            if len(places)
            else np.zeros(1)
        )
        ends = (
            figure(float(end), 5) if is_number(values) else f"{end:%Y-%m-%d}" for end in (values.min(), values.max())
        )
        span = " to ".join(ends) if len(places) else ""
    else:
        commonest = known.value_counts()
        bars, span = (
            commonest.to_numpy()[:20],
            f"{column.distinct:,} different: " + ", ".join(str(label)[:30] for label in commonest.index[:4]),
        )
    return {
        "column": column.name,
        "type": column.role,
        "use": use,
        "gaps": column.gaps,
        "values": span,
        "distribution": bars.tolist(),
    }
