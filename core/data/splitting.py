"""Which rows are held out."""

import numpy as np

from ..arrays import Array

FEWEST_TO_SPLIT = 30


def _dealt(n: int, classes: Array | None, seed: int) -> Array:
    """Row numbers in random order, grouped by class. RandomState's stream never changes, so links hold."""
    order = np.random.RandomState(seed).permutation(n)
    return order if classes is None else order[np.argsort(classes[order], kind="stable")]


def held_out(n: int, classes: Array | None, fraction: float, split: str, seed: int) -> Array:
    """A mask. At random, each class gives its share of rows, and keeps at least one for training."""
    held = np.zeros(n, dtype=bool)
    size = min(max(round(fraction * n), fraction > 0), n - 2)
    if split != "random":
        held[:size] = True
        return held[::-1] if split == "last" else held
    counts = np.array([n]) if classes is None else np.bincount(classes)
    ends = np.cumsum(counts)
    shares = np.minimum(np.diff(np.round(ends * size / n).astype(int), prepend=0), np.maximum(counts - 1, 0))
    order = _dealt(n, classes, seed)
    for end, share in zip(ends, shares, strict=True):
        held[order[end - share : end]] = True
    return held


def held_out_together(originals: Array, classes: Array | None, fraction: float, split: str, seed: int) -> Array:
    """A mask in which each row goes where its original does."""
    firsts, groups = np.unique(originals, return_inverse=True)
    held = held_out(len(firsts), None if classes is None else classes[firsts], fraction, split, seed)
    return np.asarray(held[groups])


def folds(classes: Array, number: int, seed: int) -> Array:
    """Each row's fold, with every class spread evenly among them."""
    fold = np.empty(len(classes), dtype=np.intp)
    fold[_dealt(len(classes), classes, seed)] = np.arange(len(classes)) % number
    return fold
