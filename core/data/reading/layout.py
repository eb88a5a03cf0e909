"""The layout rules: which character separates cells, and which rows are titles, names, units or data."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from ...errors import DataError
from .cells import GAPS, PLAIN_NUMBER, Kind, is_gap, kind
from .notes import Notes, counted, quoted
from .records import WHITESPACE, Record, split_records

SEPARATORS = ("\t", ";", ",", "|", WHITESPACE)  # a tie goes to the one least likely to be mere punctuation
SAMPLE_ROWS, SAMPLE_CELLS = 100, 10_000
MAX_COLUMNS = 50_000
TITLE_ROWS = 15
TYPED: tuple[Kind, ...] = ("number", "date")

COMMENT = re.compile(r"\s*(?:#(?! of )[ #!]|#$|// |% |```|@(?:relation|attribute|data)\b|sep=.?$)", re.I)
RULE = re.compile(r"[-=+:_ ]*(?:---|===)[-=+:_ ]*")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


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
    if _is_one_column(lines):
        return None
    lines = [line for line in lines if line.strip()]
    text = "".join(lines)
    best, best_score = None, 0.0
    for mark in SEPARATORS:
        if best_score < 1 and (mark == WHITESPACE or mark in text) and (score := _score(lines, mark)) > best_score:
            best, best_score = mark, score
    return best


def _is_one_column(lines: list[str]) -> bool:
    """One name directly above values that only seem to split, such as 1,5 or 31 Jan 2024 or Room 1."""
    name, *values = [line.strip() for line in lines] or [""]
    if re.search(r"[,;\t|]", name) or kind(name) != "word" or not values or not values[0]:
        return False
    if any(re.search(r"[\t;|]", value) for value in values):
        return False
    numbered = " " not in name and all(re.fullmatch(r"[^\W\d]+( \d+)?|", value) for value in values)
    return numbered or all(kind(value) != "word" for value in values)


def _score(lines: list[str], separator: str) -> float:
    rows = [[cell.strip() for cell in record.cells] for record in split_records(lines, separator)]
    fields = _usual_length([row for row in rows if len(row) > 1])
    even = [row for row in rows if span(row) <= fields <= len(row)]
    single = sum(len(row) == 1 for row in rows)
    if fields < 2 or len(even) * fields <= single or (len(even) == 1 and single > 1):
        return 0
    # Spaces between words are usually just that.
    if separator == WHITESPACE and len(even) < len(rows) and not any("number" in map(kind, r) for r in even):
        return 0
    # A cell that holds another separator, or a run of numbers, was probably cut in the wrong place.
    number_run = r"^[-+\de]+ [-+\de ]+$" if separator == "," else r"\d  +[-+.]?\d"
    suspect = re.compile(rf"[\t;,|]|{number_run}")
    miscut = sum(any(suspect.search(cell) and kind(cell) == "word" for cell in row[:20]) for row in even)
    return (len(even) - 0.4 * miscut) / len(rows)


def _usual_length(rows: list[list[str]]) -> int:
    """The commonest row length. Long rows weigh more, so that title lines cannot outvote a short table."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda length: counts[length] * abs(length - 0.99) ** 0.5, default=0)


def span(cells: list[str]) -> int:
    """The length of a row without its trailing empty cells."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def is_comment(cells: list[str], separator: str | None) -> bool:
    if separator == WHITESPACE:
        return bool(COMMENT.match(" ".join(cells[:3])))
    if cells[0] == "#" or cells[0].startswith("%"):  # also column names: "#", "% fat"
        return span(cells) == 1 and bool(COMMENT.match(cells[0]))
    return bool(COMMENT.match(cells[0]))


def _columns(rows: list[list[str]], fields: int) -> list[list[str]]:
    padded = [row if len(row) == fields else (row + [""] * fields)[:fields] for row in rows]
    return [list(column) for column in zip(*padded, strict=True)] or [[] for _ in range(fields)]


def _usual_kind(column: list[str]) -> Kind:
    filled = [cell for cell in column if cell not in GAPS]
    kinds = [kind(cell) for cell in filled[:: -1 - len(filled) // 12]]
    usual: tuple[Kind, ...] = ("number", "date", "word")
    return max(usual, key=kinds.count) if any(map(kinds.count, usual)) else "empty"


def _first_rows(records: Iterable[Record]) -> list[Record]:
    """Enough rows to judge the layout by, stripped, without the empty ones and the ruled lines."""
    rows: list[Record] = []
    count = cells = 0
    for record in records:
        if len(record.cells) > MAX_COLUMNS:
            raise DataError(f"Line {record.line} has over {MAX_COLUMNS:,} columns. Keep fewer columns.")
        row = [cell.strip() for cell in record.cells]
        if any(row) and not RULE.fullmatch("".join(row)):
            rows.append(record._replace(cells=row))
            if len(rows) > 10_000 or not COMMENT.match(row[0]):
                count, cells = count + 1, cells + len(row)
        if count >= SAMPLE_ROWS or (count >= 20 and cells >= SAMPLE_CELLS):
            break
    return rows


class _Head:
    """The top of a table, with the questions that find its header."""

    def __init__(self, rows: list[Record]) -> None:
        self.rows, self.fields = rows, _usual_length([row.cells for row in rows])
        even = [row.cells for row in rows if len(row.cells) == self.fields]
        self.width = sum(map(any, zip(*even, strict=True)))
        # The lower half is data, whatever stands above it.
        self.lower = _columns(even[min(len(even) // 2, max(1, len(even) - 4)) :], self.fields)
        self.kinds = [_usual_kind(column) for column in self.lower]
        self.count = cache(self._count)

    def is_new(self, at: int, j: int) -> bool:
        """The cell never comes again in its column, except in a copy of its whole row."""
        cells = self.rows[at].cells
        return not any(row.cells[j : j + 1] == [cells[j]] and row.cells != cells for row in self.rows[at:])

    def _count(self, at: int) -> tuple[int, int]:
        """In the columns of numbers or dates, how many of a row's cells are labels, and how many values."""
        cells = zip(self.rows[at].cells, self.kinds, strict=False)
        found = {j: kind(cell) == usual for j, (cell, usual) in enumerate(cells) if usual in TYPED}
        others = [j for j, fits in found.items() if not fits and not is_gap(self.rows[at].cells[j])]
        return sum(self.is_new(at, j) for j in others), sum(found.values())

    def is_names(self, at: int) -> bool:
        labels, values = self.count(at)
        return labels > values or self.has_numbers_for_names(at)

    def has_numbers_for_names(self, at: int) -> bool:
        """Years, hours or wavelengths: a rising or falling run of numbers that is unlike the data."""
        cells = self.rows[at].cells[: self.fields]
        places = [j for j, cell in enumerate(cells) if PLAIN_NUMBER["."].fullmatch(cell)]
        run = [float(cells[j]) for j in places]
        steps = {b - a for a, b in pairwise(run)}
        if not run or min(steps, default=1) <= 0 <= max(steps, default=-1):
            return False
        if self.count(at)[0] and self.kinds[0] in TYPED and re.fullmatch(r"\D+", cells[0]):
            return len(run) > 3 or run == sorted(run)
        under = [cell for j in places for cell in self.lower[j][-10:] if kind(cell) == "number"]
        words_are_new = [self.is_new(at, j) for j in range(len(cells)) if self.kinds[j] == "word"]
        if not steps or not all(words_are_new):
            return False
        if all(_YEAR.fullmatch(cells[j]) for j in places):
            return sum(bool(_YEAR.fullmatch(cell)) for cell in under) <= len(under) / 2
        if run[0] == 0 and steps == {1}:  # as pandas numbers its columns
            return len(run) > 3 or not cells[0] or all("." in cell for cell in under)
        return len(run) > 3 and len(steps) == 1 and bool(words_are_new)

    def is_title(self, at: int) -> bool:
        """A lone phrase; or export details, group names or a long title, above a better row of names."""
        cells = self.rows[at].cells
        filled = [cell for cell in cells if cell]
        alone = len(filled) == 1 < self.width and kind(filled[0]) == "word"
        if alone and (cells[0] or self.width > 2 or len(cells) < self.fields):
            return True
        if not set(TYPED) & set(self.kinds):
            return len(filled) <= self.width / 2 < sum(map(bool, self.rows[at + 1].cells))
        whole = len(filled) == self.width and self.count(at)[0] > 0 == self.count(at)[1]
        for below in range(at + 1, min(at + TITLE_ROWS, len(self.rows) - 1)):
            before, names = self.rows[below - 1 : below + 1]
            if len(names.cells) >= self.fields - 1 and names.cells != cells and self.is_names(below):
                apart = names.line > before.next_line
                if apart or filled[0].endswith(":") or self.is_outdone(at, below):
                    return True
            elif (whole or below > at + 3) and self.count(below)[1] > self.count(below)[0]:
                break  # the data has begun
        return False

    def is_outdone(self, at: int, below: int) -> bool:
        """The lower row makes the better header: it fits the table, names more columns or is all words."""
        upper, lower = self.rows[at].cells, self.rows[below].cells
        labels, values = self.count(at)
        if len(upper) != len(lower) == self.fields and span(upper) != self.width:
            return True
        if (values and not labels and span(upper) > self.width / 2) or len(upper) == self.fields < span(lower):
            return False  # the upper row is data, or the lower one is malformed
        more_names = len(set(lower) - {""}) - len(set(upper) - {""}) - (not upper[0])
        mixed, wordy = (
            any(kind(cell) in TYPED for cell in upper),
            set(map(kind, lower)) <= {"word", "empty"},
        )
        return more_names > 0 or (more_names == 0 and mixed and wordy)

    def is_header(self, at: int) -> bool:
        if any(self.count(at)):
            return self.is_names(at)
        # With only words to go by: names do not come again further down.
        cells = self.rows[at].cells
        new = sum(self.is_new(at, j) for j, cell in enumerate(cells) if kind(cell) == "word")
        return new > sum(map(bool, cells)) / 2

    def is_units(self, at: int) -> bool:
        labels, values = self.count(at)
        words = sum(kind(cell) == "word" for cell in self.rows[at].cells)
        return not values and span(self.rows[at].cells) <= self.fields and (labels > 1 or labels == words == 1)


def find_layout(
    records: Iterable[Record], separator: str | None, header: int | bool | None, ragged: bool, notes: Notes
) -> Layout:
    """Find the header and the first row of data. In a `ragged` source, rows stop at their last value."""
    given = None if header is None or isinstance(header, bool) else header + 1
    top = _first_rows(record for record in records if record.line >= (given or 0))
    if given is not None and (not top or top[0].line != given):
        raise DataError(f"Line {given} holds no column names. Choose another header row.")
    rows = [row for row in top if row.line == given or not is_comment(row.cells, separator)]
    if not rows:
        raise DataError("The file is empty: it has no rows of data. Export the table again.")
    if ragged:
        fields = max(span(row.cells) for row in rows)
        rows = [row._replace(cells=(row.cells + [""] * fields)[:fields]) for row in rows]
    head = _Head(rows)

    at = 0
    while given is None and at < len(rows) - 1 and head.is_title(at):
        at += 1
    names = None
    if head.is_header(at) if header is None else header is not False:
        names, at = rows[at], at + 1
        if header is None and separator == WHITESPACE and not -1 <= len(names.cells) - head.fields <= 0:
            names = None  # a sentence, or names with spaces in them: there is no telling which goes where
        while names and at < len(rows) - 1 and head.is_units(at):
            notes.line(rows[at].line, "skipped as units or other labels below the column names.")
            at += 1
    elif header is None:
        names = _commented_names([row for row in top if row.line < rows[at].line], head.fields, separator)
        if names:
            notes.line(names.line, "a comment, taken for the column names.")
    if at == len(rows):
        raise DataError("The file has column names but no rows of data. Export it again, with its rows.")
    for row in [row for row in top if row.line < (names or rows[at]).line]:
        notes.line(row.line, f"skipped as text above the table, beginning {quoted(' '.join(top[0].cells))}.")
    if given is not None and given > 1:
        notes.add(f"Skipped {counted(given - 1, 'line')} above the header.")

    if at and names:
        for line in range(rows[at - 1].next_line, rows[at].line):
            notes.line(line, "skipped for holding no data.")

    data = [row.cells for row in rows[at:]]
    fields = _usual_length(data if len(data) > 2 or not names else [*data, names.cells])
    width = max((span(row) for row in data if len(row) == fields), default=span(data[0]))
    if names:
        names = _aligned(names, data, width, notes)
        width = max(width, span(names.cells))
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
    is_prose = any(re.search(r"[,.:]$|: ", cell) for cell in cells)
    return above[-1]._replace(cells=cells) if len(cells) == fields and not is_prose else None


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
