"""Dates in their usual spellings."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .months import month_number

_WEEKDAY = r"(?:(?:(?:mon|tue|wed|thu|fri|sat|sun|lun|mer|jeu|ven|sam|dim)[a-z]*\.?|mardi|[^\W\d][^\s\d,]+,) )?"
_NAME = r"(?:de )?(?P<name>[^\W\d_]{3,12})\.?(?: de)?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<year>\d{4}|\d\d)(?: ?[гр]\.)?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:(?P<zone>[+-]\d\d(?::?\d\d)?)|(?P<utc>Z|UTC|GMT))?)?"
)
_SPELLINGS = [
    re.compile(_WEEKDAY + date + _TIME, re.IGNORECASE)
    for date in (
        r"(?P<year>\d{4})[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)[日일.]?",
        # With dots and a short year, only dd.mm.yy: 1.2.10 is a version number.
        rf"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(?P<a>\d\d?)(?P<by>[-/.]) ?(?P<b>\d\d?)(?P=by) ?{_YEAR}",
        rf"{_DAY}[-/ ]?{_NAME}[-/, ]*{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}[-/, ]+(?P<year>\d{{4}})",
        r"(?P<year>(?:19|20)\d\d)(?:[-/]|年)(?P<month>\d\d|\d(?=月))月?",
        r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
    )
]


class DateParts(NamedTuple):
    year: int
    first: int  # the month, unless `open_order` and the day comes first
    second: int
    open_order: bool
    time: str

    def iso(self, day_first: bool) -> str:
        month, day = (self.second, self.first) if day_first and self.open_order else (self.first, self.second)
        return f"{self.year:04}-{month:02}-{day:02}T{self.time}"


def date_parts(cell: str) -> DateParts | None:
    if not any(map(str.isdigit, cell[:20])):
        return None
    cell = cell.replace("\xa0", " ").replace("\u202f", " ")
    match = next(filter(None, (spelling.fullmatch(cell) for spelling in _SPELLINGS)), None)
    if not match:
        return None
    part = {key: text for key, text in match.groupdict().items() if text}
    first = month_number(part["name"]) if "name" in part else int(part.get("month") or part["a"])
    second = int(part.get("b") or part.get("day") or 1)
    if not (1 <= min(first, second) <= 12 and max(first, second) <= 31):
        return None
    year = int(part["year"])
    if len(part["year"]) == 2:
        year += 2000 if year < 69 else 1900  # the POSIX rule
    hour = int(part.get("hour", 0))
    if "half" in part:
        hour = hour % 12 + 12 * (part["half"].lower() == "pm")
    zone = "Z" if "utc" in part else part.get("zone", "")
    time = f"{hour:02}:{part.get('minute', '00')}:{part.get('second', '00')}{zone}"
    return DateParts(year, first, second, "a" in part, time)


def shows_day_first(dates: Iterable[DateParts]) -> bool | None:
    """Whether the day comes first, if a number above 12 gives it away."""
    lead = sum((date.first > 12) - (date.second > 12) for date in dates if date.open_order)
    return lead > 0 if lead else None


def suggests_day_first(dates: Sequence[DateParts]) -> bool:
    """A guess: a monthly series stays on day 1, and any other series changes its day more than its month."""
    firsts, seconds = {date.first for date in dates}, {date.second for date in dates}
    if {1} in (firsts, seconds):
        return firsts == {1}
    return len(firsts) > len(seconds)
