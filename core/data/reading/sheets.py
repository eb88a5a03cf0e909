"""A sheet's values → rows of text cells, as it shows them, so that it follows the same rules as a text file."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ...words import Text
from .looks import PADDING, Look, Looks
from .notes import Notes
from .records import Record

DAY_ZERO, DAY_ZERO_1904 = datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)
LAST_DAY = 2_900_000
_ISO_DURATION = re.compile(r"^(-?)PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S$")
_POINT_AND_THREE = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
UNSAVED_FORMULA = Text(
    "a formula has no saved value, so it was read as a gap. Open the workbook in a spreadsheet, and save it again."
)


@dataclass(frozen=True)
class Sheet:
    values: Callable[[], Iterable[list[Any]]]  # the rows, from cell A1
    looks: Looks
    day_zero: datetime.datetime = DAY_ZERO
    # Found by `records`: each column and cell where 1.234 is typed text, which may mean 1234, and not a number.
    typed_numbers: set[tuple[int, str]] = field(default_factory=set)

    def records(self, notes: Notes | None = None) -> Iterator[Record]:
        notes = notes or Notes()
        merged: dict[int, list[tuple[int, int]]] = {}
        for column, first, last in self.looks.merged:
            merged.setdefault(first, []).append((column, last))
        carried: dict[int, tuple[str, int]] = {}
        for row, values in enumerate(self.values()):
            cells = list(map(_text, values))
            for column, value in enumerate(values):
                if type(value) is str and value[-4:-3] == "." and _POINT_AND_THREE.fullmatch(value):
                    self.typed_numbers.add((column, value))
            unsaved = False
            for column, looks in self.looks.cells.items():
                if row < len(looks) and looks[row]:
                    cells += [""] * (column + 1 - len(cells))
                    unsaved |= not cells[column] and bool(looks[row] & Look.FORMULA)
                    if cells[column] and type(values[column]) in (int, float):
                        cells[column] = self._shown(values[column], looks[row])
            if unsaved:
                notes.line(row + 1, UNSAVED_FORMULA)
            for column, (text, last) in carried.items():
                if row <= last:
                    cells[column] = text
                    notes.add(Text("Cells that are merged over several rows were filled down."))
            for column, last in merged.get(row, ()):
                if column < len(cells):
                    carried[column] = cells[column], last
            yield Record(row + 1, cells or [""])
        for rows in self.looks.hidden:
            for row in range(rows.start, min(rows.stop, self.looks.rows)):
                notes.line(
                    row + 1, Text("hidden in the sheet, but read like the others. Delete such rows to leave them out.")
                )

    def _shown(self, number: float, look: int) -> str:
        if look & Look.PERCENT:
            return f"{number * 100:.15g}%"
        if look & Look.DATE and 0 <= number < LAST_DAY:
            elapsed = datetime.timedelta(seconds=round(number * 86_400))
            return _text(elapsed if number < 1 else self.day_zero + elapsed)
        return _text(number).zfill(look // PADDING)


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, str):
        # calamine leaves a duration of a day or more as an .ods file writes it.
        return _ISO_DURATION.sub(r"\1\2:\3:\4", value) if value.endswith("S") else value
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds()), 3), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(value)
