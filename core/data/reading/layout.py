"""The layout rules: which character separates cells, and which rows are titles, names, data or footers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ...errors import DataError
from .cells import PLAIN_NUMBER, Kind, kind
from .notes import Notes, counted, listing, quoted
from .records import WHITESPACE, Record, split_records

SEPARATORS = ("\t", ";", ",", "|", WHITESPACE)  # a tie goes to the one least likely to be mere punctuation
SAMPLE_ROWS, SAMPLE_CELLS = 200, 20_000
MAX_COLUMNS = 50_000
FOOTER_ROWS = 30

COMMENT = re.compile(r"\s*(?:#(?! of )[ #!]|#$|// |% |```|@(?:relation|attribute|data)\b|sep=.?$)", re.I)
_RULE = re.compile(r"[-=+:_ ]*(?:---|===)[-=+:_ ]*")
_REMARK = re.compile(r"[#*©]|(?:notes?|sources?)\b|.*(?:: |:$|：)|\(\d+ rows?", re.I)
_TOTAL = re.compile(
    r"(?:(?:grand )?totals?|totale|sum|summe|gesamt|totaal|итого|всего|合计|总计|合計|總計|합계)(?: ?[:(].*)?",
    re.I,
)
_AVERAGE = re.compile(r"(?:average|mean|avg|median|count|min|max|平均值?):?", re.I)


@dataclass(frozen=True)
class Layout:
    header: Record | None
    first_line: int  # of the data
    fields: int  # cells in a row
    width: int  # the same, without those that trailing separators leave
    sample: list[list[str]]  # the first cells of each column
    kinds: list[Kind]  # what most of those cells are


def choose_separator(lines: list[str]) -> str | None:
    """The separator that cuts the most lines into equal numbers of clean cells. None for a single column."""
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0] if lines else "", re.I):
        return declared[1]
    lines = [line for line in lines if line.strip() and not COMMENT.match(line)] or lines
    if lines and not re.search(r"[,;\t|]", lines[0]) and kind(lines[0].strip()) == "word":
        values = [line.strip() for line in lines[1:]]
        if values and all(kind(value) != "word" and not re.search(r"[\t;|]", value) for value in values):
            return None  # one name above values such as 1,5 or 31 Jan 2024
    text = "".join(lines)
    scores = {mark: _score(lines, mark) for mark in SEPARATORS if mark == WHITESPACE or mark in text}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def _score(lines: list[str], separator: str) -> float:
    rows = [[cell.strip() for cell in record.cells] for record in split_records(lines, separator)]
    fields = _usual_length([row for row in rows if len(row) > 1])
    even = [row for row in rows if _span(row) <= fields <= len(row)]
    single = sum(len(row) == 1 for row in rows)
    if fields < 2 or len(even) * fields <= single or (len(even) == 1 and single > 1):
        return 0
    # Spaces between words are usually just that.
    if separator == WHITESPACE and len(even) < len(rows) and not any("number" in map(kind, r) for r in even):
        return 0
    # A cell that holds another separator, or a run of numbers, was probably cut in the wrong place.
    number_run = r"^\d+ +[-+]?\d+$" if separator == "," else r"\d  +[-+.]?\d"
    suspect = re.compile(rf"[\t;,|]|{number_run}")
    miscut = sum(any(suspect.search(cell) and kind(cell) == "word" for cell in row[:20]) for row in even)
    return (len(even) - 0.4 * miscut) / len(rows)


def _usual_length(rows: list[list[str]]) -> int:
    """The row length that accounts for the most cells, so that short title lines cannot outvote a table."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda length: (counts[length] * (length - 0.99), -length), default=0)


def _span(cells: list[str]) -> int:
    """The length of a row without its trailing empty cells."""
    span = len(cells)
    while span and not cells[span - 1].strip():
        span -= 1
    return span


def _is_comment(cells: list[str], separator: str | None) -> bool:
    if separator == WHITESPACE:
        return bool(COMMENT.match(" ".join(cells[:3])))
    if cells[0] == "#" or cells[0].startswith("%"):  # also column names: "#", "% fat"
        return _span(cells) == 1 and bool(COMMENT.match(cells[0]))
    return bool(COMMENT.match(cells[0]))


def _columns(rows: list[list[str]], fields: int) -> list[list[str]]:
    padded = [row[:fields] + [""] * (fields - len(row)) for row in rows]
    return [list(column) for column in zip(*padded, strict=True)] or [[] for _ in range(fields)]


def _usual_kind(column: list[str]) -> Kind:
    kinds = Counter(kind(cell) for cell in set(column[-30:]) | set(column[::10]))
    usual: tuple[Kind, ...] = ("number", "date", "word")
    return max(usual, key=kinds.__getitem__) if kinds.keys() & usual else "empty"


def _first_rows(records: Iterable[Record]) -> list[Record]:
    """Enough rows to judge the layout by, stripped, without the empty ones and the ruled lines."""
    rows: list[Record] = []
    count = cells = 0
    for record in records:
        if len(record.cells) > MAX_COLUMNS:
            raise DataError(f"Line {record.line} has over {MAX_COLUMNS:,} columns. Keep fewer columns.")
        row = [cell.strip() for cell in record.cells]
        if any(row) and not _RULE.fullmatch("".join(row)):
            rows.append(record._replace(cells=row))
            if len(rows) > 10_000 or not COMMENT.match(row[0]):
                count, cells = count + 1, cells + len(row)
        if count >= SAMPLE_ROWS or (count >= 20 and cells >= SAMPLE_CELLS):
            break
    return rows


class _Head:
    """The top of a table, with the questions that find its header."""

    def __init__(self, rows: list[Record], fields: int) -> None:
        self.rows, self.fields = rows, fields
        even = [row.cells for row in rows if len(row.cells) == fields]
        self.width = sum(map(any, _columns(even, fields)))
        self.below = _columns(even[1:] or even, fields)
        lower = _columns(even[len(even) // 2 :], fields)
        self.kinds = [_usual_kind(column) for column in lower]

    def is_new(self, row: Record, column: int) -> bool:
        """The cell never comes again in its column, except in a copy of its whole row."""
        return not any(
            other.line > row.line and other.cells[column : column + 1] == [row.cells[column]]
            for other in self.rows
            if other.cells != row.cells
        )

    def count(self, row: Record) -> tuple[int, int]:
        """How many of the row's cells above numbers or dates are labels, and how many are values."""
        labels = values = 0
        for j, (cell, usual) in enumerate(zip(row.cells, self.kinds, strict=False)):
            if usual in ("number", "date"):
                found = kind(cell)
                values += found == usual
                labels += found not in (usual, "empty", "gap") and self.is_new(row, j)
        return labels, values

    def is_labels(self, row: Record) -> bool:
        labels, values = self.count(row)
        return labels > 0 and not values

    def is_title(self, at: int) -> bool:
        row, after = self.rows[at], self.rows[at + 1 : at + 12]
        filled = [cell for cell in row.cells if cell]
        # Export details (“Created, 2024-01-31”) and long titles give way to a fuller row of names below.
        for before, later in pairwise([row, *after]):
            if self.is_labels(later) and len(later.cells) >= self.fields - 1:
                apart = later.line > before.line + 1 + "".join(before.cells).count("\n")
                fuller = len(set(later.cells) - {""}) > len(set(filled)) + (not row.cells[0])
                misfit = len(row.cells) != len(later.cells) == self.fields and _span(row.cells) != self.width
                if not self.is_labels(row) or len(filled) < self.width:
                    if apart or fuller or _REMARK.match(filled[0]):
                        return True
                if misfit:
                    return True
                break
        if len(filled) == 1 < self.width and kind(filled[0]) == "word":
            return bool(row.cells[0]) or self.width > 2 or len(row.cells) < self.fields
        words_only = not {"number", "date"} & set(self.kinds)
        return words_only and bool(after) and len(filled) <= self.width / 2 and len(row.cells) < self.fields

    def is_header(self, row: Record) -> bool:
        labels, values = self.count(row)
        if not labels and not values:  # only words to go by: names do not come again further down
            new = [self.is_new(row, j) for j, cell in enumerate(row.cells) if kind(cell) == "word"]
            return sum(new) > len(row.cells[: self.width]) / 2 or (len(new) == 1 and not row.cells[0])
        return labels >= values or self.has_numbers_for_names(row, labels)

    def has_numbers_for_names(self, row: Record, labels: int) -> bool:
        """Years, hours or wavelengths: a steady run of numbers, which the rows below are not."""
        places = [j for j, cell in enumerate(row.cells[: self.fields]) if PLAIN_NUMBER["."].fullmatch(cell)]
        run = [float(row.cells[j]) for j in places]
        steps = {b - a for a, b in pairwise(run)}
        if not steps or min(steps) <= 0 <= max(steps):
            return False
        under = [cell for j in places for cell in self.below[j][-10:] if kind(cell) == "number"]
        if all(re.fullmatch(r"(?:19|20)\d\d", row.cells[j]) for j in places):
            return labels > 0 or not all(re.fullmatch(r"(?:1[89]|2[01])\d\d", cell) for cell in under)
        if labels or (run[0] == 0 and steps == {1} and (len(run) > 3 or all("." in cell for cell in under))):
            return True
        words = [j for j, usual in enumerate(self.kinds[: len(row.cells)]) if usual == "word"]
        steady = len(run) > 3 and len(steps) == 1
        return steady and bool(words) and all(self.is_new(row, j) for j in words)


def find_layout(
    records: Iterable[Record], separator: str | None, header: int | bool | None, ragged: bool, notes: Notes
) -> Layout:
    """Find the header and the first row of data. In a `ragged` source, rows stop at their last value."""
    given = None if header is None or isinstance(header, bool) else header + 1
    top = _first_rows(record for record in records if record.line >= (given or 0))
    if given is not None and (not top or top[0].line != given):
        raise DataError(f"Line {given} holds no column names. Choose another header row.")
    rows = [row for row in top if row.line == given or not _is_comment(row.cells, separator)]
    if not rows:
        raise DataError("The file is empty: it has no rows of data. Export the table again.")
    if ragged:
        fields = max(_span(row.cells) for row in rows)
        rows = [row._replace(cells=(row.cells + [""] * fields)[:fields]) for row in rows]
    head = _Head(rows, _usual_length([row.cells for row in rows]))

    at = 0
    while given is None and at < len(rows) - 1 and head.is_title(at):
        at += 1
    names: Record | None = None
    if head.is_header(rows[at]) if header is None else header is not False:
        names, at = rows[at], at + 1
        if header is None and separator == WHITESPACE and not -1 <= len(names.cells) - head.fields <= 0:
            names = None  # a sentence, or names with spaces in them: there is no telling which goes where
        while (
            names
            and at < len(rows) - 1
            and head.is_labels(rows[at])
            and head.count(rows[at])[0] >= (min(2, sum(usual in ("number", "date") for usual in head.kinds)))
        ):
            notes.line(rows[at].line, "skipped as units or other labels below the column names.")
            at += 1
    if at == len(rows):
        raise DataError(
            "The file has column names but no rows of data. Export the table again, with its rows."
        )
    data = [row.cells for row in rows[at:]]
    if names is None and header is None:
        names = _commented_names([row for row in top if row.line < rows[at].line], head.fields, separator)
    for row in top:
        if row.line < (names or rows[at]).line:
            notes.line(
                row.line, f"skipped as text above the table, which begins {quoted(' '.join(top[0].cells))}."
            )
    if given is not None and given > 1:
        notes.add(f"Skipped {counted(given - 1, 'line')} above the header.")

    fields = _usual_length(data)
    width = max(_span(row) for row in data if len(row) == fields)
    if names:
        names = _aligned(names, data, width, notes)
        width = max(width, _span(names.cells))
    else:
        notes.add("No header row: the columns are numbered.")
    sample = _columns(data, max(fields, width))
    return Layout(names, rows[at].line, len(sample), width, sample, [_usual_kind(cells) for cells in sample])


def _commented_names(above: list[Record], fields: int, separator: str | None) -> Record | None:
    """NumPy and gnuplot write the names as a last comment: `# x y`."""
    if not above or not above[-1].cells[0].startswith("#") or fields == 1:
        return None
    first, *rest = above[-1].cells
    cells = [first.lstrip("# "), *rest] if first.strip("#") or separator != WHITESPACE else rest
    return above[-1]._replace(cells=cells) if len(cells) == fields else None


def _aligned(names: Record, data: list[list[str]], width: int, notes: Notes) -> Record:
    missing = width - len(names.cells)
    if missing <= 0:
        return names
    if missing == 1 and len({row[0] for row in data}) == len(data) and not any("." in row[0] for row in data):
        notes.add("The header is one name short, as R writes it: the first column is taken to name the rows.")
        return names._replace(cells=["", *names.cells])
    raise DataError(
        f"The header on line {names.line} has {counted(len(names.cells), 'name')} but the rows have {width} "
        "cells. Name every column, put quotes around values that hold the separator, or choose another "
        "separator or header row."
    )


def is_footer(cells: list[str], layout: Layout) -> bool:
    """Whether a row at the end of the table is a total or a remark."""
    filled = [(j, cell.strip()) for j, cell in enumerate(cells[: layout.fields]) if cell.strip()]
    if not filled:
        return True
    j, label = filled[0]
    if kind(label) != "word" or layout.sample[j].count(label) > 1:
        return False
    misplaced = layout.kinds[j] in ("number", "date")
    if _TOTAL.fullmatch(label) or (misplaced and _AVERAGE.fullmatch(label)):
        return layout.width > 1 or misplaced
    if len(filled) == 1 and layout.width > 1:
        return misplaced or layout.width > 2 or bool(_REMARK.match(label))
    sparse = len(cells) != layout.fields or len(filled) <= layout.width / 2
    return sparse and (misplaced or bool(_REMARK.match(label)))


def data_rows(
    records: Iterable[Record], layout: Layout, separator: str | None, ragged: bool, notes: Notes
) -> Iterator[Record]:
    """The rows of data, each with `layout.fields` cells. Every other line gets a note."""
    names = [cell.casefold() for cell in layout.header.cells] if layout.header else []
    del names[_span(names) :]
    too_long: list[int] = []
    kept = 0
    for record in _without_footer(records, layout, notes):
        line, cells, stray_quote = record
        span = _span(cells)
        first = cells[0].strip() if span else ""
        if not span or (first[:1] in "-=+:" and _RULE.fullmatch("".join(cells))):
            notes.line(line, "empty, so skipped.")
        elif first[:1] in "#/%`" and _is_comment([first, *cells[1:]], separator):
            notes.line(line, "skipped as a comment.")
        elif span == len(names) and all(
            a.strip().casefold() == b for a, b in zip(cells, names, strict=False)
        ):
            notes.line(line, "skipped as a repeat of the header.")
        elif span == 1 < layout.width and layout.kinds[0] != "word" and kind(first) == "word":
            notes.line(line, "skipped as a remark between the rows.")
        elif len(cells) > layout.fields and span > layout.width:
            too_long.append(line)
            notes.line(line, f"skipped for having more than the {counted(layout.width, 'cell')} of a row.")
        else:
            if stray_quote:
                notes.line(line, "a quotation mark that is never closed was ignored.")
            if len(cells) < layout.width and not ragged:
                notes.line(line, f"fewer than the {layout.width} cells of a row; the last ones are gaps.")
            if len(cells) != layout.fields:
                record = record._replace(cells=(cells + [""] * layout.fields)[: layout.fields])
            kept += 1
            yield record
    if len(too_long) > max(2, kept / 10):
        raise DataError(
            f"Lines {listing(too_long)} have more than the {counted(layout.width, 'cell')} of the other rows. "
            "Put quotes around values that hold the separator, or choose another separator."
        )
    if not kept:
        raise DataError("The file has no rows of data. Check the header row and the separator.")


def _without_footer(records: Iterable[Record], layout: Layout, notes: Notes) -> Iterator[Record]:
    held: list[Record] = []
    blank: list[int] = []
    for record in records:
        if record.line < layout.first_line:
            continue
        if not _span(record.cells):
            if len(blank) < 10_000:
                blank.append(record.line)
            continue
        for line in blank:  # only those with a row after them are worth a word
            notes.line(line, "empty, so skipped.")
        blank.clear()
        held.append(record)
        if len(held) == 2 * FOOTER_ROWS:
            yield from held[:FOOTER_ROWS]
            del held[:FOOTER_ROWS]
    end = len(held)
    while end > 1 and is_footer(held[end - 1].cells, layout):
        end -= 1
    yield from held[:end]
    for record in held[end:]:
        notes.line(
            record.line, f"skipped as a total or footer, which begins {quoted(' '.join(held[end].cells))}."
        )
