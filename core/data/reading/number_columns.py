"""A column of numbers: its decimal mark, its unit, and the words that stray among them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...words import Text, joined, quoted
from ..marks import GAPS_IN_TEXT
from .cells import POWERS, Decimal, Number, decimal_votes, read_number
from .column import Column, Typed
from .conventions import ColumnReading, usual_size
from .decimal_marks import DECIMAL_COMMA, ambiguity, choose_decimal
from .units import LABEL_WORD, in_other_units, percent_scale, unit_key, with_multipliers

FORCED_DECIMAL: dict[str | None, Decimal] = {"decimal_point": ".", "decimal_comma": ","}
_ZERO_LED = re.compile(r"0\d+", re.ASCII)
_MEASURED = re.compile(r"\d[.,]\d|^-\d|^00+$")  # as no code is written


def converted_numbers(column: Column) -> Typed | None:
    """A column that the parser converted, which says nothing of how. None if its text must be looked at."""
    values, habits, written = column.cells, column.habits, "".join(column.first_cells)
    decimal = habits.parsed_decimal
    if column.typed_numbers or (column.is_guessed and _may_be_codes(column)):
        return None
    if column.like and values.dtype.kind == "f" and not habits.stored:
        as_taught = column.like.decimal == decimal and not habits.other_dialect
        plainly = column.like.decimal in (None, decimal) and decimal_votes(_first_numbers(column))[decimal]
        if not as_taught and not plainly:
            return None
    if "," in written:
        column.note(DECIMAL_COMMA)
    elif habits.continental and not habits.decimal and "." in written and not column.like:
        column.note(ambiguity(written="1.234", taken="1.234", other="1234"))
    mark = decimal if decimal in written and not habits.stored else None
    return _finite(column, values), ColumnReading("number", mark, size=usual_size(values.to_numpy()))


def _first_numbers(column: Column) -> list[Number]:
    return [number for number in map(read_number, set(column.first_cells)) if number]


def _may_be_codes(column: Column) -> bool:
    """The first cells have leading zeros; or they have one length, and some later number is shorter."""
    if any(map(_MEASURED.search, column.first_cells)):
        return False
    cells = [cell for cell in set(column.first_cells) if cell.isdigit()]
    if any(cell[0] == "0" and cell != "0" for cell in cells):
        return True
    lengths = set(map(len, cells))
    return len(lengths) == 1 and min(lengths) > 2 and column.cells.min() < 10 ** (min(lengths) - 1)


def are_codes(cells: Sequence[str]) -> bool:
    """Leading zeros mark a code, such as a postcode. Beside 007.5, -05 or 000 they only pad a measurement."""
    return any(map(_ZERO_LED.fullmatch, cells)) and not any(map(_MEASURED.search, cells))


def _finite(column: Column, values: "pd.Series[Any]") -> "pd.Series[Any]":
    if values.dtype.kind == "f" and (infinite := np.isinf(values.to_numpy())).any():
        column.note(Text("infinite values were read as gaps."), f"{infinite.sum():,}")
        return values.mask(infinite)
    return values


def written_numbers(column: Column) -> Typed | None:
    """None if the column is not one of numbers."""
    cells = column.distinct.cells
    read = with_multipliers(column, [read_number(cell) for cell in cells])
    other_units = in_other_units(column, read, column.like.unit) if column.like else {}
    read = [None if i in other_units else number for i, number in enumerate(read)]
    numbers, strays = [number for number in read if number], column.strays(read)
    if not numbers and not column.like and set(cells) - GAPS_IN_TEXT:
        return None
    units = sorted({number.unit for number in numbers} - {""})
    if column.is_guessed and numbers and not _are_measurements(column, read, strays, units):
        return None
    if units:
        column.note(Text("read as numbers, without the symbol or unit."), joined(units))
    if multipliers := sorted({number.times for number in numbers} - {""}):
        column.note(
            Text("short forms were written out."), joined(f"{name} = {10 ** POWERS[name]:,}" for name in multipliers)
        )
    if bounds := [cell for cell, number in zip(cells, read, strict=True) if number and number.bound]:
        column.note(Text("a value given as a bound was read as that bound."), joined(map(quoted, bounds), 2))
    stored = [column.is_stored(cell) for cell in cells]
    written = [number for number, is_stored in zip(read, stored, strict=True) if number and not is_stored]
    stored_size = usual_size(np.array([float(cells[i]) for i in np.flatnonzero(stored)]))
    decimal = FORCED_DECIMAL.get(column.wanted) or choose_decimal(column, written, stored_size)
    marks: list[Decimal] = ["." if is_stored else decimal for is_stored in stored]
    values: Array = np.array(
        [number.amount(mark) if number else np.nan for number, mark in zip(read, marks, strict=True)]
    )
    if column.like and units == ["%"]:
        values = values * np.where(
            [cell.endswith("%") for cell in cells], percent_scale(column, column.like, values), 1
        )
    if not any(decimal in cell or "e" in cell.lower() for cell in cells) and (abs(values) < 2**53).all():
        values = values.astype(np.int64) if (values % 1 == 0).all() else values
    if any(number.grouped and abs(number.value(decimal)) >= 1000 for number in written):
        column.note(Text("thousands separators were removed."))
    reading = ColumnReading("number", unit="".join(units[:1]), size=usual_size(values[column.distinct.codes]))
    if column.wanted in FORCED_DECIMAL or any(number.by_point != number.by_comma for number in written):
        reading = replace(reading, decimal=decimal)
    gaps = column.read_as_gaps("number", strays, other_units)
    return _finite(column, pd.Series(values[column.distinct.codes])), replace(reading, gaps=gaps)


def _are_measurements(column: Column, read: list[Number | None], strays: list[int], units: list[str]) -> bool:
    cells, counts = column.distinct.cells, column.distinct.counts
    exact = [i for i, number in enumerate(read) if number and not number.bound]
    bounds = [i for i, number in enumerate(read) if number and number.bound]
    whole = all(number.value(".") % 1 == 0 for number in read if number)
    if not exact:  # bands, such as <=50K and >50K
        return False
    if whole and _is_scale(len(exact), counts[exact].sum()):  # 0, 1, 2, >2
        strays, bounds = strays + bounds, []
    numbers = exact + bounds
    if not are_slips([cells[i] for i in strays], counts[strays].sum(), len(numbers), counts[numbers].sum()):
        return False
    if all(re.fullmatch(r"[^\W\d]\d", cells[i]) for i in exact):  # β1 and β2 are no prices
        return False
    if any(map(LABEL_WORD.search, units)):
        return False
    if are_codes(cells):
        column.note(Text("kept as text, because leading zeros mark a code. Set the type to change it."))
        return False
    if len(set(map(unit_key, units))) > 1:
        column.note(Text("kept as text, because the numbers have different units."), joined(units))
        return False
    return True


def _is_scale(numbers: int, rows: int) -> bool:
    return numbers <= 10 and rows > 2 * numbers


def are_slips(words: list[str], word_rows: int, numbers: int, number_rows: int) -> bool:
    """Whether the words among numbers stand for missing values, rather than making the column categories."""
    if word_rows <= 1 < number_rows or not words:
        return True
    if _is_scale(numbers, number_rows):  # 0, 1, 2, 3+
        return word_rows <= number_rows / 100 or (
            word_rows <= number_rows / 10 and not any(re.search(r"\d", word) for word in words)
        )
    few_words = len(words) <= max(2, min(20, numbers / 10)) or word_rows <= number_rows / 100
    return few_words and (word_rows < number_rows or numbers > 10)
