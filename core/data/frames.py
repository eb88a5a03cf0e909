"""Taking in a DataFrame that may not have come from `read_table`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype

from ..errors import DataError
from ..words import Text, listing
from .labels import key
from .marks import is_gap
from .times import from_iso

Rows = pd.DataFrame | Mapping[str, Any] | pd.Series


def as_frame(rows: Rows) -> pd.DataFrame:
    """With text for names, and numbers and dates in types of their own. A dict or a Series is one row."""
    if isinstance(rows, Mapping | pd.Series):
        single = not any(pd.api.types.is_list_like(value) for _, value in rows.items())
        rows = pd.DataFrame([dict(rows)] if single else dict(rows))
    if not isinstance(rows, pd.DataFrame):
        raise DataError(
            Text("A DataFrame is needed, such as read_table(path).frame, not a {name}.", name=type(rows).__name__)
        )
    frame = rows.rename(columns=str).infer_objects()
    if frame.columns.has_duplicates:
        raise DataError(
            Text("Two columns are named {names}. Rename one.", names=listing(frame.columns[frame.columns.duplicated()]))
        )
    for name in [name for name, kind in frame.dtypes.items() if kind.kind in "Om"]:
        frame[name] = _typed(frame[name])
    return frame


def _typed(column: "pd.Series") -> "pd.Series":
    kind = infer_dtype(column)
    if kind.startswith("timedelta"):
        return pd.to_timedelta(column).dt.total_seconds() / 86_400
    if kind in ("date", "datetime"):
        zoned = kind == "datetime" and all(date.tzinfo for date in column.dropna())
        return column if zoned else from_iso(column.astype("str"))
    if kind in ("decimal", "mixed-integer-float", "integer", "floating"):
        return column.astype("float64")
    if kind == "categorical":
        return column
    text = column.astype("str")
    # Numbers among marks for a gap, as pandas' own reader leaves them. Numbers alone are text on purpose.
    if pd.to_numeric(text.head(20), errors="coerce").notna().any():
        values = pd.to_numeric(text, errors="coerce")
        words = text[values.isna()].dropna().unique()
        if (len(words) or kind != "string") and all(is_gap(word.strip()) for word in words):
            return values
    return text.mask(text.str.isspace() | (text == ""))


def counterparts(names: Iterable[str], others: Iterable[str]) -> dict[str, str]:
    """For each name that another table has too, its spelling there."""
    exact = dict.fromkeys(others)
    near = {key(other): other for other in exact}
    return {name: name if name in exact else near[key(name)] for name in names if name in exact or key(name) in near}


def matched(frame: pd.DataFrame, names: Sequence[str], what: str) -> pd.DataFrame:
    """The named columns of another table, whatever their order or letter case there."""
    theirs = counterparts(names, frame.columns)
    if missing := [name for name in names if name not in theirs]:
        raise DataError(
            Text(
                "The {what} lack {missing}. Their columns are {columns}. Name the columns as in the training table.",
                what=what,
                missing=listing(missing),
                columns=listing(frame.columns, 8),
            )
        )
    return frame[[theirs[name] for name in names]].set_axis(list(names), axis=1)
