"""One column on its way to a type. What is ambiguous in one cell is settled by the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...lazy import lazy
from ...words import count, quoted
from ..marks import is_gap
from .cells import PLAIN_NUMBER
from .conventions import ColumnReading, ColumnType
from .habits import Habits
from .parsing import Parsed

Typed = tuple["pd.Series[Any]", ColumnReading]
MOST_GAP_WORDS = 20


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
        first = f"{quoted(cells[codes[rows[0]]])} on line {self.parsed.lines[rows[0]]}"
        detail = first if len(rows) == 1 else f"{count(len(rows), 'cell')}, first {first}"
        self.note(f"cells that are not {what}s were read as gaps.", detail)
        if self.like:
            sentences = {
                i: (reasons or {}).get(i, f"{quoted(cells[i])} in {quoted(self.name)} is not a {what}.")
                for i in strays
                if cells[i] not in self.like.gaps
            }
            self.bad_cells = {int(row): sentences[codes[row]] for row in rows if codes[row] in sentences}
        return tuple(cells[i] for i in strays if not re.search(r"\d", cells[i]))[:MOST_GAP_WORDS]
