"""Gaps, and the numbers that some tables use to stand for one."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..arrays import Array
from .columns import is_number, numbers

Codes = Mapping[str, Sequence[float]]  # by column


def known(column: "pd.Series") -> Array:
    return ~np.isnan(numbers(column)) if is_number(column) else column.notna().to_numpy()


def codes_by_column(frame: pd.DataFrame, codes: Sequence[float]) -> Codes:
    """A code counts where it lies outside a column's other values. Among 900 and 1,100, 999 is a number."""
    found = {}
    for name, column in frame.items() if len(codes) else ():
        if is_number(column):
            rest = column[~column.isin(codes)]
            found[str(name)] = [code for code in codes if not rest.min() < code < rest.max()]
    return found


def without_codes(frame: pd.DataFrame, codes: Codes) -> tuple[pd.DataFrame, int]:
    """The frame with gaps in place of the codes, and how many there were."""
    cleaned, replaced = frame.copy(deep=False), 0
    for name in codes.keys() & set(frame.columns):
        if (coded := frame[name].isin(codes[name])).any():
            cleaned[name], replaced = frame[name].mask(coded), replaced + int(coded.sum())
    return cleaned, replaced
