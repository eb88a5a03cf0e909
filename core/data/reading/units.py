"""The units and short forms among a column's numbers."""

import re
import unicodedata

from ...arrays import Array
from ...words import Text, quoted
from .cells import CURRENCY, Number
from .column import Column
from .conventions import ColumnReading, usual_size
from .decimal_marks import times_apart

# After a digit these Chinese words make a label, not a measurement: line 2, class 3, the third month.
LABEL_WORD = re.compile(r"[号號班组組类類型区區级級期季]|^月$")
SAME_UNITS = {"eur": "€", "usd": "$", "us$": "$", "gbp": "£", "inr": "₹"}
SAME_UNITS |= dict.fromkeys(("cny", "rmb", "jpy", "元", "円"), "¥")


def with_multipliers(column: Column, read: list[Number | None]) -> list[Number | None]:
    """Alone, the K of 300 K is a unit and the B of 12B is part of a label. Beside others, or a price, they multiply."""
    letters = {number.times for number in read if number} - {""}
    if len(letters) != 1 or not (letter := letters.pop()).isascii():
        return read
    if column.like and column.like.unit != letter:
        return read

    def settled(cell: str, number: Number | None) -> Number | None:
        if not number or not number.times or number.unit:
            return number
        if column.like or (cell.endswith(f" {letter}") and letter != "k"):
            return number._replace(unit=letter, times="")
        return None if letter == "B" and cell[:-1].isdigit() else number

    return [settled(cell, number) for cell, number in zip(column.distinct.cells, read, strict=True)]


def unit_key(unit: str) -> str:
    name = unicodedata.normalize("NFKC", unit).casefold()
    return SAME_UNITS.get(name, name.removesuffix("s") or name)


def _is_misdecoded(unit: str) -> bool:
    """What £, €, ² or ° may be in the wrong encoding: a glyph that is no currency, and no Chinese unit."""
    return not unit.isascii() and not re.fullmatch(rf"{CURRENCY}|[°℃℉²³㎡‰µμ\u4e00-\u9fff -~]+", unit)


def in_other_units(column: Column, read: list[Number | None], unit: str) -> dict[int, str]:
    """Why each cell whose unit is not the training table's cannot be used."""
    units = {number.unit for number in read if number} - {""}
    if not unit and len(set(map(unit_key, units))) < 2:
        return {}
    others = {other for other in units if unit_key(other) != unit_key(unit)}
    if len(units) == 1 and any(map(_is_misdecoded, (*units, unit))):
        return {}
    name = quoted(column.name)

    def why(cell: str) -> Text:
        if unit:
            return Text(
                "{cell} in {name} is not in {unit}, as the training table is.", cell=quoted(cell), name=name, unit=unit
            )
        return Text(
            "{cell} in {name} has one of several units, and the training table has none.", cell=quoted(cell), name=name
        )

    return {i: why(column.distinct.cells[i]) for i, number in enumerate(read) if number and number.unit in others}


def percent_scale(column: Column, like: ColumnReading, values: Array) -> float:
    """Where the training table has no sign, 12% may be its 12 or its 0.12."""
    size = usual_size(values)
    if like.unit or times_apart(size, like.size) <= times_apart(size / 100, like.size):
        return 1.0
    column.note(Text("percentages were read as fractions, as the training table has them."))
    return 0.01
