"""A visitor's file: read once, and kept in their session only."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from linear_playground.core import DataError, read_table
from linear_playground.core.data.reading import Table

from .sources import Rows, compact


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    raw: bytes = b""  # kept so that the layout can be corrected; a saved experiment has none
    options: dict[str, Any] = field(default_factory=dict)  # for read_table
    table: Table | None = None  # how it was read
    rows: Rows = field(default_factory=lambda: Rows(pd.DataFrame()))
    error: str = ""


def read(name: str, raw: bytes, options: dict[str, Any]) -> Upload:
    try:
        table = read_table(raw, name=name, **options)
    except DataError as error:
        return Upload(name, raw, options, error=str(error))
    table = replace(table, frame=compact(table.frame))
    return Upload(name, raw, options, table, Rows(table.frame, notes=table.notes))
