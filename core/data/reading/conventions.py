"""How a table was read, as plain data, so that another file can be read alike."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from ...arrays import Array
from ...errors import DataError
from ...words import Text
from ..columns import is_number, numbers
from ..frames import as_frame, counterparts
from ..marks import GAPS_IN_TEXT
from ..times import is_date
from .cells import Decimal

ColumnType = Literal["number", "text", "date", "decimal_point", "decimal_comma", "date_day_first", "date_month_first"]


@dataclass(frozen=True)
class ColumnReading:
    type: Literal["number", "text", "date"]
    decimal: Decimal | None = None  # None where no cell had a mark
    day_first: bool | None = None  # None where no date could be read both ways
    unit: str = ""  # a symbol, a unit, or a time's form such as m:ss
    size: float = 0.0  # of a usual number. It tells 1.250 from 1,250 where nothing else does
    gaps: tuple[str, ...] = ()  # words that were read as gaps
    levels: tuple[str, ...] = ()  # marks such as NA that were not

    def __post_init__(self) -> None:
        sound = (
            self.type in ("number", "text", "date")
            and self.decimal in (".", ",", None)
            and isinstance(self.day_first, bool | None)
            and 0 <= self.size < np.inf
            and all(isinstance(word, str) for word in (self.unit, *self.gaps, *self.levels))
        )
        if not sound:
            raise ValueError("not a way to read a column")


@dataclass(frozen=True)
class Reading:
    columns: Mapping[str, ColumnReading] = field(default_factory=dict)
    encoding: str | None = None
    encoding_chosen: bool = False  # by the user
    separator: str | None = None
    named: bool = True  # the file had a header

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "Reading":
        """As much as a frame alone tells."""
        return cls({str(name): _of_column(column) for name, column in as_frame(frame).items()})

    def to_plain(self) -> dict[str, Any]:
        """For JSON."""
        return asdict(self)

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Reading":
        try:
            columns = {
                str(name): ColumnReading(**{**saved, "gaps": tuple(saved["gaps"]), "levels": tuple(saved["levels"])})
                for name, saved in plain["columns"].items()
            }
            encoding, separator = (None if plain[key] is None else str(plain[key]) for key in ("encoding", "separator"))
            return cls(columns, encoding, bool(plain["encoding_chosen"]), separator, bool(plain["named"]))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise DataError(Text("The record of how the table was read is damaged. Read the table again.")) from error

    def of_names(self, names: Iterable[str]) -> dict[str, ColumnReading]:
        """How to read the columns of another file, by the names that they have there."""
        pairs = counterparts(self.columns, names).items()
        return {theirs: self.columns[theirs if theirs in self.columns else ours] for ours, theirs in pairs}


def usual_size(values: Array) -> float:
    sizes = np.abs(values[:: len(values) // 200 + 1].astype(float))
    sizes = np.sort(sizes[(sizes > 0) & (sizes < np.inf)])
    return float(sizes[len(sizes) // 2]) if len(sizes) else 0.0


def _of_column(column: "pd.Series[Any]") -> ColumnReading:
    if is_number(column):
        return ColumnReading("number", size=usual_size(numbers(column)))
    if is_date(column):
        return ColumnReading("date")
    return ColumnReading("text", levels=tuple(sorted(column[column.isin(GAPS_IN_TEXT)].unique())))
