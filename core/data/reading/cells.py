"""What one cell means: a gap, a number, a time, a date or a word."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..marks import is_gap
from .dates import date_parts

Kind = Literal["empty", "gap", "number", "date", "word"]
Decimal = Literal[".", ","]


PLAIN_NUMBER = {mark: re.compile(rf"[+-]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII) for mark in ".,"}
# Thousands come in threes, or in India in twos before the last three.
_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?P<by>[{other} '’])(?:(?:\d{{3}}(?P=by))*|(?:\d\d,)*)\d{{3}}(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
# Full-width forms, fixed spaces and dashes. Unicode's own folding would also turn 10² into 102.
_PLAIN_FORMS = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–￥￡\xa0\u2007\u2009\u202f\u3000", "--¥£     "
)
POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9, "千": 3, "万": 4, "萬": 4, "万亿": 12, "亿": 8, "億": 8}
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿₱]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|Rs\.?|kr\.?|zł|Kč|元|円)"
# In the wrong encoding a currency's symbol is some other glyph, or two or three of them.
_GLYPH = r"(?:[Ââ][^\x00-\x7f]{1,2}|[^\x00-\x7f\d±≈№\u2e80-\ud7ff])"
_SYMBOL = re.compile(rf"{CURRENCY}|[%‰]|")
_UNIT = (
    rf"{CURRENCY}|[%‰]|[kcmμµ]?[mgl][23]?|[mk]?[sWVL]|kWh|h|min|lbs?|oz|ft|in|mph|km/h|[kKMG]B"
    r"|(?:[kcm]?m|ft)[^\x00-\x7f]|[^\x00-\x7f\d²³¹¼-¾⅐-⅞][^\d\s]{0,6}"
)
_DRESSED = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥])? ?(?P<sign>[+-]?) ?(?P<before>{CURRENCY}|{_GLYPH})? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:[eE][+-]?\d+)?)(?P<late_sign>-?)"
    r"(?: ?(?P<times>(?:bn|[kKMB])(?![^\W\d]|/)|万亿|[万萬亿億]|千(?![克米瓦卡焦帕])))?"
    rf"(?: ?(?P<unit>{_UNIT})| (?P<word>[^\W\d]+))?"
)
_INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)
_TIME = re.compile(r"([+-]?)(\d{1,6}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([ap]m)?", re.ASCII | re.IGNORECASE)


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. None where that cannot be."""

    by_point: float | None
    by_comma: float | None
    unit: str = ""
    grouped: bool = False  # written with marks that may separate thousands
    times: str = ""  # a key of POWERS, not yet applied
    bound: bool = False

    @property
    def is_ambiguous(self) -> bool:
        return None not in (self.by_point, self.by_comma) and self.by_point != self.by_comma

    def value(self, decimal: Decimal) -> float:
        first, second = (self.by_point, self.by_comma) if decimal == "." else (self.by_comma, self.by_point)
        return (second or 0.0) if first is None else first

    def amount(self, decimal: Decimal) -> float:
        """With a short form written out. Rounded, since 1.1 × 1000 is not 1100 in floating point."""
        value = self.value(decimal)
        return float(f"{value * 10 ** POWERS[self.times]:.15g}") if self.times else value


class Time(NamedTuple):
    """A duration or a time of day."""

    value: float  # in the unit of its last field, so 4:39 is 279
    fields: int
    clock: bool  # it could be read off a clock: 08:30 or 8:30 pm


def read_number(cell: str) -> Number | None:
    """Read 1234.5, 1.234,5, $1,200, 12%, (300), 300-, −4, 5 kg, 1.2K or <0.5."""
    if not cell.isascii():
        cell = cell.translate(_PLAIN_FORMS)
    if PLAIN_NUMBER["."].fullmatch(cell):
        by_comma = _read_digits(cell.lstrip("+-"), ",", cell[0] == "-")
        return Number(float(cell), by_comma, grouped=by_comma not in (None, float(cell)))
    if _INFINITY.fullmatch(cell):
        return Number(float("inf"), float("inf"))
    bracketed = re.fullmatch(rf"({CURRENCY}? ?)\((.+)\)", cell) if cell.endswith(")") else None
    match = _DRESSED.fullmatch(f"-{bracketed[1]}{bracketed[2]}" if bracketed else cell)
    if not match:
        return None
    negative = "-" in (match["sign"], match["inner_sign"], match["late_sign"])
    by_point, by_comma = (_read_digits(match["digits"], mark, negative) for mark in ".,")
    if by_point is None and by_comma is None:
        return None
    unit, times = match["before"] or match["unit"] or match["word"] or "", match["times"] or ""
    if match["before"] and match["unit"] == "m":  # $5m
        times = "M"
    grouped = any(form.fullmatch(match["digits"]) for form in _GROUPED.values())
    return Number(by_point, by_comma, unit, grouped, times, bool(match["bound"]))


def _read_digits(digits: str, decimal: str, negative: bool) -> float | None:
    if grouped := _GROUPED[decimal].fullmatch(digits):
        digits = digits.replace(grouped["by"], "")
    if not PLAIN_NUMBER[decimal].fullmatch(digits):
        return None
    value = float(digits.replace(",", "."))
    return -value if negative else value


def read_time(cell: str) -> Time | None:
    """Read 2:51:00, 4:39, 4:39.5 or 8:30 pm."""
    match = _TIME.fullmatch(cell if cell.isascii() else cell.translate(_PLAIN_FORMS))
    if not match:
        return None
    sign, first, second, third, fraction, half = match.groups()
    lead = int(first)
    if half:
        lead = lead % 12 + (12 if half.lower() == "pm" else 0)
    value: float = 60 * lead + int(second)
    if third:
        value = 60 * value + int(third)
    if fraction:
        value += float(fraction.replace(",", "."))
    clock = bool(half) or (len(first) == 2 and lead <= 24 and not sign and not fraction)
    return Time(-value if sign == "-" else value, 3 if third else 2, clock)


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
    # "10 m", "2019 sales" and "<18" are as likely to be names as values.
    if (number := read_number(cell)) and _SYMBOL.fullmatch(number.unit) and not (number.bound or number.times):
        return "number"
    if read_time(cell):
        return "number"
    return "date" if date_parts(cell) else "word"


def is_label(cell: str) -> bool:
    """A word, and no value even among numbers."""
    return kind(cell) == "word" and read_number(cell) is None
