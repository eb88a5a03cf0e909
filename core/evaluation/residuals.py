"""Residuals, summed up for a chart: against the normal distribution, and along any axis."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, ndtri

from ..arrays import Array


@dataclass(frozen=True)
class QQ:
    expected: Array  # standard normal quantiles
    observed: Array
    rows: Array  # which value each point is
    low: Array  # a standard normal sample's point lies between these 95% of the time
    high: Array


def qq_points(values: Array, repeats: Array | None = None, most: int = 500) -> QQ:
    """The i-th of n values stands at the quantile (i − ½) / n. Of many, both tails are kept and the middle thinned."""
    values = np.asarray(values)
    rows = np.flatnonzero(np.isfinite(values))
    rows = rows[np.argsort(values[rows])]
    counts = np.ones(len(rows)) if repeats is None else repeats[rows]
    total, below = counts.sum(), np.cumsum(counts) - counts / 2
    if len(rows) > most:
        tail = max(most // 5, 1)
        ends = ndtri(below[[tail, -tail - 1]] / total)
        middle = ndtri(below / total).searchsorted(np.linspace(ends[0], ends[1], most - 2 * tail))
        shown = np.unique(np.r_[:tail, middle, len(rows) - tail : len(rows)])
        rows, below = rows[shown], below[shown]
    low, high = ndtri(betaincinv(below + 0.5, total - below + 0.5, [[0.025], [0.975]]))
    return QQ(ndtri(below / total), values[rows], rows, low, high)


@dataclass(frozen=True)
class Bins:
    x: Array  # each bin's mean
    mean: Array
    error: Array  # the standard error of that mean; NaN for a single row
    count: Array


def binned_means(x: Array, values: Array, repeats: Array | None = None, bins: int | None = None) -> Bins:
    """In bins of about equal counts along x: by default √n of them, of five rows or more, and at most 30."""
    x, values = np.asarray(x), np.asarray(values)
    usable = np.isfinite(x) & np.isfinite(values)
    x, values = x[usable], values[usable]
    counts = np.ones(len(x)) if repeats is None else repeats[usable]
    rows = counts.sum() if (counts >= 1).all() else len(x)
    places = _places(x, counts, bins or max(int(min(np.sqrt(rows), rows / 5, 30)), 1))
    count = np.bincount(places, counts)
    mean = np.bincount(places, counts * values) / count
    squares = np.bincount(places, counts * (values - mean[places]) ** 2)
    error = np.sqrt(squares / np.where(count > 1, count - 1, np.nan) / count)
    return Bins(np.bincount(places, counts * x) / count, mean, error, count)


def _places(x: Array, counts: Array, bins: int) -> Array:
    """Each row's bin. Equal values share one, and where they are few each has its own."""
    distinct, places = np.unique(x, return_inverse=True)
    if len(distinct) <= bins:
        return places
    sizes = np.bincount(places, counts)
    middles = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    return np.unique((middles * bins).astype(np.intp), return_inverse=True)[1][places]
