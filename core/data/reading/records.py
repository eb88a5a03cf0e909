"""Text → rows of cells, each with the number of the line it starts on."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...errors import DataError
from ...words import Text
from .source import Source

WHITESPACE = "whitespace"
MAX_LINE_CHARACTERS = 2**22
COMMENT = re.compile(r"\s*(?:#(?! of )[ #!]|#$|// |% |```|@(?:relation|attribute|data)\b|sep=.?$)", re.I)
RULE = re.compile(r"[-=+:_ ]*(?:---|===)[-=+:_ ]*")


class Record(NamedTuple):
    line: int  # counted from 1, as an editor shows it
    cells: list[str]
    stray_quote: bool = False

    @property
    def next_line(self) -> int:
        return self.line + 1 + "".join(self.cells).count("\n")


def read_lines(source: Source, encoding: str) -> Iterator[str]:
    """The lines with their endings, which may be LF, CRLF or CR."""
    with io.TextIOWrapper(source.open(), encoding=encoding, newline="") as text:
        while line := text.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise DataError(Text("A line is over 4 million characters long. Put each row on its own line."))
            # Joined files have byte-order marks in the middle; fixed-width exports pad with NUL.
            yield line.replace("\ufeff", "").replace("\0", "")


def split_records(lines: Iterable[str], separator: str | None) -> Iterator[Record]:
    """Split at `separator`, or not at all when it is None.

    Quotes may hold separators and line breaks. One that is never closed spoils its own line only.
    """
    spaced = separator == WHITESPACE
    delimiter = " " if spaced else separator or "\0"
    unread = (line.replace("\t", " ").strip() + "\n" for line in lines) if spaced else iter(lines)
    put_back: deque[str] = deque()

    def next_line() -> str | None:
        return put_back.popleft() if put_back else next(unread, None)

    def continued(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        for line in iter(next_line, None):
            taken.append(line)
            yield line

    def unquoted(line: str) -> list[str]:
        return line.split() if spaced else line.rstrip("\r\n").split(delimiter)

    number = 1
    for line in iter(next_line, None):
        taken = [line]
        if '"' not in line:
            yield Record(number, unquoted(line))
        else:
            # Only a line with an odd number of quotes can be the start of a longer cell.
            is_open = line.count('"') % 2 == 1
            reader = csv.reader(continued(taken), delimiter=delimiter, skipinitialspace=True, strict=is_open)
            try:
                yield Record(number, next(reader))
            except csv.Error:
                put_back.extendleft(reversed(taken[1:]))
                del taken[1:]
                yield Record(number, [cell.strip().strip('"') for cell in unquoted(line)], stray_quote=True)
        number += len(taken)


def usual_length(rows: list[list[str]]) -> int:
    """The commonest row length. Long rows weigh more, so that title lines cannot outvote a short table."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda length: counts[length] * abs(length - 0.99) ** 0.5, default=0)


def span(cells: list[str]) -> int:
    """The length of a row without its trailing empty cells."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def is_comment(cells: list[str], separator: str | None, full: int | None = None) -> bool:
    """A row of `full` cells or more is data, however it begins."""
    if full is not None and len(cells) >= full and (span(cells) > 1 or full == 1):
        return False
    if separator == WHITESPACE:
        return bool(COMMENT.match(" ".join(cells[:3])))
    if cells[0] == "#" or cells[0].startswith("%"):  # also column names: "#", "% fat"
        return span(cells) == 1 and bool(COMMENT.match(cells[0]))
    return bool(COMMENT.match(cells[0]))
