"""Whether a column's 1.234 is about one or about a thousand."""

from math import inf, log

import numpy as np

from ...words import Text
from .cells import Decimal, Number, decimal_votes
from .column import Column
from .conventions import ColumnReading, usual_size

DECIMAL_COMMA = Text("read with a decimal comma.")


def ambiguity(written: str, taken: str, other: str) -> Text:
    return Text(
        "ambiguous. A value like {written} was read as {taken}, but could mean {other}. Set the type to change it.",
        written=written,
        taken=taken,
        other=other,
    )


def choose_decimal(column: Column, numbers: list[Number], stored_size: float) -> Decimal:
    votes, habits = decimal_votes(numbers), column.habits
    ambiguous = [number for number in numbers if number.is_ambiguous]
    decimal: Decimal = "," if votes[","] > votes["."] else "."
    if ambiguous and column.like and (taught := _taught_decimal(column, column.like, ambiguous, votes)):
        decimal = taught
    elif ambiguous and votes[","] == votes["."] and stored_size:
        decimal = _nearest_in_size(column, ambiguous, stored_size)
    elif ambiguous and votes[","] == votes["."]:
        has_comma = abs(ambiguous[0].value(".")) > abs(ambiguous[0].value(","))
        decimal = habits.decimal or ("," if has_comma and habits.continental else ".")
        if not habits.decimal and has_comma:
            taken, other = ("1.234", "1234") if decimal == "," else ("1234", "1.234")
            column.note(ambiguity(written="1,234", taken=taken, other=other))
            return decimal
    if votes[","] or (ambiguous and decimal == ","):
        column.note(DECIMAL_COMMA)
    return decimal


def _taught_decimal(
    column: Column, like: ColumnReading, ambiguous: list[Number], votes: dict[Decimal, int]
) -> Decimal | None:
    """The training table's mark, unless this file plainly has the other. One slip among many is not plain."""
    shown = [mark for mark, count in votes.items() if count]
    if len(shown) == 1 and votes[shown[0]] >= len(ambiguous) / 10:
        return shown[0]
    if column.habits.other_decimal and not shown:
        return column.habits.decimal
    if like.decimal and not column.habits.other_dialect:
        return like.decimal
    return _nearest_in_size(column, ambiguous, like.size) if like.size else like.decimal


def _nearest_in_size(column: Column, ambiguous: list[Number], size: float) -> Decimal:
    marks: list[Decimal] = [".", ","]
    sizes = {mark: usual_size(np.array([number.amount(mark) for number in ambiguous])) for mark in marks}
    column.note(Text("values like 1.234 and 1,234 were read so that they are of the column's usual size."))
    return min(marks, key=lambda mark: times_apart(sizes[mark], size))


def times_apart(size: float, other: float) -> float:
    return abs(log(size) - log(other)) if size and other else inf
