"""A date tells two things: its instant, for order and differences, and its clock as written, for its parts.

A column of dates is datetime64, with a zone where it has one. pandas allows a column only one zone, so where the
offsets differ, as across a change to summer time, it holds Timestamps that each have their own.
"""
# mypy: no-warn-return-any

from datetime import timezone, tzinfo

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

_TIME, _OFFSET = r"\d[T ]\d[\d:.]*", r" ?(?:Z|[+-]\d[\d:]*)\s*$"  # with no time before it, -31 is a day


def is_date(column: "pd.Series") -> bool:
    return column.dtype.kind == "M" or (column.dtype == object and infer_dtype(column) == "datetime")


def from_iso(cells: "pd.Series[str]") -> "pd.Series":
    """NaT for what is no date. Among times with an offset, one without is in UTC."""
    utc = _parsed(cells)
    zoned = utc.notna() & cells.str.contains(_TIME + _OFFSET)
    if not zoned.any():
        return utc.dt.tz_localize(None)
    offsets = _parsed(cells.str.replace(f"({_TIME}){_OFFSET}", r"\1", regex=True)) - utc
    zones = {offset: timezone(offset) for offset in offsets.dropna().unique()}
    if len(zones) == 1:
        return utc.dt.tz_convert(*zones.values())
    dates = np.full(len(cells), pd.NaT, dtype=object)
    for offset, zone in zones.items():
        dates[offsets == offset] = utc[offsets == offset].dt.tz_convert(zone).to_numpy(object)
    return pd.Series(dates, cells.index, dtype=object)


def _parsed(cells: "pd.Series[str]") -> "pd.Series[pd.Timestamp]":
    return pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True, cache=False).dt.as_unit("us")


def placed(dates: "pd.Series", zone: tzinfo | None) -> "pd.Series":
    """Dates that have no zone are put in this one, if there is one. An hour that comes twice is the second."""
    if dates.dtype == object or dates.dt.tz is not None or zone is None:
        return dates
    return dates.dt.tz_localize(zone, ambiguous=np.zeros(len(dates), dtype=bool), nonexistent="shift_forward")


def zone_of(dates: "pd.Series") -> tzinfo | None:
    """The column's zone, or that of its latest date."""
    if dates.dtype == object:
        return dates.iloc[instants(dates).argmax()].tzinfo if dates.notna().any() else None
    return dates.dt.tz


def instants(dates: "pd.Series") -> "pd.Series[pd.Timestamp]":
    """In UTC, which is also the zone of dates that have none."""
    return pd.to_datetime(dates, utc=True, cache=False)


def clocks(dates: "pd.Series") -> "pd.Series[pd.Timestamp]":
    """As they were written, with no zone."""
    if dates.dtype != object:
        return dates.dt.tz_localize(None)
    offsets = pd.to_timedelta([None if date is pd.NaT else date.utcoffset() for date in dates.fillna(pd.NaT)])
    return instants(dates).dt.tz_localize(None) + offsets.to_numpy()
