"""A table, and the story of how it was read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from ...lazy import lazy
from .conventions import Reading


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    notes: list[str]
    reading: Reading
    encoding: str | None = None  # None for a file that is not text
    encodings: Mapping[str, str] = field(default_factory=dict)  # where unsure: each candidate, with a line as it reads
    separator: str | None = None  # None also for a single column
    header: int | None = None  # the line of the column names, from 0; None when there are none
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    # Only with `like`. Each is a sentence, by the row's place.
    bad_rows: Mapping[int, str] = field(default_factory=dict)
    bad_cells: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    read_text: Callable[[], pd.DataFrame] | None = field(default=None, repr=False)

    @lazy
    def text(self) -> pd.DataFrame | None:
        """Every cell as it is written, for a table that was read `like` another."""
        return self.read_text() if self.read_text else None
