"""What each column is good for, and which one is probably the target."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Array, spread_out
from ..errors import DataError
from ..words import Text, listing
from .labels import find_levels, is_ticked
from .times import is_date

Role = Literal["number", "category", "date", "row number", "constant", "free text"]
ROLE_NAMES: dict[Role, Text] = {
    "number": Text("number"),
    "category": Text("category"),
    "date": Text("date"),
    "row number": Text("row number"),
    "constant": Text("constant"),
    "free text": Text("free text"),
}
USEFUL = ("number", "category", "date")
MOST_LEVELS = 100  # of a default feature
MOST_CLASSES = 50

_ID_WORD = (
    r"id|no|nr|nº|n°|№|#|num|index|idx|row|rowid|rownames|serial|sn|unnamed: ?\d+"
    r"|obs|observation|case|sample|subject|patient|student|编号|編號|序号|序號|学号|學號|番号|номер"
)
_ID_NAME = re.compile(rf"(?i:|({_ID_WORD})\.?|.*[\W_](id|no|nr)\.?|(id|row|serial)[\W_].*)|.*[a-z](Id|ID)")
_MEASURE_NAME = re.compile(
    r"(?i)x\d?|y|t|n|(.*[\W_])?(time|hour|day|week|month|year|age|epoch|step|dose|size|level)s?([\W_].*)?"
)


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    gaps: int
    distinct: int  # counted up to MOST_LEVELS + 1 for numbers
    numeric: bool
    whole: bool
    ticked: bool = False  # x or blank

    @property
    def can_be_classes(self) -> bool:
        if self.role in ("date", "constant", "free text"):
            return False
        return self.distinct <= (MOST_CLASSES if self.whole or not self.numeric else 2)

    @property
    def can_be_measured(self) -> bool:
        """Two values are classes, even where they are written as numbers."""
        return self.numeric and self.distinct > 2


def is_number(column: "pd.Series") -> bool:
    return types.is_numeric_dtype(column) and not types.is_bool_dtype(column)


def numbers(column: "pd.Series") -> Array:
    """Floats, with NaN for a gap or an infinity."""
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    return values if column.dtype.kind in "iu" else np.where(np.isinf(values), np.nan, values)


def describe(frame: pd.DataFrame) -> dict[str, Column]:
    return {
        str(name): _describe(str(name), column, place == 0, frame.shape[1])
        for place, (name, column) in enumerate(frame.items())
    }


def redescribe(frame: pd.DataFrame, columns: dict[str, Column], changed: Collection[str]) -> dict[str, Column]:
    return columns | {name: _describe(name, frame[name], name == frame.columns[0], frame.shape[1]) for name in changed}


def _describe(name: str, column: "pd.Series", first: bool, width: int) -> Column:
    n, named_id = len(column), bool(_ID_NAME.fullmatch(name.strip()))
    role: Role
    if is_number(column):
        values = numbers(column)
        values = values[~np.isnan(values)]
        head = pd.unique(values[:1000])
        distinct = len(head if len(head) > MOST_LEVELS or n <= 1000 else pd.unique(column.dropna().to_numpy()))
        whole = column.dtype.kind in "iu" or not (values % 1).any()
        counts_rows = (
            first and whole and n > 2 and len(values) == n and values[0] in (0, 1) and (np.diff(values) == 1).all()
        )
        nameless_or_large = n > 30 or width > 4 or name == "column 1"  # in a small table, 1, 2, 3… may be measured
        identifies = named_id and whole and distinct > 2 and len(pd.unique(values)) > 0.9 * n
        role = (
            "row number"
            if identifies or (counts_rows and nameless_or_large and not _MEASURE_NAME.fullmatch(name))
            else "number"
        )
        return Column(
            name, role if distinct > 1 else "constant", n - len(values), min(distinct, MOST_LEVELS + 1), True, whole
        )
    gaps, distinct = int(column.isna().sum()), column.nunique()
    if is_date(column):
        return Column(name, "date" if distinct > 1 else "constant", gaps, distinct, False, False)
    if distinct <= 10 * MOST_LEVELS:
        distinct = len(find_levels(column)[0])
    if distinct <= 2 and is_ticked(column):
        return Column(name, "category", gaps, 2, False, False, ticked=True)
    scattered = distinct > MOST_LEVELS or (distinct > max(10, (n - gaps) / 2)) or (distinct == n >= 5)
    role = "constant" if distinct + (0 < gaps < n) < 2 else "category"
    if scattered:
        role = "row number" if named_id else "free text"
    return Column(name, role, gaps, distinct, False, False)


def check_named(names: Iterable[str], columns: Collection[str]) -> None:
    if unknown := [name for name in names if name not in columns]:
        raise DataError(
            Text(
                "There is no column {unknown}. The columns are {columns}.",
                unknown=listing(unknown),
                columns=listing(columns, 12),
            )
        )


def guess_target(frame: pd.DataFrame, columns: dict[str, Column]) -> str:
    """The last useful column; or the first, where it stands before a block of like columns."""
    useful = [column for column in columns.values() if column.role in ("number", "category") and column.distinct > 1]
    if not useful:
        raise DataError(
            Text(
                "No column can be predicted: each is a row number, a date, a constant or free text. Check the "
                "separator and the header row, or name a target."
            )
        )
    first, *rest = (column for column in columns.values() if column.role != "row number")
    return first.name if first in useful and _leads_a_block(frame, first, rest) else useful[-1].name


def _leads_a_block(frame: pd.DataFrame, first: Column, rest: list[Column]) -> bool:
    if len(rest) < 3 or not all(column.numeric for column in rest):
        return False
    stem, *stems = (re.sub(r"\d+", "#", column.name) for column in (first, *rest))
    if len(set(stems)) > 1:
        return False
    if stem != stems[0]:  # y, x1, x2, x3; but not a name or a region before its yearly figures
        return first.numeric or first.can_be_classes
    # Without names to go by: a few labels, and then many columns that reach the same top.
    if len(rest) < 16 or not first.can_be_classes:
        return False
    rows = frame.iloc[spread_out(len(frame), 500)]
    tops = rows[[column.name for column in rest]].max().to_numpy(dtype=np.float64)
    alike = bool(np.nanquantile(tops, 0.6) >= 0.9 * np.nanmax(tops))
    return alike and not (first.numeric and np.isclose(rows[first.name].max(), np.nanmax(tops), rtol=0.1))


def default_features(columns: dict[str, Column], target: str) -> list[str]:
    """All useful columns. A row number serves only where nothing else is left, as x does beside y."""
    others = [column for column in columns.values() if column.name != target]
    useful = [column.name for column in others if column.role in USEFUL]
    return useful or [column.name for column in others if column.role == "row number" and column.numeric]
