"""Rows of data → a frame, by pandas' C engine. Plain numbers arrive as numbers, the rest as text."""

import csv
import io
import warnings
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from ...errors import DataError
from .. import limits
from .cells import GAPS, Decimal
from .layout import Layout
from .records import MAX_LINE_CHARACTERS, WHITESPACE, Record, read_lines
from .rows import is_footer
from .source import Source, occurrences


@dataclass(frozen=True)
class Parsed:
    frame: pd.DataFrame  # columns are named by position
    lines: Sequence[int]  # the line that each row came from


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > limits.MAX_CELLS:
        raise DataError(
            f"With {rows:,} rows of {columns:,} columns, the table is over the limit of "
            f"{limits.MAX_CELLS:,} cells. Keep fewer rows or columns."
        )


def parse_rows(rows: Iterable[Record], layout: Layout, plain: set[int], decimal: Decimal) -> Parsed:
    """Parse rows that the layout rules have passed one by one."""
    lines = array("q")
    text = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(text)
    for row in rows:
        lines.append(row.line)
        check_cells(len(lines), layout.fields)
        joined = ",".join(row.cells)
        # Joining is several times faster than the writer, which is needed only for quoting.
        if joined.count(",") >= layout.fields or '"' in joined or "\n" in joined or "\r" in joined:
            writer.writerow(row.cells)
        else:
            text.write(joined + "\n")
    text.flush()
    tidy = Source(text.buffer.getvalue())
    frame = _parse(tidy, layout, plain, decimal=decimal, skipinitialspace=True, skip_blank_lines=False)
    return Parsed(frame, lines)


def parse_whole(
    source: Source,
    encoding: str,
    separator: str,
    layout: Layout,
    rows: int,
    plain: set[int],
    decimal: Decimal,
) -> Parsed | None:
    """Parse a file in one go. None if any of its `rows` lines may need the layout rules after all."""
    start = "".join(islice(read_lines(source, encoding), layout.first_line - 1, layout.first_line + 20))
    try:
        frame = _parse(
            source,
            layout,
            plain,
            decimal=decimal,
            encoding=encoding,
            sep=r"\s+" if separator == WHITESPACE else separator,
            skipinitialspace=f"{separator} " in start,  # slows the parser by half
            skip=layout.first_line - 1,
        )
        # One row for each line rules out empty lines and runaway quotes.
        is_clean = len(frame) == rows and _is_all_data(frame, source, separator, layout, plain)
    except ValueError:
        return None
    return Parsed(frame, range(layout.first_line, layout.first_line + rows)) if is_clean else None


def _is_all_data(frame: pd.DataFrame, source: Source, separator: str, layout: Layout, plain: set[int]) -> bool:
    if not isinstance(frame.index, pd.RangeIndex):  # pandas makes an index of cells that are too many
        return False
    if is_footer([str(cell) for cell in frame.iloc[-1].astype(object).fillna("")], layout):
        return False
    # A remark or a repeated header shows as a word among numbers. Without numbers, it has to be looked for.
    if any(frame[j].dtype.kind not in "if" for j in plain):
        return False
    if not plain - {0}:
        first = frame[0].astype("str").str.strip("\ufeff ").str.lower()
        name = layout.header.cells[0].lower() if layout.header else None
        if (first == name).any() or first.str.match(r"[#/%`]|[-=+:]{3}").any():
            return False
    # A gap at the end of a row may be a row that is short, empty or a remark.
    open_ended = frame[layout.width - 1].isna()
    if not open_ended.any():
        return True
    values = frame.columns[int(0 not in plain and layout.width > 1) :]
    if separator == WHITESPACE or frame.loc[open_ended, values].isna().all(axis=1).any():
        return False
    return _separators(source, separator, layout) == len(frame) * (layout.fields - 1)


def _pass_over(stream: BinaryIO, lines: int) -> bytes:
    above = b"".join(stream.readline(MAX_LINE_CHARACTERS) for _ in range(lines))
    if len(above.splitlines()) != lines:
        raise ValueError("some lines end in a bare CR, where a stream does not stop")
    return above


def _separators(source: Source, separator: str, layout: Layout) -> int:
    """The count of separators from the first row of data on."""
    with source.open() as stream:
        above = _pass_over(stream, layout.first_line - 1)
    return sum(occurrences(block, separator) for block in source.blocks()) - occurrences(above, separator)


def _parse(source: Source, layout: Layout, plain: set[int], skip: int = 0, **options: Any) -> pd.DataFrame:
    def read(**more: Any) -> pd.DataFrame:
        more |= {"engine": "c", "compression": None, "header": None, "names": range(layout.fields), **options}
        with source.open() as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are read again below
            # Given a path, pandas parses on several cores. A stream it parses faster without `skiprows`.
            if isinstance(source.content, Path) and not source.gzipped:
                return pd.DataFrame(pd.read_csv(source.content, skiprows=skip, **more))
            _pass_over(stream, skip)
            return pd.DataFrame(pd.read_csv(stream, **more))

    as_text = {"dtype": "str", "na_values": [""], "keep_default_na": False}
    gaps = {j: GAPS if j in plain else {""} for j in range(layout.fields)}
    # Asking for text is three times slower than letting pandas find it, so only its wrong guesses are redone.
    try:
        frame = read(na_values=gaps, keep_default_na=False)
    except OverflowError:  # a whole number with hundreds of digits
        return read(**as_text)
    wrong = []
    for j, dtype in enumerate(frame.dtypes):
        if dtype.kind == "b" and len(spellings := sorted(set(layout.sample[j]), key=str.lower)) == 2:
            frame[j] = pd.array(spellings, dtype="str").take(frame[j].to_numpy(int))
        elif not (dtype.kind in "if" if j in plain else dtype == "str" or frame[j].isna().all()):
            wrong.append(j)
    if wrong:
        frame[wrong] = read(usecols=wrong, **as_text)
    return frame
