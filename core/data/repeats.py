"""Rows that are copies of others. Tested on a copy of a row that it was trained on, a model need only remember."""

import numpy as np
import pandas as pd

from ..arrays import Array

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


def copied(frame: pd.DataFrame) -> Array | None:
    """`originals`, where copies are too many to be chance; else None.

    Rows of a few categories or rounded numbers coincide by nature. But where rows meet by chance in all their
    columns, far more of them meet in all but one. Copies have no such near misses.
    """
    n = len(frame)
    needed = max(FEWEST_COPIES, LEAST_SHARE * n)
    if frame.shape[1] < 2 or _has_few_copies(frame, needed):
        return None
    firsts = originals(frame)
    distinct = frame.iloc[np.flatnonzero(firsts == np.arange(n))]
    repeated = np.count_nonzero(np.bincount(firsts) > 1)
    if n - len(distinct) < needed or repeated < FEWEST_COPIES or len(distinct) < FEWEST_DISTINCT:
        return None
    return firsts if _near_misses(distinct) < repeated / 2 else None


def _has_few_copies(frame: pd.DataFrame, needed: float) -> bool:
    """A few columns settle it for most tables, at little cost."""
    some = frame.iloc[:, :: frame.shape[1] // 24 + 1]
    return bool(np.count_nonzero(originals(some) != np.arange(len(frame))) < needed)


def _near_misses(distinct: pd.DataFrame) -> int:
    """The most rows that become copies when one column is left out."""
    whole = _row_hashes(distinct)
    without_one = (whole - _hashes(distinct, j) for j in range(distinct.shape[1]))
    return max(len(hashes) - len(pd.unique(hashes)) for hashes in without_one)
