"""What a sheet shows beyond its values. calamine gives none of it, nor a sheet's size before loading it."""

import re
from dataclasses import dataclass, field

from .. import limits


class Look:
    """The bits of a cell's look. Plain numbers, since arithmetic on an enum would double a sheet's time."""

    PERCENT = 1  # 0.12 is shown as 12%
    DATE = 2  # in a format that calamine does not know for one
    FORMULA = 4


PADDING = 8  # from this bit up, a cell's look holds the number of digits that leading zeros fill


@dataclass
class Looks:
    """Rows and columns count from 0."""

    cells: dict[int, bytearray] = field(default_factory=dict)  # by column, a look for each row
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # a column, its first row and its last
    hidden: list[range] = field(default_factory=list)
    rows: int = 0
    columns: int = 0

    def reach(self, row: int, column: int) -> None:
        """calamine keeps a sheet as one full block, so a lone value in a far corner counts for all before it."""
        self.rows, self.columns = max(self.rows, row + 1), max(self.columns, column + 1)
        limits.check_cells(self.rows, self.columns)

    def mark(self, row: int, column: int, look: int) -> None:
        marks = self.cells.setdefault(column, bytearray())
        if row >= len(marks):
            marks.extend(bytes(row + 1 - len(marks)))
        marks[row] |= look


def look_of_format(code: str) -> int:
    """Of an Excel number format. A % in quotes or after a backslash is a mere letter, which multiplies nothing."""
    shown = re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", code).split(";")[0]
    if "%" in shown:
        return Look.PERCENT
    return PADDING * len(shown) if re.fullmatch("0{2,31}", shown) else 0
