"""A table as plain data for JSON, which comes back with exactly the same names, types and values.

Long columns are converted in pieces, between which other threads get their turn.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from . import limits
from .columns import is_number
from .times import from_iso, is_date

PIECE = 100_000


def to_plain(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A list of columns, each with a name, a type and its values. A gap is None."""
    return [
        {"name": str(name), "type": plain_type(column), "values": [v for piece in plain_pieces(column) for v in piece]}
        for name, column in frame.items()
    ]


def plain_type(column: "pd.Series") -> str:
    if column.dtype.kind in "iu":
        return "integer"
    if is_number(column):
        return "number"
    return "date" if is_date(column) else "text"


def plain_pieces(column: "pd.Series") -> Iterator[list[Any]]:
    """A column's values a piece at a time, for a caller that writes them out as they come."""
    for start in range(0, len(column), PIECE):
        piece = column.iloc[start : start + PIECE]
        if plain_type(column) == "number":
            piece = piece.where(piece.abs() < float("inf"))  # JSON has no infinity, and `prepare` takes it as a gap
        values = piece if is_number(piece) else piece.astype("str")
        yield (values.astype(object).where(piece.notna(), None) if piece.hasnans else values).tolist()


def from_plain(columns: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """The columns may come one at a time, so that only one is ever held as a list."""
    typed: dict[str, pd.Series] = {}
    rows = 0
    for column in columns:
        values = column["values"]
        rows = max(rows, len(values))
        limits.check_cells(rows, len(columns) if isinstance(columns, list) else len(typed) + 1)
        pieces = [_typed(column["type"], values[at : at + PIECE]) for at in range(0, max(len(values), 1), PIECE)]
        typed[str(column["name"])] = pd.concat(pieces, ignore_index=True) if len(pieces) > 1 else pieces[0]
    return pd.DataFrame(typed, copy=False)


def _typed(kind: str, values: list[Any]) -> "pd.Series":
    if kind == "date":
        dates = from_iso(cells := pd.Series(values, dtype="str"))
        if dates.count() < cells.count():
            raise ValueError("not dates")
        return dates
    if kind == "integer":
        return pd.to_numeric(pd.Series(values), downcast="integer")
    return pd.Series(values, dtype={"number": "float64", "text": "str"}[kind])
