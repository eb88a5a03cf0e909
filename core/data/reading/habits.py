"""How a file writes numbers and dates, where its first rows leave no doubt."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..marks import is_gap
from .cells import PLAIN_NUMBER, Decimal, decimal_votes, read_number
from .conventions import ColumnReading
from .dates import date_parts, shows_day_first
from .layout import Layout

_SURELY_POINT = re.compile(r"-?\d+\.(?:\d\d?|\d{4,})")


@dataclass(frozen=True)
class Habits:
    decimal: Decimal | None
    day_first: bool | None
    continental: bool  # semicolons and decimal commas come from places that put the day first
    stored: bool = False  # the file holds numbers, not their text, so a bare point is a decimal point
    # Beside a training table: whether some column plainly has another decimal mark or date order than it had there,
    # and whether the file comes from another program or country, as its separator shows.
    other_decimal: bool = False
    other_order: bool = False
    other_dialect: bool = False

    @property
    def parsed_decimal(self) -> Decimal:
        """The mark of the columns that the parser converts."""
        return "." if self.stored else self.decimal or "."


def find_habits(layout: Layout, known: Mapping[int, ColumnReading], other_dialect: bool) -> Habits:
    def cells_of(kind: str) -> set[str]:
        return {
            cell for cells, usual in zip(layout.sample, layout.kinds, strict=True) if usual == kind for cell in cells
        }

    decimal, day_first = _decimal(cells_of("number")), _day_first(cells_of("date"))
    marks = [like.decimal for j, like in known.items() if like.decimal and _decimal(layout.sample[j])]
    orders = [
        like.day_first
        for j, like in known.items()
        if like.day_first is not None and _day_first(layout.sample[j]) is not None
    ]
    return Habits(
        decimal,
        day_first,
        continental=decimal == "," or layout.separator == ";",
        stored=layout.stored,
        other_decimal=bool(decimal and marks) and decimal not in marks,
        other_order=day_first is not None and bool(orders) and day_first not in orders,
        other_dialect=other_dialect,
    )


def _decimal(cells: Iterable[str]) -> Decimal | None:
    # Most cells with a decimal point can be nothing else, which spares reading them in full.
    marked = {cell for cell in cells if not cell.isdigit()}
    pointed = {cell for cell in marked if _SURELY_POINT.fullmatch(cell)}
    votes = decimal_votes(filter(None, map(read_number, marked - pointed)))
    votes["."] += len(pointed)
    marks = [mark for mark, count in votes.items() if count]
    return marks[0] if len(marks) == 1 else None


def _day_first(cells: Iterable[str]) -> bool | None:
    return shows_day_first(filter(None, map(date_parts, cells)))


def plain_columns(layout: Layout, decimal: Decimal) -> set[int]:
    """The columns that begin with nothing but bare numbers and gaps, which the C engine can convert."""
    return {
        j
        for j, cells in enumerate(layout.sample)
        if layout.kinds[j] == "number"
        and all(PLAIN_NUMBER[decimal].fullmatch(cell) or is_gap(cell) for cell in set(cells))
    }
