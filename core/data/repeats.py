"""Rows that are copies of others. Tested on a copy of a row that it was trained on, a model need only remember."""

import numpy as np
import pandas as pd

from ..arrays import Array
from .columns import is_number, numbers

FEWEST_COPIES, LEAST_SHARE = 5, 0.05
FEWEST_DISTINCT = 20


def _hashes(frame: pd.DataFrame, j: int) -> Array:
    """A column's part of each row's hash. It differs by column, so that 1, 2 is not 2, 1."""
    return pd.util.hash_array(pd.util.hash_pandas_object(frame.iloc[:, j], index=False).to_numpy() + np.uint64(j))


def _row_hashes(frame: pd.DataFrame) -> Array:
    hashes = np.zeros(len(frame), np.uint64)
    for j in range(frame.shape[1]):
        hashes += _hashes(frame, j)
    return hashes


def originals(frame: pd.DataFrame) -> Array:
    """For each row, the place of the first row with the same values."""
    codes = pd.factorize(_row_hashes(frame))[0]
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    return np.asarray(firsts[codes])


def copied(frame: pd.DataFrame, target: str) -> Array | None:
    """`originals`, where copies are too many to be chance; else None.

    Rows of a few categories or rounded numbers coincide by nature. But where rows meet by chance in all their
    columns, still more of them just miss each other in one. Copies have no such near misses.
    """
    n = len(frame)
    needed = max(FEWEST_COPIES, LEAST_SHARE * n)
    if _has_few_copies(frame, needed):
        return None
    firsts = originals(frame)
    distinct = frame.iloc[np.flatnonzero(firsts == np.arange(n))]
    repeated = np.count_nonzero(np.bincount(firsts) > 1)
    if n - len(distinct) < needed or repeated < FEWEST_COPIES or len(distinct) < FEWEST_DISTINCT:
        return None
    # The target is set aside, since it may follow from the rest.
    rest = distinct.drop(columns=target)
    whole = _row_hashes(rest)
    if len(whole) - len(pd.unique(whole)) >= repeated / 2:
        return None
    misses = (_near_misses(rest.iloc[:, j], whole - _hashes(rest, j)) for j in range(rest.shape[1]))
    return firsts if all(number < repeated / 2 for number in misses) else None


def _has_few_copies(frame: pd.DataFrame, needed: float) -> bool:
    """A few columns settle it for most tables, at little cost."""
    hashes = np.zeros(len(frame), np.uint64)
    kinds = [dtype.kind for dtype in frame.dtypes]
    places = sorted(np.random.default_rng(0).permutation(len(kinds)), key=lambda j: kinds[j] != "f")
    for seen, j in enumerate(places, start=1):
        hashes += _hashes(frame, j)
        is_power_of_two = seen.bit_count() == 1
        if is_power_of_two and len(frame) - len(pd.unique(hashes)) < needed:
            return True
    return False


def _near_misses(column: "pd.Series", others: Array) -> int:
    """How many rows differ from another in this column alone; for a measurement, by its smallest step."""
    measured = is_number(column) and column.nunique() > FEWEST_DISTINCT
    values = numbers(column) if measured else pd.factorize(column)[0]
    order = np.lexsort((values, others))
    steps = np.diff(values[order])[others[order][1:] == others[order][:-1]]
    reach = 1.5 * np.nanmin(np.diff(np.unique(values))) if measured else np.inf
    return int(np.count_nonzero((steps > 0) & (steps <= reach)))
