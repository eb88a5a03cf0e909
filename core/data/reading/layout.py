"""Where a table's names stand, and where its data begins."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ...errors import DataError
from ...words import Text, quoted
from .. import limits
from .cells import Kind
from .conventions import Reading
from .head import Head, as_columns, usual_kind
from .notes import Notes
from .records import COMMENT, RULE, WHITESPACE, Record, is_comment, span, usual_length

SAMPLE_ROWS, SAMPLE_CELLS = 100, 10_000


@dataclass(frozen=True)
class Layout:
    header: Record | None
    first_line: int  # of the data
    fields: int  # cells in a row
    width: int  # the same, without those that trailing separators leave
    sample: list[list[str]]  # the first cells of each column
    kinds: list[Kind]  # what most of those cells are
    separator: str | None = None
    stored: bool = False  # the file holds values, not their text, and a row stops at its last value


def find_layout(
    records: Iterable[Record],
    separator: str | None,
    header: int | bool | None,
    like: Reading | None,
    notes: Notes,
    stored: bool = False,
) -> Layout:
    given = None if header is None or isinstance(header, bool) else header + 1
    top = _first_rows(record for record in records if record.line >= (given or 0))
    if given is not None and (not top or top[0].line != given):
        raise DataError(Text("Line {line:d} holds no column names. Choose another header row.", line=given))
    if given is not None and given > 1:
        notes.add(Text("Skipped {lines:#line} above the header.", lines=given - 1))
    known = _known_names(top, like) if like and like.named and header is None else None
    named_line, full = (known.line, span(known.cells)) if known else (given, None)
    rows = [row for row in top if row.line == named_line or not is_comment(row.cells, separator, full)]
    if not rows:
        raise DataError(Text("The file is empty: it has no rows of data. Export the table again."))
    if stored:
        fields = max(span(row.cells) for row in rows)
        rows = [row._replace(cells=(row.cells + [""] * fields)[:fields]) for row in rows]

    if known:
        at = [row.line for row in rows].index(known.line) + 1
        names: Record | None = rows[at - 1]
    else:
        names, at = _find_names(rows, top, separator, header, like, notes)
    if at == len(rows):
        raise DataError(Text("The file has column names but no rows of data. Export it again, with its rows."))
    skipped = Text("skipped as text above the table, beginning {beginning}.", beginning=quoted(" ".join(top[0].cells)))
    for row in [row for row in top if row.line < (names or rows[at]).line]:
        notes.line(row.line, skipped)
    first_line = rows[at].line
    if known:
        first_line = known.next_line
    elif at and names:
        for line in range(rows[at - 1].next_line, first_line):
            notes.line(line, Text("skipped for holding no data."))

    data = [row.cells for row in rows[at:]]
    fields = usual_length(data if len(data) > 2 or not names else [*data, names.cells])
    width = max((span(row) for row in data if len(row) == fields), default=span(data[0]))
    if known and names and not (width == len(names.cells) + 1 and like and "" in like.columns):
        # The names are sure, so a row of another length is the one at fault.
        fields = len(names.cells)
        width = max(span(row) for row in [*data, names.cells] if span(row) <= fields)
    if names:
        names = _aligned(names, data, width, notes)
        width = max(width, span(names.cells))
    else:
        notes.add(Text("No header row: the columns are numbered."))
    sample = as_columns(data, max(fields, width))
    kinds = [usual_kind(cells) for cells in sample]
    return Layout(names, first_line, len(sample), width, sample, kinds, separator, stored)


def _first_rows(records: Iterable[Record]) -> list[Record]:
    """Enough rows to judge the layout by, stripped, without the empty ones and the ruled lines."""
    rows: list[Record] = []
    lines = cells = 0
    for record in records:
        if len(record.cells) > limits.MAX_COLUMNS:
            raise DataError(
                Text(
                    "Line {line:d} has over {most} columns. Keep fewer columns.",
                    line=record.line,
                    most=limits.MAX_COLUMNS,
                )
            )
        row = [cell.strip() for cell in record.cells]
        if any(row) and not RULE.fullmatch("".join(row)):
            rows.append(record._replace(cells=row))
            if len(rows) > 10_000 or not COMMENT.match(row[0]):
                lines, cells = lines + 1, cells + len(row)
        if lines >= SAMPLE_ROWS or (lines >= 20 and cells >= SAMPLE_CELLS):
            break
    return rows


def _known_names(top: list[Record], like: Reading) -> Record | None:
    """The first row with the most of the training table's names."""
    found = [len(like.of_names(filter(None, row.cells))) for row in top[:SAMPLE_ROWS]]
    return top[found.index(max(found))] if any(found) else None


def _find_names(
    rows: list[Record],
    top: list[Record],
    separator: str | None,
    header: int | bool | None,
    like: Reading | None,
    notes: Notes,
) -> tuple[Record | None, int]:
    """The header, and the place of the first row of data among the rows."""
    head = Head(rows)
    at = 0
    if like and not like.named and header is None:
        while at < len(rows) - 1 and len(rows[at].cells) == 1 < head.fields:
            at += 1
        return None, at
    while isinstance(header, bool | None) and at < len(rows) - 1 and head.is_title(at):
        at += 1
    names = None
    if head.is_header(at) if header is None else header is not False:
        names, at = rows[at], at + 1
        if header is None and separator == WHITESPACE and not -1 <= len(names.cells) - head.fields <= 0:
            names = None  # a sentence, or names with spaces in them: there is no telling which goes where
        while names and not like and at < len(rows) - 1 and head.is_units(at):
            notes.line(rows[at].line, Text("skipped as units or other labels below the column names."))
            at += 1
    elif header is None:
        names = _commented_names([row for row in top if row.line < rows[at].line], head.fields, separator)
        if names:
            notes.line(names.line, Text("a comment, taken for the column names."))
    return names, at


def _commented_names(above: list[Record], fields: int, separator: str | None) -> Record | None:
    """NumPy and gnuplot write the names as a last comment: `# x y`."""
    if not above or not above[-1].cells[0].startswith("#") or fields == 1:
        return None
    first, *rest = above[-1].cells
    cells = [first.lstrip("# "), *rest] if first.strip("#") or separator != WHITESPACE else rest
    is_prose = any(re.search(r"[,.:]$|: ", cell) for cell in cells)
    return above[-1]._replace(cells=cells) if len(cells) == fields and not is_prose else None


def _aligned(names: Record, data: list[list[str]], width: int, notes: Notes) -> Record:
    missing = width - len(names.cells)
    if missing <= 0:
        return names
    if missing == 1 and len({row[0] for row in data}) == len(data) and not any("." in row[0] for row in data):
        notes.add(Text("The header is one name short, as R writes it: the first column is taken to name the rows."))
        return names._replace(cells=["", *names.cells])
    raise DataError(
        Text(
            "The header on line {line:d} has {names:#name} but the rows have {width} cells. Name every column, put "
            "quotes around values that hold the separator, or choose another separator or header row.",
            line=names.line,
            names=len(names.cells),
            width=width,
        )
    )
