"""JSON that holds long columns of values, written and read in small pieces.

One call of `json.dumps` or `json.loads` on a large table would stop every other thread until it returned, and would
hold each cell as a Python object.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from linear_playground.core.data import limits
from linear_playground.core.data.plain import plain_pieces, plain_type

ROWS, VALUES, LETTERS = 16_384, 1_024, 16_384  # taken from a column, written and read in one step: about a millisecond
MOST_OUTLINE = 2**24  # letters outside the columns' values, or in one value
# A quotation mark inside a string has a backslash before it, so these match only real keys.
_VALUES_KEY = re.compile(r'[{,]\s*"values"\s*:\s*\[')
_COLUMNS_KEY = re.compile(r'[{,]\s*"columns"\s*:\s*\[')
_LONGEST_KEY = 1_000  # with the spaces around it
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def pieces(content: object) -> Iterator[bytes]:
    """The content as JSON. A frame in it becomes what `to_plain` would make of it."""
    if isinstance(content, pd.DataFrame):
        yield from _frame(content)
    elif isinstance(content, Mapping):
        yield b"{"
        for place, (name, value) in enumerate(content.items()):
            yield f"{',' if place else ''}{_encode(name)}:".encode()
            yield from pieces(value)
        yield b"}"
    else:
        yield _encode(content).encode()


def _frame(frame: pd.DataFrame) -> Iterator[bytes]:
    yield b"["
    for place, (name, column) in enumerate(frame.items()):
        yield f'{"," if place else ""}{{"name":{_encode(str(name))},"type":"{plain_type(column)}","values":['.encode()
        for start in range(0, len(column), ROWS):
            for values in plain_pieces(column.iloc[start : start + ROWS]):
                texts = [_encode(values[at : at + VALUES])[1:-1] for at in range(0, len(values), VALUES)]
                yield f"{',' if start else ''}{','.join(texts)}".encode()
        yield b"]}"
    yield b"]"


class _Text:
    """A stream of text, with what has been read of it and not yet used."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks, self.ahead = iter(blocks), ""

    def fill(self, letters: int) -> bool:
        """Are there so many?"""
        while len(self.ahead) < letters and (block := next(self._blocks, None)) is not None:
            self.ahead += block
        return len(self.ahead) >= letters

    def take(self, letters: int) -> str:
        taken, self.ahead = self.ahead[:letters], self.ahead[letters:]
        return taken


def load(blocks: Iterable[str], check: Callable[[int], None]) -> Any:
    """Like `json.loads`, but each list called "values" is a Series. Raises ValueError for what is not JSON.

    The limit on cells is checked as they come, and `check` is given the bytes that they take so far.
    """
    text, outline = _Text(blocks), ""
    columns: list[pd.Series] = []
    size = width = longest = 0
    while True:
        more = text.fill(LETTERS)
        found = _VALUES_KEY.search(text.ahead)
        start = len(outline)
        outline += text.take(found.end() - 1 if found else len(text.ahead) - (_LONGEST_KEY if more else 0))
        if len(outline) > MOST_OUTLINE:
            raise ValueError("too much besides the tables")
        if _COLUMNS_KEY.search(outline, start):  # another table
            width = longest = 0
        if found:
            parts, rows, width = [], 0, width + 1
            for part in _parts(text):
                parts.append(part)
                rows, size = rows + len(part), size + int(part.memory_usage(index=False, deep=True))
                limits.check_cells(longest := max(longest, rows), width)
                check(size)
            outline += str(len(columns))
            columns.append(pd.concat(parts, ignore_index=True))
        elif not more:
            break

    def with_values(found: dict[str, Any]) -> dict[str, Any]:
        if "values" in found and "type" in found and isinstance(found["values"], int):
            found["values"] = columns[found["values"]]
        return found

    return json.loads(outline, object_hook=with_values)


def _parts(text: _Text) -> Iterator["pd.Series"]:
    """The list that the text starts with."""
    text.take(1)
    values: list[Any] = []
    ended = False
    while not ended:
        some, ended = _some_values(text)
        values += some
        if ended or len(values) >= ROWS:
            part = pd.Series(values)
            yield pd.to_numeric(part, downcast="integer") if part.dtype.kind == "i" else part
            values = []


def _some_values(text: _Text) -> tuple[list[Any], bool]:
    """Those up to a comma between two of them, and whether the list has ended."""
    letters = LETTERS
    while letters <= MOST_OUTLINE:
        end = text.ahead.rfind(",", 0, letters) if text.fill(letters) else len(text.ahead)
        while end > 0:
            try:
                values, used = json.JSONDecoder().raw_decode(f"[{text.ahead[:end]}]")
            except json.JSONDecodeError as error:  # that comma is inside a string, which starts here
                end = text.ahead.rfind(",", 0, min(error.pos, end))
                if error.msg.startswith("Unterminated"):
                    continue
                raise
            text.take(used - 1)
            return values, used <= end + 1
        letters *= 4
    raise ValueError("a list without an end")
