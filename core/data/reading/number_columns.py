"""A column of numbers: its decimal mark, its unit, and the words that stray among them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from math import inf, log
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...words import joined, quoted
from ..marks import GAPS_IN_TEXT
from .cells import CURRENCY, PLAIN_NUMBER, POWERS, Decimal, Number, decimal_votes, read_number
from .column import Column, Typed
from .conventions import ColumnReading, usual_size

FORCED_DECIMAL: dict[str | None, Decimal] = {"decimal_point": ".", "decimal_comma": ","}
DECIMAL_COMMA = "read with a decimal comma."
AMBIGUOUS = "ambiguous. A value like {written} was read as {taken}, but could mean {other}. Set the type to change it."
SAME_UNITS = {"eur": "€", "usd": "$", "us$": "$", "gbp": "£", "inr": "₹"}
SAME_UNITS |= dict.fromkeys(("cny", "rmb", "jpy", "元", "円"), "¥")
_ZERO_LED = re.compile(r"0\d+", re.ASCII)


def converted_numbers(column: Column) -> Typed | None:
    """A column that the parser converted, which says nothing of how. None if its text must be looked at."""
    values, habits, written = column.cells, column.habits, "".join(column.first_cells)
    decimal = habits.parsed_decimal
    if column.is_guessed and _may_be_codes(column):
        return None
    if column.like and values.dtype.kind == "f" and not habits.stored:
        as_taught = column.like.decimal == decimal and not habits.other_dialect
        plainly = column.like.decimal in (None, decimal) and decimal_votes(_first_numbers(column))[decimal]
        if not as_taught and not plainly:
            return None
    if "," in written:
        column.note(DECIMAL_COMMA)
    elif habits.continental and not habits.decimal and "." in written and not column.like:
        column.note(AMBIGUOUS.format(written="1.234", taken="1.234", other="1234"))
    mark = decimal if decimal in written and not habits.stored else None
    return _finite(column, values), ColumnReading("number", mark, size=usual_size(values.to_numpy()))


def _first_numbers(column: Column) -> list[Number]:
    return [number for number in map(read_number, set(column.first_cells)) if number]


def _may_be_codes(column: Column) -> bool:
    """The first cells have leading zeros; or they have one length, and some later number is shorter."""
    cells = [cell for cell in set(column.first_cells) if cell.isdigit()]
    if any(cell[0] == "0" and cell != "0" for cell in cells):
        return True
    lengths = set(map(len, cells))
    return len(lengths) == 1 and min(lengths) > 2 and column.cells.min() < 10 ** (min(lengths) - 1)


def are_codes(cells: Sequence[str]) -> bool:
    """Leading zeros mark a code, such as a postcode. Beside 007.5, -05 or 000 they only pad a measurement."""
    return any(map(_ZERO_LED.fullmatch, cells)) and not any(re.search(r"\d[.,]\d|^-\d|^00+$", cell) for cell in cells)


def _finite(column: Column, values: "pd.Series[Any]") -> "pd.Series[Any]":
    if values.dtype.kind == "f" and (infinite := np.isinf(values.to_numpy())).any():
        column.note("infinite values were read as gaps.", f"{infinite.sum():,}")
        return values.mask(infinite)
    return values


def written_numbers(column: Column) -> Typed | None:
    """None if the column is not one of numbers."""
    cells = column.distinct.cells
    read = _with_multipliers(column, [read_number(cell) for cell in cells])
    other_units = _other_units(column, read, column.like.unit) if column.like else {}
    read = [None if i in other_units else number for i, number in enumerate(read)]
    numbers, strays = [number for number in read if number], column.strays(read)
    if not numbers and not column.like and set(cells) - GAPS_IN_TEXT:
        return None
    units = sorted({number.unit for number in numbers} - {""})
    if column.is_guessed and numbers and not _are_measurements(column, read, strays, units):
        return None
    if units:
        column.note("read as numbers, without the symbol or unit.", joined(units))
    if multipliers := sorted({number.times for number in numbers} - {""}):
        column.note("short forms were written out.", joined(f"{name} = {10 ** POWERS[name]:,}" for name in multipliers))
    if bounds := [cell for cell, number in zip(cells, read, strict=True) if number and number.bound]:
        column.note("a value given as a bound was read as that bound.", joined(map(quoted, bounds), 2))
    decimal = FORCED_DECIMAL.get(column.wanted) or _decimal(column, numbers)
    marks = ["." if column.habits.stored and PLAIN_NUMBER["."].fullmatch(cell) else decimal for cell in cells]
    values: Array = np.array([_value(number, mark) for number, mark in zip(read, marks, strict=True)])
    if not any(decimal in cell or "e" in cell.lower() for cell in cells) and (abs(values) < 2**53).all():
        values = values.astype(np.int64) if (values % 1 == 0).all() else values
    if any(number.grouped and abs(number.value(decimal)) >= 1000 for number in numbers):
        column.note("thousands separators were removed.")
    reading = ColumnReading("number", unit="".join(units[:1]), size=usual_size(values[column.distinct.codes]))
    if column.wanted in FORCED_DECIMAL or any(number.by_point != number.by_comma for number in numbers):
        reading = replace(reading, decimal=decimal)
    gaps = column.read_as_gaps("number", strays, other_units)
    return _finite(column, pd.Series(values[column.distinct.codes])), replace(reading, gaps=gaps)


def _value(number: Number | None, decimal: Decimal) -> float:
    if number is None:
        return np.nan
    value = number.value(decimal)
    # Rounded, since 1.1 × 1000 is not 1100 in floating point.
    return float(f"{value * 10 ** POWERS[number.times]:.15g}") if number.times else value


def _with_multipliers(column: Column, read: list[Number | None]) -> list[Number | None]:
    """Alone, the K of 300 K is a unit and the B of 12B is part of a label. Beside others, or a price, they multiply."""
    letters = {number.times for number in read if number} - {""}
    if len(letters) != 1 or not (letter := letters.pop()).isascii():
        return read
    if column.like and column.like.unit != letter:
        return read

    def settled(cell: str, number: Number | None) -> Number | None:
        if not number or not number.times or number.unit:
            return number
        if column.like or (cell.endswith(f" {letter}") and letter != "k"):
            return number._replace(unit=letter, times="")
        return None if letter == "B" and cell[:-1].isdigit() else number

    return [settled(cell, number) for cell, number in zip(column.distinct.cells, read, strict=True)]


def _unit_key(unit: str) -> str:
    name = unicodedata.normalize("NFKC", unit).casefold()
    return SAME_UNITS.get(name, name.removesuffix("s") or name)


def _is_misdecoded(unit: str) -> bool:
    """What £, €, ² or ° may be in the wrong encoding: a glyph that is no currency, and no Chinese unit."""
    return not unit.isascii() and not re.fullmatch(rf"{CURRENCY}|[°℃℉²³㎡‰µμ\u4e00-\u9fff -~]+", unit)


def _other_units(column: Column, read: list[Number | None], unit: str) -> dict[int, str]:
    """Why each cell whose unit is not the training table's cannot be used."""
    units = {number.unit for number in read if number} - {""}
    if not unit and len(set(map(_unit_key, units))) < 2:
        return {}
    others = {u for u in units if _unit_key(u) != _unit_key(unit) and not (_is_misdecoded(u) or _is_misdecoded(unit))}
    sentence = "{cell} in {name} is not in {unit}, as the training table is."
    if not unit:
        sentence = "{cell} in {name} has one of several units, and the training table has none."
    return {
        i: sentence.format(cell=quoted(column.distinct.cells[i]), name=quoted(column.name), unit=unit)
        for i, number in enumerate(read)
        if number and number.unit in others
    }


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
    if are_codes(cells):
        column.note("kept as text, because leading zeros mark a code. Set the type to change it.")
        return False
    if len(set(map(_unit_key, units))) > 1:
        column.note("kept as text, because the numbers have different units.", joined(units))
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


def _decimal(column: Column, numbers: list[Number]) -> Decimal:
    votes, habits = decimal_votes(numbers), column.habits
    ambiguous = [number for number in numbers if number.is_ambiguous]
    decimal: Decimal = "," if votes[","] > votes["."] else "."
    if ambiguous and column.like and (taught := _taught_decimal(column, column.like, ambiguous, votes)):
        decimal = taught
    elif ambiguous and votes[","] == votes["."]:
        has_comma = abs(ambiguous[0].value(".")) > abs(ambiguous[0].value(","))
        decimal = habits.decimal or ("," if has_comma and habits.continental else ".")
        if not habits.decimal and has_comma:
            taken, other = ("1.234", "1234") if decimal == "," else ("1234", "1.234")
            column.note(AMBIGUOUS.format(written="1,234", taken=taken, other=other))
            return decimal
    if votes[","] or (ambiguous and decimal == ","):
        column.note(DECIMAL_COMMA)
    return decimal


def _taught_decimal(
    column: Column, like: ColumnReading, ambiguous: list[Number], votes: dict[Decimal, int]
) -> Decimal | None:
    """The training table's mark, unless this file plainly has the other. One slip among many is not plain."""
    shown = [mark for mark, count in votes.items() if count]
    if len(shown) == 1 and votes[shown[0]] >= len(ambiguous) / 10:
        return shown[0]
    if column.habits.other_decimal and not shown:
        return column.habits.decimal
    if like.decimal and not column.habits.other_dialect:
        return like.decimal
    if not like.size:
        return like.decimal
    marks: list[Decimal] = [".", ","]
    sizes = {mark: usual_size(np.array([_value(number, mark) for number in ambiguous])) for mark in marks}
    column.note("values like 1.234 and 1,234 were read so that they are of the training table's size.")
    return min(marks, key=lambda mark: times_apart(sizes[mark], like.size))


def times_apart(size: float, other: float) -> float:
    return abs(log(size) - log(other)) if size and other else inf
