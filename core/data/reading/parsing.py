"""Rows of data → a frame, by pandas' C engine. Plain numbers arrive as numbers, the rest as text."""

import csv
import io
import warnings
from array import array
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from .. import limits
from ..marks import GAPS
from .cells import Decimal
from .layout import Layout
from .records import MAX_LINE_CHARACTERS, Record
from .rows import Rows
from .source import Source

_AS_TEXT: dict[str, Any] = {"dtype": "str", "na_values": [""], "keep_default_na": False}


@dataclass(frozen=True)
class Parsed:
    frame: pd.DataFrame  # columns are named by position
    lines: Sequence[int]  # the line that each row came from
    text: Callable[[list[int]], pd.DataFrame]  # some columns again, as they are written
    bad_rows: Mapping[int, str] = field(default_factory=dict)
    footer_rows: int = 0  # the last rows, where they look like a footer and were kept
    typed_numbers: Collection[tuple[int, str]] = ()  # see Sheet


def parse_rows(records: Iterable[Record], rows: Rows, plain: set[int], decimal: Decimal) -> Parsed:
    """Parse the records that the rules pass, one by one."""
    lines, fields = array("q"), rows.layout.fields
    text = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(text)
    for row in rows.data(records):
        lines.append(row.line)
        limits.check_cells(len(lines), fields)
        joined = ",".join(row.cells)
        # Joining is several times faster than the writer, which is needed only for quoting.
        if joined.count(",") >= fields or '"' in joined or "\n" in joined or "\r" in joined:
            writer.writerow(row.cells)
        else:
            text.write(joined + "\n")
    text.flush()
    tidy = Source(text.buffer.getvalue())
    frame = parse(tidy, rows.layout, plain, decimal=decimal, skipinitialspace=True)
    return Parsed(frame, lines, partial(parse_text, tidy, rows.layout), rows.bad_rows, rows.footer_rows)


def parse(source: Source, layout: Layout, plain: set[int], **options: Any) -> pd.DataFrame:
    gaps = {j: GAPS if j in plain else {""} for j in range(layout.fields)}
    # Asking for text is three times slower than letting pandas find it, so only its wrong guesses are redone.
    try:
        frame = _read_csv(source, layout.fields, na_values=gaps, keep_default_na=False, **options)
    except OverflowError:  # a whole number with hundreds of digits
        return _read_csv(source, layout.fields, **_AS_TEXT, **options)
    wrong = []
    for j, dtype in enumerate(frame.dtypes):
        if dtype.kind == "b" and len(spellings := sorted(set(layout.sample[j]), key=str.lower)) == 2:
            frame[j] = pd.array(spellings, dtype="str").take(frame[j].to_numpy(int))
        elif not (dtype.kind in "if" if j in plain else dtype == "str" or frame[j].isna().all()):
            wrong.append(j)
    if wrong:
        frame[wrong] = parse_text(source, layout, wrong, **options)
    return frame


def parse_text(source: Source, layout: Layout, columns: list[int], **options: Any) -> pd.DataFrame:
    if layout.width < layout.fields:  # pandas picks columns only from rows that have them all
        return _read_csv(source, layout.fields, **_AS_TEXT, **options)[columns]
    return _read_csv(source, layout.fields, usecols=columns, **_AS_TEXT, **options)


def _read_csv(source: Source, fields: int, skip: int = 0, strays: Sequence[int] = (), **options: Any) -> pd.DataFrame:
    """Without the first `skip` lines, nor the `strays`, which count from 0 after those."""
    options |= {"engine": "c", "compression": None, "header": None, "names": range(fields), "skip_blank_lines": False}
    with source.open() as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are read again as text
        # Given a path, pandas parses on several cores. A stream it parses faster without `skiprows`.
        if isinstance(source.content, Path) and not source.is_packed and "nrows" not in options and not strays:
            return pd.DataFrame(pd.read_csv(source.content, skiprows=skip, **options))
        pass_over(stream, skip)
        return pd.DataFrame(pd.read_csv(stream, skiprows=strays or None, **options))


def pass_over(stream: BinaryIO, lines: int) -> bytes:
    above = b"".join(stream.readline(MAX_LINE_CHARACTERS) for _ in range(lines))
    if len(above.splitlines()) != lines:
        raise ValueError("some lines end in a bare CR, where a stream does not stop")
    return above
