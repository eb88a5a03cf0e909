"""The top of a table, and the questions that tell its titles, names and units from data."""

import re
from functools import cache
from itertools import pairwise

from ..marks import GAPS, is_gap
from .cells import PLAIN_NUMBER, Kind, kind, read_number
from .records import Record, span, usual_length

TITLE_ROWS = 15
TYPED: tuple[Kind, ...] = ("number", "date")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


def as_columns(rows: list[list[str]], fields: int) -> list[list[str]]:
    padded = [row if len(row) == fields else (row + [""] * fields)[:fields] for row in rows]
    return [list(column) for column in zip(*padded, strict=True)] or [[] for _ in range(fields)]


def usual_kind(column: list[str]) -> Kind:
    filled = [cell for cell in column if cell not in GAPS]
    kinds = [kind(cell) for cell in filled[:: -1 - len(filled) // 12]]
    usual: tuple[Kind, ...] = ("number", "date", "word")
    return max(usual, key=kinds.count) if any(map(kinds.count, usual)) else "empty"


class Head:
    def __init__(self, rows: list[Record]) -> None:
        self.rows, self.fields = rows, usual_length([row.cells for row in rows])
        even = [row.cells for row in rows if len(row.cells) == self.fields]
        self.width = sum(map(any, zip(*even, strict=True)))
        # The lower half is data, whatever stands above it.
        self.lower = as_columns(even[min(len(even) // 2, max(1, len(even) - 4)) :], self.fields)
        self.kinds = [usual_kind(column) for column in self.lower]
        self.count = cache(self._count)

    def is_new(self, at: int, j: int) -> bool:
        """The cell never comes again in its column, except in a copy of its whole row."""
        cells = self.rows[at].cells
        return not any(row.cells[j : j + 1] == [cells[j]] and row.cells != cells for row in self.rows[at:])

    def _count(self, at: int) -> tuple[int, int]:
        """In the columns of numbers or dates, how many of a row's cells are labels, and how many values."""
        cells = zip(self.rows[at].cells, self.kinds, strict=False)
        found = {j: kind(cell) == usual for j, (cell, usual) in enumerate(cells) if usual in TYPED}
        others = [j for j, fits in found.items() if not fits and not is_gap(self.rows[at].cells[j])]
        return sum(self.is_new(at, j) for j in others), sum(found.values())

    def is_names(self, at: int) -> bool:
        labels, values = self.count(at)
        return labels > values or self.has_numbers_for_names(at)

    def has_numbers_for_names(self, at: int) -> bool:
        """Years, hours or wavelengths: a rising or falling run of numbers that is unlike the data."""
        cells = self.rows[at].cells[: self.fields]
        places = [j for j, cell in enumerate(cells) if PLAIN_NUMBER["."].fullmatch(cell)]
        run = [float(cells[j]) for j in places]
        steps = {b - a for a, b in pairwise(run)}
        if not run or min(steps, default=1) <= 0 <= max(steps, default=-1):
            return False
        if self.count(at)[0] and self.kinds[0] in TYPED and re.fullmatch(r"\D+", cells[0]):
            return len(run) > 3 or run == sorted(run)
        under = [cell for j in places for cell in self.lower[j][-10:] if kind(cell) == "number"]
        words_are_new = [self.is_new(at, j) for j in range(len(cells)) if self.kinds[j] == "word"]
        if not all(words_are_new):
            return False
        if all(_YEAR.fullmatch(cells[j]) for j in places):
            years_below = sum(bool(_YEAR.fullmatch(cell)) for cell in under) > len(under) / 2
            return not years_below and (bool(steps) or self.has_year_for_name(at, places[0]))
        if not steps:
            return False
        if run[0] == 0 and steps == {1}:  # as pandas numbers its columns
            return len(run) > 3 or not cells[0] or all("." in cell for cell in under)
        return len(run) > 3 and len(steps) == 1 and bool(words_are_new)

    def has_year_for_name(self, at: int, j: int) -> bool:
        """A lone year among words: it is unlike the numbers below, or the words stand above repeating categories."""
        cells = self.rows[at].cells[: self.fields]
        if len(cells) < 2 or any(kind(cell) != "word" for place, cell in enumerate(cells) if place != j and cell):
            return False
        below = as_columns([row.cells for row in self.rows[at + 1 :]], self.fields)
        numbers = [number.value(".") for number in map(read_number, below[j]) if number]
        if len(numbers) < 2:
            return self.kinds[j] == "word"
        if max(numbers) < 1000 or min(numbers) > 4000 or sum(number % 1 > 0 for number in numbers) > len(numbers) / 2:
            return True
        words = [column for column, usual in zip(below, self.kinds, strict=True) if usual == "word"]
        return any(len(set(column)) <= len(column) / 3 for column in words)

    def is_title(self, at: int) -> bool:
        """A lone phrase; or export details, group names or a long title, above a better row of names."""
        cells = self.rows[at].cells
        filled = [cell for cell in cells if cell]
        alone = len(filled) == 1 < self.width and kind(filled[0]) == "word"
        if alone and (cells[0] or self.width > 2 or len(cells) < self.fields):
            return True
        if not set(TYPED) & set(self.kinds):
            return len(filled) <= self.width / 2 < sum(map(bool, self.rows[at + 1].cells))
        whole = len(filled) == self.width and self.count(at)[0] > 0 == self.count(at)[1]
        for below in range(at + 1, min(at + TITLE_ROWS, len(self.rows) - 1)):
            before, names = self.rows[below - 1 : below + 1]
            if len(names.cells) >= self.fields - 1 and names.cells != cells and self.is_names(below):
                apart = names.line > before.next_line
                if apart or filled[0].endswith(":") or self.is_outdone(at, below):
                    return True
            elif (whole or below > at + 3) and self.count(below)[1] > self.count(below)[0]:
                break  # the data has begun
        return False

    def is_outdone(self, at: int, below: int) -> bool:
        """The lower row makes the better header: it fits the table, names more columns or is all words."""
        upper, lower = self.rows[at].cells, self.rows[below].cells
        labels, values = self.count(at)
        if len(upper) != len(lower) == self.fields and span(upper) != self.width:
            return True
        if (values and not labels and span(upper) > self.width / 2) or len(upper) == self.fields < span(lower):
            return False  # the upper row is data, or the lower one is malformed
        more_names = len(set(lower) - {""}) - len(set(upper) - {""}) - (not upper[0])
        mixed, wordy = (
            any(kind(cell) in TYPED for cell in upper),
            set(map(kind, lower)) <= {"word", "empty"},
        )
        return more_names > 0 or (more_names == 0 and mixed and wordy)

    def is_header(self, at: int) -> bool:
        if any(self.count(at)):
            return self.is_names(at)
        # With only words to go by: names do not come again further down.
        cells = self.rows[at].cells
        new = sum(self.is_new(at, j) for j, cell in enumerate(cells) if kind(cell) == "word")
        return new > sum(map(bool, cells)) / 2

    def is_units(self, at: int) -> bool:
        labels, values = self.count(at)
        words = sum(kind(cell) == "word" for cell in self.rows[at].cells)
        if self.fields > 1 and set(self.rows[at].cells) <= {"", "-"}:  # quantities without a unit
            return True
        if any(number.bound or number.times for number in map(read_number, self.rows[at].cells) if number):
            return False
        return not values and span(self.rows[at].cells) <= self.fields and (labels > 1 or labels == words == 1)
