"""Rows of data → a frame, by pandas' C engine. Columns of plain numbers arrive as numbers, the rest as text."""

import csv
import io
import warnings
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import DataError
from .. import limits
from .cells import GAPS, Decimal
from .layout import Layout, is_footer
from .records import WHITESPACE, Record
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


def parse_rows(rows: Iterable[Record], fields: int, plain: set[int], decimal: Decimal) -> Parsed:
    """Parse rows that the layout rules have passed one by one."""
    lines = array("q")
    text = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(text)
    for row in rows:
        lines.append(row.line)
        check_cells(len(lines), fields)
        joined = ",".join(row.cells)
        # Joining is several times faster than the writer, which is needed only for quoting.
        if joined.count(",") >= fields or '"' in joined or "\n" in joined or "\r" in joined:
            writer.writerow(row.cells)
        else:
            text.write(joined + "\n")
    text.flush()
    tidy = Source(text.buffer.getvalue())
    return Parsed(_parse(tidy, fields, plain, decimal=decimal, skip_blank_lines=False), lines)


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
    try:
        frame = _parse(
            source,
            layout.fields,
            plain,
            decimal=decimal,
            encoding=encoding,
            sep=r"\s+" if separator == WHITESPACE else separator,
            skiprows=layout.first_line - 1,
        )
    except ValueError:
        return None
    # One row a line rules out empty lines and runaway quotes; an index would come from over-long rows.
    if len(frame) != rows or not isinstance(frame.index, pd.RangeIndex):
        return None
    if is_footer([str(cell) for cell in frame.iloc[-1].fillna("")], layout):
        return None
    # A remark or a repeated header shows as a word among numbers. Without numbers, it has to be looked for.
    if any(frame[j].dtype.kind not in "if" for j in plain):
        return None
    if not plain - {0}:
        first = frame[0].astype("str").str.strip().str.lower()
        name = layout.header.cells[0].lower() if layout.header else None
        if (first == name).any() or first.str.match(r"[#/%`]|[-=+:]{3}").any():
            return None
    cut_short = frame[layout.width - 1].isna()
    if cut_short.any():
        if frame.loc[cut_short, frame.columns[int(0 not in plain) :]].isna().all(axis=1).any():
            return None
        if separator == WHITESPACE or _separators(source, separator, layout) != rows * (layout.fields - 1):
            return None
    return Parsed(frame, range(layout.first_line, layout.first_line + rows))


def _separators(source: Source, separator: str, layout: Layout) -> int:
    """The count of separators from the first row of data on."""
    with source.open() as stream:
        above = b"".join(stream.readline() for _ in range(layout.first_line - 1))
    return sum(occurrences(block, separator) for block in source.blocks()) - occurrences(above, separator)


def _parse(source: Source, fields: int, plain: set[int], **options: Any) -> pd.DataFrame:
    def read(numeric: set[int], **more: Any) -> pd.DataFrame:
        with source.open() as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are read again below
            frame: pd.DataFrame = pd.read_csv(
                # Given a path, pandas parses on several cores.
                source.content if isinstance(source.content, Path) and not source.gzipped else stream,
                engine="c",
                compression=None,
                header=None,
                names=range(fields),
                dtype={j: "str" for j in range(fields) if j not in numeric} or None,
                na_values={j: GAPS if j in numeric else {""} for j in range(fields)},
                keep_default_na=False,
                skipinitialspace=True,
                **options,
                **more,
            )
        return frame

    try:
        frame = read(plain)
    except OverflowError:  # a whole number with hundreds of digits
        return read(set())
    if surprises := [j for j, dtype in enumerate(frame.dtypes) if j in plain and dtype.kind not in "if"]:
        frame[surprises] = read(set(), usecols=surprises)
    return frame
