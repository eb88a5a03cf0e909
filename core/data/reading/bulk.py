"""A large text file in one go, which is ten times faster than row by row.

No rule of its own stands here: the end of the file goes through `Rows`, and the rest must be plainly all data.
"""

from functools import partial
from itertools import islice
from typing import Any

import pandas as pd

from .cells import Decimal
from .notes import Notes
from .parsing import Parsed, parse, parse_text, pass_over
from .records import WHITESPACE, Record, read_lines, split_records
from .rows import FOOTER_ROWS, Rows
from .source import Source, Survey, occurrences


def parse_whole(
    source: Source, facts: Survey, encoding: str, rows: Rows, plain: set[int], decimal: Decimal
) -> Parsed | None:
    """None if some line above the footer may need the rules after all."""
    layout = rows.layout
    separator = layout.separator or ","
    if facts.has_nul or not separator.isascii():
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
    lines = range(layout.first_line, last.line + 1)
    if last.line < facts.lines or facts.tail[len(facts.tail.rstrip()) :].count(b"\n") > 1:
        options["nrows"] = len(lines)
    footer = b"".join(tail[last.line - start + 1 :]) + facts.tail[len(facts.tail.rstrip()) :].partition(b"\n")[2]
    try:
        frame = parse(source, layout, plain, decimal=decimal, **options)
        # One row for each line rules out line breaks in cells and runaway quotes.
        if len(frame) != len(lines) or not _is_all_data(frame, source, footer, rows, plain):
            return None
    except ValueError:
        return None
    list(rows.without_footer(record for record in end if record.line >= last.line))  # for its notes
    return Parsed(frame, lines, partial(parse_text, source, layout, **options))


def _last_row(end: list[Record], rows: Rows) -> Record | None:
    """The last row of data, if these records reach back to it."""
    trial = Rows(rows.layout, Notes(), rows.keep_all)
    kept = list(trial.without_footer(end))
    return kept[-1] if len(kept) > 1 and not trial.footer_rows else None


def _is_all_data(frame: pd.DataFrame, source: Source, footer: bytes, rows: Rows, plain: set[int]) -> bool:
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
        above + footer, separator
    )
    return separators == len(frame) * (layout.fields - 1)
