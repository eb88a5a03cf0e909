"""A column of durations or times of day, as numbers."""

import numpy as np
import pandas as pd

from ...words import Text
from .cells import Time, read_time
from .column import Column, Typed
from .conventions import ColumnReading, usual_size
from .decimal_marks import times_apart
from .number_columns import are_slips

UNITS = {"h:mm:ss": Text("seconds"), "m:ss": Text("seconds"), "h:mm": Text("minutes")}


def written_times(column: Column) -> Typed | None:
    """None if the column is not one of times."""
    distinct, like = column.distinct, column.like
    read = [read_time(cell) for cell in distinct.cells]
    times, strays = [time for time in read if time], column.strays(read)
    rows = distinct.counts[[time is not None for time in read]].sum()
    words = [distinct.cells[i] for i in strays]
    if not times or (column.is_guessed and not are_slips(words, distinct.counts[strays].sum(), len(times), rows)):
        return None
    form = like.unit if like and like.unit in UNITS else _form(times)
    scales = _scales(times, form, like.size if like else 0.0)
    values = np.array([time.value * scales[time.fields] if time else np.nan for time in read])[distinct.codes]
    column.note(Text("times of the form {form} were read as {units}.", form=form, units=UNITS[form]))
    gaps = column.read_as_gaps("time", strays)
    return pd.Series(values), ColumnReading("number", unit=form, size=usual_size(values), gaps=gaps)


def _form(times: list[Time]) -> str:
    if any(time.fields == 3 for time in times):
        return "h:mm:ss"
    return "h:mm" if all(time.clock for time in times) else "m:ss"


def _scales(times: list[Time], form: str, size: float) -> dict[int, float]:
    """What to multiply a time by, for each number of fields. A spreadsheet saves 4:39 again as 4:39:00."""
    if form == "h:mm":
        return {2: 1, 3: 1 / 60}
    own, other, factor = (3, 2, 60.0) if form == "h:mm:ss" else (2, 3, 1 / 60)
    if not size:
        return {own: 1, other: factor if all(time.clock for time in times) else 1}
    written = usual_size(np.array([time.value for time in times if time.fields == other]))
    return {own: 1, other: min(1, factor, key=lambda scale: times_apart(written * scale, size))}
