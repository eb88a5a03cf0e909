"""What one cell means: a gap, a number, a date or a word."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from .dates import date_parts

Kind = Literal["empty", "gap", "number", "date", "word"]
Decimal = Literal[".", ","]

SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
GAPS_IN_TEXT = {"", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "-", "--", "–", "—"}
GAPS_IN_TEXT |= SPREADSHEET_ERRORS
# These could be categories among words, but not among numbers or dates.
GAPS = GAPS_IN_TEXT | {"None", "NaT", "n.a.", "missing", "unknown", "nil", ".", "..", "...", "…", "---", "−"}
_FOLDED_GAPS = {mark.casefold() for mark in GAPS}

PLAIN_NUMBER = {mark: re.compile(rf"[+-]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII) for mark in ".,"}
# Thousands come in threes, or in India in twos before the last three.
_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?P<by>[{other} '’])(?:(?:\d{{3}}(?P=by))*|(?:\d\d,)*)\d{{3}}(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿₱]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|Rs\.?|kr\.?|zł|Kč|元|円)"
_SYMBOL = re.compile(rf"{_CURRENCY}|[%‰]|")
_UNIT = rf"{_CURRENCY}|[%‰]|°[CF]?|[kcmμ]?[mgl][23]?|[mk]?[sWVL]|kWh|h|min|lbs?|oz|ft|in|mph|km/h|[kKMG]B"
_DRESSED = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY})? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:[eE][+-]?\d+)?)(?P<late_sign>-?)"
    rf"(?: ?(?P<unit>{_UNIT})| (?P<word>[^\W\d]+))?"
)
_INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. None where that cannot be."""

    by_point: float | None
    by_comma: float | None
    unit: str = ""
    grouped: bool = False  # written with marks that may separate thousands

    def value(self, decimal: Decimal) -> float:
        first, second = (self.by_point, self.by_comma) if decimal == "." else (self.by_comma, self.by_point)
        return (second or 0.0) if first is None else first


def is_gap(cell: str) -> bool:
    return cell.casefold() in _FOLDED_GAPS


def read_number(cell: str) -> Number | None:
    """Read 1234.5, 1.234,5, $1,200, 12%, (300), 300-, −4 or 5 kg."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if PLAIN_NUMBER["."].fullmatch(cell):
        by_comma = _read_digits(cell.lstrip("+-"), ",", cell[0] == "-")
        return Number(float(cell), by_comma, grouped=by_comma not in (None, float(cell)))
    if _INFINITY.fullmatch(cell):
        return Number(float("inf"), float("inf"))
    bracketed = re.fullmatch(rf"({_CURRENCY}? ?)\((.+)\)", cell) if cell.endswith(")") else None
    match = _DRESSED.fullmatch(f"-{bracketed[1]}{bracketed[2]}" if bracketed else cell)
    if not match:
        return None
    negative = "-" in (match["sign"], match["inner_sign"], match["late_sign"])
    by_point, by_comma = (_read_digits(match["digits"], mark, negative) for mark in ".,")
    if by_point is None and by_comma is None:
        return None
    unit = match["before"] or match["unit"] or match["word"] or ""
    return Number(by_point, by_comma, unit, any(form.fullmatch(match["digits"]) for form in _GROUPED.values()))


def _read_digits(digits: str, decimal: str, negative: bool) -> float | None:
    if grouped := _GROUPED[decimal].fullmatch(digits):
        digits = digits.replace(grouped["by"], "")
    if not PLAIN_NUMBER[decimal].fullmatch(digits):
        return None
    value = float(digits.replace(",", "."))
    return -value if negative else value


def decimal_votes(numbers: Iterable[Number]) -> dict[Decimal, int]:
    """How many of the numbers make sense with one decimal mark only."""
    votes: dict[Decimal, int] = {".": 0, ",": 0}
    for number in numbers:
        votes["."] += number.by_comma is None
        votes[","] += number.by_point is None
    return votes


def kind(cell: str) -> Kind:
    """A first impression of a stripped cell, for finding the layout."""
    if PLAIN_NUMBER["."].fullmatch(cell):
        return "number"
    if is_gap(cell):
        return "gap" if cell else "empty"
    # "10 m" and "2019 sales" are as likely to be names as values.
    if (number := read_number(cell)) and _SYMBOL.fullmatch(number.unit):
        return "number"
    return "date" if date_parts(cell) else "word"
