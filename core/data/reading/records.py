"""Text → rows of cells, each with the number of the line it starts on."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...errors import DataError
from .source import Source

WHITESPACE = "whitespace"
MAX_LINE_CHARACTERS = 2**22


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
                raise DataError("A line is over 4 million characters long. Put each row on its own line.")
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
