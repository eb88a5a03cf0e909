"""A table as plain data for JSON, which comes back with exactly the same names, types and values."""

from typing import Any

import pandas as pd

from .columns import is_number


def to_plain(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A list of columns, each with a name, a type and its values. A gap is None."""
    return [_column(str(name), column) for name, column in frame.items()]


def _column(name: str, column: "pd.Series") -> dict[str, Any]:
    kind = (
        "integer"
        if column.dtype.kind in "iu"
        else "number"
        if is_number(column)
        else "date"
        if column.dtype.kind == "M"
        else "text"
    )
    if kind == "number":
        column = column.where(column.abs() < float("inf"))  # JSON has no infinity, and `prepare` takes it as a gap
    values = column if is_number(column) else column.astype("str")
    return {
        "name": name,
        "type": kind,
        "values": (values.astype(object).where(column.notna(), None) if column.hasnans else values).tolist(),
    }


def from_plain(columns: list[dict[str, Any]]) -> pd.DataFrame:
    def typed(kind: str, values: list[Any]) -> "pd.Series":
        if kind == "date":
            return pd.to_datetime(pd.Series(values, dtype="str"), format="ISO8601")
        if kind == "integer":
            return pd.to_numeric(pd.Series(values), downcast="integer")
        return pd.Series(values, dtype={"number": "float64", "text": "str"}[kind])

    return pd.DataFrame({str(column["name"]): typed(column["type"], column["values"]) for column in columns})
