"""`read_table`: from a file to a frame, and the story of how."""

import gzip
import os
import unicodedata
import zlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from typing import get_args

import pandas as pd

from ...errors import DataError
from .cells import is_gap
from .columns import Column, ColumnType, Habits, find_habits, plain_columns
from .excel import choose_sheet, open_sheets, sheet_records
from .layout import COMMENT, Layout, choose_separator, find_layout
from .notes import Notes, counted, listing, quoted
from .parsing import Parsed, check_cells, parse_rows, parse_whole
from .records import WHITESPACE, read_lines, split_records
from .rows import data_rows
from .source import ZIP, Source, detect_encoding, locate, survey

# Larger files are first tried in one go, which is ten times faster than checking them row by row.
ROW_BY_ROW_BYTES = 2**18


@dataclass(frozen=True)
class Table:
    """A table, and how it was read."""

    frame: pd.DataFrame
    notes: list[str]
    encoding: str | None = None  # None for a workbook
    separator: str | None = None  # None for a workbook or a single column
    header: int | None = None  # the line of the column names, from 0; None when there are none
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None


def read_table(
    source: str | os.PathLike[str] | bytes,
    *,
    name: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    sheet: str | int | None = None,
    types: Mapping[str, ColumnType] | None = None,
) -> Table:
    """Read delimited text, plain or gzipped, or an .xlsx workbook. What is not given is worked out.

    source      a path, or the file's bytes
    name        what to call the file in an error; the format is told from the content
    separator   one character, or "whitespace"
    header      the line of the column names, from 0; True for the table's first row; False for none
    sheet       a sheet's name, or its position from 0
    types       a type for each named column whose own guess is not wanted
    """
    try:
        found = locate(source)
        if found.head().startswith(ZIP):
            return _read_workbook(found, header, sheet, types or {})
        return _read_text(found, encoding, separator, header, types or {})
    except DataError as error:
        problem = str(error)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        problem = "The gzip file is damaged or cut short. Download or pack it again."
    except OSError as error:
        problem = f"The file cannot be opened: {error.strerror}. Check its path."
    name = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else None)
    raise DataError(f"{name}: {problem}" if name else problem)


def _read_workbook(
    source: Source, header: int | bool | None, wanted: str | int | None, types: Mapping[str, ColumnType]
) -> Table:
    notes = Notes()
    with open_sheets(source) as sheets:
        sheet = choose_sheet(sheets, wanted)
        if len(sheets) > 1:
            notes.add(f"Read the sheet {quoted(sheet)}, one of {len(sheets)}.")
        layout = find_layout(sheet_records(sheets[sheet]), None, header, True, notes)
        names = _column_names(layout, types, notes)
        rows = data_rows(sheet_records(sheets[sheet]), layout, None, True, notes)
        # A sheet's own numbers come with a point, however its text cells are written.
        parsed = parse_rows(rows, layout, plain_columns(layout, ".") - _forced(names, types), ".")
    frame = _typed_frame(parsed, layout, names, types, find_habits(layout, None), notes)
    return Table(frame, notes.sentences(), header=_header_line(layout), sheets=list(sheets), sheet=sheet)


def _read_text(
    source: Source,
    encoding: str | None,
    separator: str | None,
    header: int | bool | None,
    types: Mapping[str, ColumnType],
) -> Table:
    notes = Notes()
    facts = survey(source)
    if not encoding:
        encoding = detect_encoding(source, facts)
        if not encoding.startswith("utf"):
            notes.add(f"The text was read as {encoding}. If letters look wrong, choose another encoding.")
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise DataError(f"{quoted(encoding)} is not a known encoding. Try utf-8, cp1252 or gbk.") from None
    try:
        separator = _separator(source, encoding, separator, header)
        layout = find_layout(split_records(read_lines(source, encoding), separator), separator, header, False, notes)
        count = facts.lines - layout.first_line + 1
        check_cells(count, layout.width)
        names = _column_names(layout, types, notes)
        habits = find_habits(layout, separator)
        decimal = habits.decimal or "."
        plain = plain_columns(layout, decimal) - _forced(names, types)
        parsed = None
        if facts.size > ROW_BY_ROW_BYTES and not facts.has_nul and (separator or ",").isascii():
            parsed = parse_whole(source, encoding, separator or ",", layout, count, plain, decimal)
        if parsed is None:
            records = split_records(read_lines(source, encoding), separator)
            parsed = parse_rows(data_rows(records, layout, separator, False, notes), layout, plain, decimal)
    except UnicodeError:
        raise DataError(
            f"The file is not {encoding} text throughout. Choose another encoding, or save it as UTF-8."
        ) from None
    frame = _typed_frame(parsed, layout, names, types, habits, notes)
    return Table(frame, notes.sentences(), encoding, separator, _header_line(layout))


def _separator(source: Source, encoding: str, given: str | None, header: int | bool | None) -> str | None:
    if not given:
        start = 0 if header is None or isinstance(header, bool) else max(header, 0)
        lines = islice(read_lines(source, encoding), start, None)
        telling = (line for line in lines if line.startswith("sep=") or not COMMENT.match(line))
        return choose_separator(list(islice(dropwhile(str.isspace, telling), 60)))
    given = {" ": WHITESPACE, "\\t": "\t", "tab": "\t"}.get(given, given)
    if given != WHITESPACE and (len(given) > 1 or given in '"\r\n'):
        raise DataError(f"{given!r} cannot be the separator. Give one character, or “whitespace”.")
    return given


def _header_line(layout: Layout) -> int | None:
    return layout.header.line - 1 if layout.header else None


def _forced(names: list[str], types: Mapping[str, ColumnType]) -> set[int]:
    return {j for j, name in enumerate(names) if types.get(name, "number") != "number"}


def _column_names(layout: Layout, types: Mapping[str, ColumnType], notes: Notes) -> list[str]:
    typed = [unicodedata.normalize("NFC", cell) for cell in layout.header.cells] if layout.header else []
    typed = (typed + [""] * layout.fields)[: layout.fields]
    # Columns are numbered from the table's edge, which in a sheet need not be column A.
    edge = next((j for j, cells in enumerate(layout.sample) if typed[j] or any(cells)), 0)
    names: list[str] = []
    taken, copies = set(typed), dict.fromkeys(typed, 0)
    for j, name in enumerate(typed):
        # R and pandas leave the name of their first column, the row names, empty.
        if not name and not (layout.header and j == edge):
            name = f"column {j - edge + 1}"
        unique = name
        if copies.get(name) or (name != typed[j] and name in taken):
            while unique in taken:
                copies[name] = max(copies.get(name, 0), 1) + 1
                unique = f"{name} ({copies[name]})"
            notes.column(unique, "renamed, because an earlier column has the same name.")
        copies[name] = max(copies.get(name, 0), 1)
        taken.add(unique)
        names.append(unique)
    for name, wanted in types.items():
        if name not in names:
            choices = listing([quoted(name) for name in names])
            raise DataError(f"There is no column {quoted(str(name))} to give a type. The columns are {choices}.")
        if wanted not in get_args(ColumnType):
            raise DataError(f"{wanted!r} is not a column type. Choose from {', '.join(get_args(ColumnType))}.")
    return names


def _typed_frame(
    parsed: Parsed,
    layout: Layout,
    names: list[str],
    types: Mapping[str, ColumnType],
    habits: Habits,
    notes: Notes,
) -> pd.DataFrame:
    raw = [
        Column(name, cells, first, types.get(name), parsed.lines, habits)
        for name, (_, cells), first in zip(names, parsed.frame.items(), layout.sample, strict=True)
    ]
    # Text columns are scanned outside the GIL, so long ones can go side by side.
    with ThreadPoolExecutor(4) as pool:
        typed = list((pool.map if len(parsed.frame) > 100_000 else map)(Column.typed, raw))
    columns, gaps = {}, {}
    marks: set[str] = set()
    written = layout.header.cells if layout.header else []
    used = [j for j, cells in enumerate(layout.sample) if any(cells)] or [0]
    for j, (name, column) in enumerate(zip(names, typed, strict=True)):
        for sentence, detail in raw[j].notes:
            notes.column(name, sentence, detail)
        missing = 0 if column.dtype.kind == "i" else int(pd.isna(column.array).sum())
        unnamed = not any(written[j : j + 1]) if written else not used[0] <= j <= used[-1]
        if missing == len(column) and unnamed and not any(layout.sample[j]):
            notes.add("Columns with neither a name nor a value were dropped.")
            continue
        columns[name] = column
        if missing:
            gaps[name] = missing
            if column.dtype.kind == "f":
                marks.update(cell for cell in set(layout.sample[j]) if cell and is_gap(cell))
    if gaps:
        where = listing([f"{count:,} in {quoted(name)}" for name, count in gaps.items()])
        how = f" Marks read as gaps include {listing([quoted(mark) for mark in sorted(marks)])}." if marks else ""
        notes.add(f"{counted(sum(gaps.values()), 'gap')}: {where}.{how}")
    return pd.DataFrame(columns, copy=False)
