"""About how many bytes a reading takes at its peak, for a caller that keeps a budget. Each errs on the high side."""

from collections.abc import Callable, Collection

from .cells import read_number
from .layout import Layout

MemoryCheck = Callable[[int], None]  # given such an estimate before the bytes are spent, it may raise

NUMBER_CELL, TEXT_CELL, SHEET_CELL, PYTHON_CELL = 18, 40, 130, 120
DISTINCT_CELL = 700  # a price or a date that Python must read, in each of the columns that are typed side by side
SIDE_BY_SIDE = 4


def unchecked(size: int) -> None:
    """For a caller without a budget."""


def of_columns(layout: Layout, plain: Collection[int], rows: int) -> int:
    """Of parsing the rows and typing the columns, judged by the first rows."""
    texts = [j for j in range(layout.fields) if j not in plain]
    letters = sum(len("".join(layout.sample[j]).encode(errors="replace")) / len(layout.sample[j]) for j in texts)
    varied = sum(
        len(set(cells)) > len(cells) / 2 and (layout.kinds[j] != "word" or bool(read_number(cells[0])))
        for j in texts
        if (cells := layout.sample[j])
    )
    row = NUMBER_CELL * len(plain) + TEXT_CELL * len(texts) + 3 * letters + DISTINCT_CELL * min(varied, SIDE_BY_SIDE)
    return int(rows * row)
