"""A visitor's file: read once, and kept in their session only."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from linear_playground.core import DataError, read_table
from linear_playground.core.data.columns import default_features, guess_target
from linear_playground.core.data.reading import Reading, Table
from linear_playground.core.lazy import lazy
from linear_playground.core.words import Text, reason

from .sources import Rows, compact


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    raw: bytes = b""  # kept so that the layout can be corrected; a saved experiment has none
    options: dict[str, Any] = field(default_factory=dict)  # for read_table
    table: Table | None = None  # how it was read
    rows: Rows = field(default_factory=lambda: Rows(pd.DataFrame()))
    error: str = ""
    like: Reading | None = None  # the training table's reading, which this one followed
    public: bool = False  # every visitor starts with it

    @lazy
    def size(self) -> int:
        """In bytes."""
        return len(self.raw) + int(self.rows.frame.memory_usage(deep=True).sum())

    def refused(self, error: str) -> "Upload":
        """With just what it takes to try another reading."""
        table = self.table and replace(self.table, frame=self.table.frame.head(0).copy(), read_text=None)
        return Upload(self.name, self.raw, self.options, table, error=error)


def read(
    name: str,
    raw: bytes,
    options: dict[str, Any],
    like: Reading | None = None,
    check: Callable[[int], None] | None = None,
) -> Upload:
    """`check` is given the bytes that the reading will take, and may raise."""
    try:
        table = read_table(raw, like=like, check=check, **options)
    except DataError as error:
        return Upload(name, raw, options, error=reason(error))
    table = replace(table, frame=compact(table.frame))
    return Upload(name, raw, options, table, Rows(table.frame, notes=table.notes, read_as=table.reading), like=like)


def for_training(upload: Upload) -> Upload:
    """The same, or refused where no choice of target and features could give a model."""
    if upload.error:
        return upload
    frame, columns = upload.rows.frame, upload.rows.columns
    size = Text("{rows:#row} and {columns:#column}", rows=len(frame), columns=frame.shape[1])
    if len(frame) < 2 or frame.shape[1] < 2:
        return upload.refused(Text("It has {size}, but a model needs at least two of each. Is it a table?", size=size))
    # Where no text ever repeats, as in prose that happens to have commas, there is nothing to learn from.
    telling = [c.name for c in columns.values() if c.numeric or c.role == "date" or c.distinct < len(frame) - c.gaps]
    if not telling:
        return upload.refused(
            Text("It has {size}, with no number and no label that repeats. Is it a table?", size=size)
        )
    try:
        target = guess_target(frame, columns)
    except DataError as error:
        return upload.refused(reason(error))
    if not default_features(columns, target) and all(n == target or columns[n].role == "constant" for n in telling):
        return upload.refused(
            Text(
                "It has {size}, but none that “{target}” could be predicted from. Check the separator.",
                size=size,
                target=target,
            )
        )
    return upload
