"""The units and short forms among a column's numbers."""

import re
import unicodedata

from ...words import quoted
from .cells import CURRENCY, Number
from .column import Column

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
    others = {u for u in units if unit_key(u) != unit_key(unit) and not (_is_misdecoded(u) or _is_misdecoded(unit))}
    sentence = "{cell} in {name} is not in {unit}, as the training table is."
    if not unit:
        sentence = "{cell} in {name} has one of several units, and the training table has none."
    return {
        i: sentence.format(cell=quoted(column.distinct.cells[i]), name=quoted(column.name), unit=unit)
        for i, number in enumerate(read)
        if number and number.unit in others
    }
