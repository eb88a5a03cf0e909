"""A large text file in one go, which is ten times faster than row by row.

No rule of its own stands here: the odd lines and the end go through `Rows`, and the rest must be plainly all data.
"""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from .cells import Decimal
from .notes import Notes
from .parsing import Parsed, parse, parse_text, pass_over
from .records import WHITESPACE, Record, read_lines, split_records
from .rows import FOOTER_ROWS, Rows
from .source import Source, Survey, occurrences
from .strays import odd_lines


def parse_whole(
    source: Source, facts: Survey, encoding: str, rows: Rows, plain: set[int], decimal: Decimal
) -> Parsed | None:
    """None if some line above the footer may need the rules after all."""
    layout = rows.layout
    separator = layout.separator or ","
    if facts.has_nul or facts.has_bare_cr or not separator.isascii():
        return None
    tail = facts.tail.rstrip().splitlines()[1:][-2 * FOOTER_ROWS + 1 :]
    start = facts.lines - len(tail) + 1
    texts = (line.decode(encoding).replace("\ufeff", "") + "\n" for line in tail)
    end = [record._replace(line=record.line + start - 1) for record in split_records(texts, layout.separator)]
    last = _last_row(end, rows)
    if last is None:
        return None
    top = "".join(islice(read_lines(source, encoding), layout.first_line - 1, layout.first_line + 20))
    options: dict[str, Any] = {
        "encoding": encoding,
        "sep": r"\s+" if separator == WHITESPACE else separator,
        "skipinitialspace": f"{separator} " in top,  # slows the parser by half
        "skip": layout.first_line - 1,
    }
    ending = facts.tail[len(facts.tail.rstrip()) :]
    footer = b"".join(tail[last.line - start + 1 :]) + ending.partition(b"\n")[2]
    below = [record for record in end if record.line > last.line]

    def attempt(odd: dict[int, bytes]) -> Parsed | None:
        records = [*_among_rows(odd, encoding, separator, last), last, *below]
        kept = {record.line for record in Rows(layout, Notes(), rows.keep_all).data(records)}
        strays = [line - layout.first_line for line in odd if line not in kept]
        lines: Sequence[int] = range(layout.first_line, last.line + 1)
        if strays:
            lines = array("q", np.delete(np.arange(layout.first_line, last.line + 1, dtype=np.int64), strays).tobytes())
        own = options | {"strays": strays}
        if last.line < facts.lines or ending.count(b"\n") > 1:
            own["nrows"] = len(lines)
        frame = parse(source, layout, plain, decimal=decimal, **own)
        judged, unjudged = footer + b"".join(odd.values()), len(lines) + len(strays) - len(odd)
        # One row for each line rules out line breaks in cells and runaway quotes.
        if len(frame) != len(lines) or not _is_all_data(frame, source, judged, unjudged, rows, plain):
            return None
        list(rows.data(records))  # for its notes
        return Parsed(frame, lines, partial(parse_text, source, layout, **own))

    if source.is_packed:  # looking for odd lines means unpacking again, and most files have none
        with suppress(ValueError):
            if parsed := attempt({}):
                return parsed
    is_plain = len(last.cells) == layout.fields and not last.stray_quote and not rows.why_skipped(last.cells)
    with suppress(ValueError):
        odd = odd_lines(source, encoding, layout, last.line) if is_plain else {}
        return attempt(odd) if odd or not source.is_packed else None
    return None


def _among_rows(odd: dict[int, bytes], encoding: str, separator: str, row: Record) -> Iterator[Record]:
    """The odd lines as records. A plain row follows each run of them, as one does in the file."""
    for number, line in odd.items():
        yield next(split_records([line.decode(encoding).replace("\ufeff", "")], separator))._replace(line=number)
        if number + 1 not in odd:
            yield row._replace(line=number + 1)


def _last_row(end: list[Record], rows: Rows) -> Record | None:
    """The last row of data, if these records reach back to it."""
    trial = Rows(rows.layout, Notes(), rows.keep_all)
    kept = list(trial.without_footer(end))
    return kept[-1] if len(kept) > 1 and not trial.footer_rows else None


def _is_all_data(
    frame: pd.DataFrame, source: Source, judged: bytes, unjudged: int, rows: Rows, plain: set[int]
) -> bool:
    """`judged` holds the lines that have been through the rules, and `unjudged` counts the other rows."""
    layout = rows.layout
    separator = layout.separator or ","
    if not isinstance(frame.index, pd.RangeIndex):  # pandas makes an index of cells that are too many
        return False
    if rows.is_footer([str(cell) for cell in frame.iloc[-1].astype(object).fillna("")]):
        return False
    # A remark or a repeated header shows as a word among numbers. Without numbers, it has to be looked for.
    if any(frame[j].dtype.kind not in "if" for j in plain):
        return False
    if not plain - {0} and frame[0].astype("str").str.strip("\ufeff ").str.lower().str.match(rows.suspects()).any():
        return False
    # A gap at the end of a row may be a row that is short, empty or a remark.
    open_ended = frame[layout.width - 1].isna()
    if not open_ended.any():
        return True
    values = frame.columns[1:] if 0 not in plain and layout.width > 1 else frame.columns
    if separator == WHITESPACE or frame.loc[open_ended, values].isna().all(axis=1).any():
        return False
    with source.open() as stream:
        above = pass_over(stream, layout.first_line - 1)
    separators = sum(occurrences(block, separator) for block in source.blocks()) - occurrences(
        above + judged, separator
    )
    return separators == unjudged * (layout.fields - 1)
