"""From a layout and its parsed rows to a table of typed columns."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np
import pandas as pd

from ...errors import DataError
from ...words import Text, joined, listing, quoted
from ..marks import is_gap
from .column import Column, Typed
from .column_types import typed
from .conventions import ColumnType, Reading
from .habits import find_habits, plain_columns
from .layout import Layout
from .memory import SIDE_BY_SIDE
from .names import column_names
from .notes import Notes
from .parsing import Parsed
from .table import Table


class Assembly:
    """What the layout tells of the columns before the rows are parsed, and then the table."""

    def __init__(self, layout: Layout, types: Mapping[str, ColumnType], like: Reading | None, notes: Notes) -> None:
        self.layout, self.types, self.like, self.notes = layout, types, like, notes
        self.names = column_names(layout, notes)
        _check_types(types, self.names)
        known = like.of_names(self.names) if like else {}
        self.known = {j: known[name] for j, name in enumerate(self.names) if name in known and name not in types}
        other_dialect = like is not None and layout.width > 1 and layout.separator != like.separator
        self.habits = find_habits(layout, self.known, other_dialect)

    @property
    def plain(self) -> set[int]:
        """The columns for the parser to convert."""
        types = {j: self.types[name] for j, name in enumerate(self.names) if name in self.types}
        wanted = {j: like.type for j, like in self.known.items()} | types
        return {
            j for j in plain_columns(self.layout, self.habits.parsed_decimal) if wanted.get(j, "number") == "number"
        }

    def table(self, parsed: Parsed) -> Table:
        columns = [
            Column(name, j, parsed, self.layout.sample[j], self.habits, self.types.get(name), self.known.get(j))
            for j, name in enumerate(self.names)
        ]
        # Text columns are scanned outside the GIL, so long ones can go side by side.
        with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
            results = list((pool.map if len(parsed.frame) > 100_000 else map)(typed, columns))
        kept = self._without_padding(columns, results)
        frame = pd.DataFrame({column.name: results[column.place][0] for column in kept}, copy=False)
        header = self.layout.header
        reading = Reading(
            {column.name: results[column.place][1] for column in kept},
            separator=self.layout.separator,
            named=header is not None,
        )
        table = Table(frame, [], reading, separator=self.layout.separator, header=header.line - 1 if header else None)
        if self.like:
            bad_rows = {**parsed.bad_rows, **self._footer(frame, parsed)}
            table = replace(
                table,
                frame=frame.mask(pd.Series(frame.index.isin(bad_rows)), axis=0) if bad_rows else frame,
                bad_rows=bad_rows,
                bad_cells={column.name: column.bad_cells for column in kept if column.bad_cells},
                read_text=partial(_text, parsed.text, {column.place: column.name for column in kept}),
            )
        return replace(table, notes=self.notes.sentences())

    def _without_padding(self, columns: list[Column], results: list[Typed]) -> list[Column]:
        """The columns that have a name or a value. Their notes and their gaps are told on the way."""
        kept, gaps = [], {}
        marks: set[str] = set()
        written = self.layout.header.cells if self.layout.header else []
        used = [j for j, cells in enumerate(self.layout.sample) if any(cells)] or [0]
        for j, (column, (values, _)) in enumerate(zip(columns, results, strict=True)):
            for sentence, detail in column.notes:
                self.notes.column(column.name, sentence, detail)
            missing = 0 if values.dtype.kind == "i" else int(pd.isna(values.array).sum())
            unnamed = not any(written[j : j + 1]) if written else not (used[0] <= j <= used[-1] or column.like)
            if missing == len(values) and unnamed and not any(column.first_cells):
                self.notes.add(Text("Columns with neither a name nor a value were dropped."))
                continue
            kept.append(column)
            if missing:
                gaps[column.name] = missing
                if values.dtype.kind == "f":
                    marks.update(cell for cell in set(column.first_cells) if cell and is_gap(cell))
        if gaps:
            where = joined(
                Text("{number} in {name}", number=number, name=quoted(name)) for name, number in gaps.items()
            )
            self.notes.add(Text("{gaps:#gap}: {where}.", gaps=sum(gaps.values()), where=where))
        if marks:
            self.notes.add(Text("Marks read as gaps include {marks}.", marks=listing(sorted(marks))))
        return kept

    def _footer(self, frame: pd.DataFrame, parsed: Parsed) -> dict[int, str]:
        """Of the last rows that look like a footer, those that lack a value or hold the sum of the rows above."""
        known = frame[[self.names[j] for j in self.known if self.names[j] in frame]]
        first = len(frame) - parsed.footer_rows
        sums = known.iloc[:first].select_dtypes("number").sum()
        sums = sums[sums != 0]
        found: dict[int, str] = {}
        for row in range(first, len(frame)):
            adds_up = first > 1 and np.isclose(known[sums.index].iloc[row].astype(float), sums, rtol=1e-4).any()
            if adds_up or known.iloc[row].isna().any():
                found[row] = Text("The row is a total or a remark below the table.")
                self.notes.line(parsed.lines[row], Text("a total or footer, so its cells were read as gaps."))
        return found


def _check_types(types: Mapping[str, ColumnType], names: list[str]) -> None:
    for name, wanted in types.items():
        if name not in names:
            raise DataError(
                Text(
                    "There is no column {name} to give a type. The columns are {names}.",
                    name=quoted(name),
                    names=listing(names),
                )
            )
        if wanted not in get_args(ColumnType):
            raise DataError(
                Text(
                    "{wanted!r} is not a column type. Choose from {types}.",
                    wanted=wanted,
                    types=", ".join(get_args(ColumnType)),
                )
            )


def _text(read: Callable[[list[int]], pd.DataFrame], names: dict[int, str]) -> pd.DataFrame:
    return read(list(names)).rename(columns=names).fillna("")
