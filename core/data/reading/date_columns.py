"""A column of dates, and whether its day or its month comes first."""

import re

import numpy as np
import pandas as pd

from ...words import Text
from ..marks import is_gap
from ..times import from_iso
from .column import Column, Typed
from .conventions import ColumnReading
from .dates import DateParts, date_parts, shows_day_first, suggests_day_first

FORCED_DAY_FIRST: dict[str | None, bool] = {"date_day_first": True, "date_month_first": False}
AS_NUMBERS = "number"  # the unit of dates such as 20240131


def written_dates(column: Column) -> Typed | None:
    """None if the column is not one of dates."""
    cells, counts, like = column.distinct.cells, column.distinct.counts, column.like
    iso = pd.Series(cells, dtype="str").where(lambda s: s.str.match(r"\d{4}-\d\d-\d\d"))
    values = from_iso(iso)
    parts = {int(i): part for i in np.flatnonzero(values.isna()) if (part := date_parts(cells[i]))}
    open_order = [part for part in parts.values() if part.open_order]
    day_first = _known_order(column, open_order)
    guessed = day_first is None and any(part.first != part.second for part in open_order)
    if day_first is None:
        dotted = any(re.match(r"\d+\.", cells[i]) for i in parts)
        day_first = dotted or column.habits.continental or suggests_day_first(open_order)
    if parts:
        iso.update(pd.Series({i: part.iso(day_first) for i, part in parts.items()}))
        values = from_iso(iso)
    as_numbers = values.isna().all() and bool(column.wanted or (like and _are_dates_as_numbers(cells, like)))
    if as_numbers:
        values = _from_numbers(cells)
    strays = column.strays(values.notna().tolist())
    rows = counts[values.notna().to_numpy()].sum()
    if not (rows or like) or (column.is_guessed and counts[strays].sum() > max(rows > 2, rows / 20)):
        return None
    order = Text("day/month") if day_first else Text("month/day")
    if guessed:
        column.note(Text("ambiguous dates were read as {order}. Set the type to change it.", order=order))
    else:
        column.note(Text("read as dates, in the order {order}.", order=order) if open_order else Text("read as dates."))
    reading = ColumnReading(
        "date",
        day_first=day_first if open_order or column.wanted in FORCED_DAY_FIRST else None,
        unit=AS_NUMBERS if as_numbers else "",
        gaps=column.read_as_gaps("date", strays),
    )
    return values.iloc[column.distinct.codes].reset_index(drop=True), reading


def _are_dates_as_numbers(cells: list[str], like: ColumnReading) -> bool:
    """Where training had dates: a spreadsheet's day counts from 1954 to 2064, or the form 20240131."""
    filled = [cell for cell in cells if not is_gap(cell)]
    plausible = sum(bool(re.fullmatch(r"[2-5]\d{4}(\.\d+)?|(19|20)\d{6}", cell)) for cell in filled)
    return like.unit == AS_NUMBERS or plausible == len(filled) > 0


def _known_order(column: Column, dates: list[DateParts]) -> bool | None:
    """Whether the day comes first, if the user, the column, the training table or the rest of the file tells."""
    if column.wanted in FORCED_DAY_FIRST:
        return FORCED_DAY_FIRST[column.wanted]
    shown, taught = shows_day_first(dates), column.like.day_first if column.like else None
    if taught is None:
        return column.habits.day_first if shown is None else shown
    if shown is None:
        return column.habits.day_first if column.habits.other_order else taught
    # One slip among many dates does not turn the others around.
    contrary = sum(shows_day_first([date]) == (not taught) for date in dates)
    return shown if contrary >= len(dates) / 10 else taught


def _from_numbers(cells: list[str]) -> "pd.Series[pd.Timestamp]":
    """Numbers that the user says are dates: 2024, 20240131, Unix seconds or a spreadsheet's day count."""
    text = pd.Series(cells, dtype="str")
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    if numbers.dropna().between(1000, 2999).all() or numbers.dropna().between(1e7, 3e7).all():
        return from_iso(text)
    seconds = numbers.where(numbers > 1e6, (numbers - 25_569) * 86_400)  # day 25,569 is 1 January 1970
    return pd.to_datetime(seconds.where(seconds.abs() < 9e9).round(), unit="s").dt.as_unit("us")
