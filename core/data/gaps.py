"""Gaps, and the numbers that some tables use to stand for one."""

from collections.abc import Mapping, Sequence
from math import isfinite

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError
from ..words import Text, listing, quoted
from .columns import is_number, numbers

Codes = Mapping[str, Sequence[float]]  # by column


def known(column: "pd.Series") -> Array:
    return ~np.isnan(numbers(column)) if is_number(column) else column.notna().to_numpy()


def column_code(name: str, code: float) -> str:
    """An item of `column_gap_codes`."""
    return f"{name}={code:.15g}"


def _parsed(item: object) -> tuple[str, float]:
    name, equals, number = str(item).rpartition("=")
    try:
        code = float(number.replace("−", "-"))
    except ValueError:
        code = np.nan
    if not equals or not isfinite(code):
        raise DataError(
            Text("{item} cannot be a column's gap code. Write a name and a number, as in age=-99.", item=quoted(item))
        )
    return name, code


def codes_by_column(frame: pd.DataFrame, gap_codes: Sequence[float], column_gap_codes: Sequence[str]) -> Codes:
    """A code that names no column counts where it lies outside the other values: among 900 and 1,100, 999 does not."""
    found: dict[str, list[float]] = {}
    for label, column in frame.items() if len(gap_codes) else ():
        if is_number(column):
            rest = column[~column.isin(gap_codes)]
            found[str(label)] = [code for code in gap_codes if not rest.min() < code < rest.max()]
    for name, code in map(_parsed, column_gap_codes):
        if name not in frame.columns:
            raise DataError(
                Text(
                    "There is no column {name} for the gap code {code:g}. The columns are {columns}.",
                    name=quoted(name),
                    code=code,
                    columns=listing(frame.columns),
                )
            )
        found.setdefault(name, []).append(code)
    return found


def without_codes(frame: pd.DataFrame, codes: Codes) -> tuple[pd.DataFrame, int]:
    """The frame with gaps in place of the codes, and how many there were."""
    cleaned, replaced = frame.copy(deep=False), 0
    for name in [name for name in codes if codes[name] and name in frame.columns]:
        column = frame[name]
        if (coded := (column if is_number(column) else pd.to_numeric(column, errors="coerce")).isin(codes[name])).any():
            cleaned[name], replaced = column.mask(coded), replaced + int(coded.sum())
    return cleaned, replaced
