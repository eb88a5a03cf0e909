"""Which type a column has: the one asked for, the training table's, or the one that its cells suggest."""

from collections.abc import Callable

from ...errors import DataError
from ...words import Text, listing, quoted
from ..marks import is_gap
from .cells import read_number, read_time
from .column import Column, Typed
from .conventions import ColumnReading
from .date_columns import written_dates
from .dates import date_parts
from .number_columns import converted_numbers, written_numbers
from .text_columns import written_text
from .time_columns import UNITS, written_times

PROBED_CELLS = 50


def typed(column: Column) -> Typed:
    wanted = column.like.type if column.like else column.wanted
    if wanted == "text":
        return written_text(column)
    dates = wanted is not None and wanted.startswith("date")
    if column.cells.dtype.kind == "M" and (dates or not wanted):
        return column.cells, ColumnReading("date")
    if column.cells.dtype.kind in "if" and wanted in (None, "number") and (found := converted_numbers(column)):
        return found
    probe = _probe(column)

    def share(read: Callable[[str], object]) -> float:
        return sum(bool(read(cell)) for cell in probe) / len(probe) if probe else 0.0

    found = None
    if dates:
        found = written_dates(column)
    elif column.like:
        are_times = column.like.unit in UNITS or (not column.like.unit and share(read_time) > 1 / 2)
        found = (written_times(column) if are_times else None) or written_numbers(column)
    elif share(read_time) > 1 / 2:
        found = written_times(column)
    elif wanted or not probe or share(read_number) >= 1 / 4:
        found = written_numbers(column)
    elif share(date_parts) > 1 / 2:
        found = written_dates(column)
    if found is None and wanted:
        name, examples = quoted(column.name), listing(sorted(probe)[:3]) or Text("gaps")
        if dates:
            raise DataError(
                Text("Column {name} holds {examples}, not dates. Read it as text.", name=name, examples=examples)
            )
        raise DataError(
            Text("Column {name} holds {examples}, not numbers. Read it as text.", name=name, examples=examples)
        )
    return found or written_text(column)


def _probe(column: Column) -> set[str]:
    """A few cells from each end, which tell cheaply whether a full attempt could succeed."""
    filled = column.text.array
    if filled[:PROBED_CELLS].isna().any():
        filled = filled.dropna()
    ends = [*filled[:PROBED_CELLS].to_numpy(), *filled[-PROBED_CELLS:].to_numpy()]
    return {cell.strip() for cell in ends if isinstance(cell, str) and not is_gap(cell.strip())}
