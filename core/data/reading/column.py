"""One column on its way to a type. What is ambiguous in one cell is settled by the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...lazy import lazy
from ...words import Text, quoted
from ..marks import is_gap
from .cells import PLAIN_NUMBER
from .conventions import ColumnReading, ColumnType
from .habits import Habits
from .parsing import Parsed

Typed = tuple["pd.Series[Any]", ColumnReading]
MOST_GAP_WORDS = 20
_NOT_READ = {
    "number": Text("cells that are not numbers were read as gaps."),
    "date": Text("cells that are not dates were read as gaps."),
    "time": Text("cells that are not times were read as gaps."),
}


def not_a(what: str, name: str, cell: str) -> Text:
    """Why a cell could not be read as a "number", a "date" or a "time"."""
    if what == "number":
        return Text("{cell} in {name} is not a number.", cell=quoted(cell), name=quoted(name))
    if what == "date":
        return Text("{cell} in {name} is not a date.", cell=quoted(cell), name=quoted(name))
    return Text("{cell} in {name} is not a time.", cell=quoted(cell), name=quoted(name))


@dataclass(frozen=True)
class Distinct:
    """A column's different cells, so that each is read only once."""

    cells: list[str]
    codes: Array  # each row's place among them
    counts: Array


@dataclass
class Column:
    name: str
    place: int
    parsed: Parsed
    first_cells: list[str]  # as they are written
    habits: Habits
    wanted: ColumnType | None = None
    like: ColumnReading | None = None  # how the training table's column was read
    notes: list[tuple[str, str]] = field(default_factory=list)  # a sentence and its detail
    bad_cells: dict[int, str] = field(default_factory=dict)

    @property
    def cells(self) -> "pd.Series[Any]":
        """Numbers, if the parser could convert them all."""
        return self.parsed.frame[self.place]

    @lazy
    def text(self) -> "pd.Series[str]":
        return self.cells if self.cells.dtype == "str" else self.parsed.text([self.place])[self.place]

    @lazy
    def distinct(self) -> Distinct:
        codes, cells = pd.factorize(self.text, use_na_sentinel=False)
        return Distinct(cells.fillna("").str.strip().tolist(), codes, np.bincount(codes))

    @property
    def is_guessed(self) -> bool:
        return not self.wanted and not self.like

    @lazy
    def typed_numbers(self) -> set[str]:
        return {cell for place, cell in self.parsed.typed_numbers if place == self.place}

    def is_stored(self, cell: str) -> bool:
        """The cell is a number that the file holds as one, so its point is a decimal point."""
        return self.habits.stored and cell not in self.typed_numbers and bool(PLAIN_NUMBER["."].fullmatch(cell))

    def note(self, sentence: str, detail: str = "") -> None:
        self.notes.append((sentence, detail))

    def strays(self, read: Sequence[object]) -> list[int]:
        """The distinct cells that were not read, and are no gaps either."""
        return [i for i, cell in enumerate(self.distinct.cells) if not read[i] and not is_gap(cell)]

    def read_as_gaps(self, what: str, strays: list[int], reasons: Mapping[int, str] | None = None) -> tuple[str, ...]:
        """Say which cells are not a `what`. Returns those that may stand for a gap in new rows too."""
        if not strays:
            return ()
        cells, codes = self.distinct.cells, self.distinct.codes
        rows = np.flatnonzero(np.isin(codes, strays))
        first = Text("{cell} on line {line:d}", cell=quoted(cells[codes[rows[0]]]), line=self.parsed.lines[rows[0]])
        detail = first if len(rows) == 1 else Text("{cells:#cell}, first {first}", cells=len(rows), first=first)
        self.note(_NOT_READ[what], detail)
        if self.like:
            sentences = {
                i: (reasons or {}).get(i) or not_a(what, self.name, cells[i])
                for i in strays
                if cells[i] not in self.like.gaps
            }
            self.bad_cells = {int(row): sentences[codes[row]] for row in rows if codes[row] in sentences}
        return tuple(cells[i] for i in strays if not re.search(r"\d", cells[i]))[:MOST_GAP_WORDS]
