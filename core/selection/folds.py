"""Which rows are held out together, and the rows that each fold trains on."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array
from ..data.splitting import folds as dealt
from ..errors import DataError, check_number
from ..inputs import Sample, as_column, find_classes
from ..models.base import Classifier, Model
from ..objectives.problem import Problem
from ..words import Text, reason, together

Folds = int | str | ArrayLike  # a number, "loo", or each row's fold


def sample_of(problem: Problem) -> Sample:
    """A posed problem's training rows, to be posed again in parts."""
    y = problem.y if problem.classes is None else problem.classes[problem.train.codes]
    return Sample(problem.design.as_features(problem.Z), y, problem.train.repeats, problem.task.kept)


def held_rows(model: Model, sample: Sample, folds: Folds, seed: int) -> list[Array]:
    """The row numbers of each fold. A number of folds deals the rows at random, each class evenly."""
    n = len(sample.y)
    check_number("seed", seed, 0, 2**32 - 1, whole=True)
    if isinstance(folds, str) and folds == "loo":
        fold = np.arange(n)
    elif isinstance(folds, Integral):
        if not 2 <= int(folds) <= n:
            raise DataError(
                Text(
                    "{folds} folds cannot be made of {rows} rows. Use at least 2, and at most one for each row.",
                    folds=folds,
                    rows=n,
                )
            )
        classes = find_classes(sample.y)[1] if isinstance(model, Classifier) else np.zeros(n, dtype=np.int8)
        fold = dealt(classes, int(folds), seed)
    else:
        fold = _given(folds, sample)
    sizes = np.bincount(fold)
    if len(sizes) < 2:
        raise DataError(Text("All rows are in one fold, which leaves none to train on. Use at least two folds."))
    return np.split(np.argsort(fold, kind="stable"), np.cumsum(sizes)[:-1])


def _given(folds: Folds, sample: Sample) -> Array:
    rows = len(sample.y if sample.kept is None else sample.kept)
    wrong = DataError(f"folds must be a whole number, 'loo', or the fold of each of the {rows:,} rows, with no gaps.")
    try:
        labels = as_column(folds, rows)
    except DataError as error:
        raise wrong from error
    fold = pd.factorize(labels if sample.kept is None else labels[sample.kept], sort=True)[0]
    if (fold < 0).any():
        raise wrong
    return np.asarray(fold)


def others(rows: Array, n: int) -> Array:
    outside = np.ones(n, dtype=bool)
    outside[rows] = False
    return outside


def can_train(model: Model, train: Sample) -> bool:
    """A fold that holds all of a class may leave only one other, and is then skipped."""
    return not isinstance(model, Classifier) or bool((train.y != train.y[0]).any())


def knowable(model: Model, train: Sample, held: Sample) -> Sample:
    """The held rows that have a loss: those whose class the training rows show."""
    return held.take(pd.Series(held.y).isin(pd.unique(train.y)).to_numpy()) if isinstance(model, Classifier) else held


def weight_of(sample: Sample) -> float:
    return len(sample.y) if sample.repeats is None else float(sample.repeats.sum())


@contextmanager
def in_fold(place: int) -> Iterator[None]:
    """What is wrong with a fold's rows need not be true of the whole data, so an error says where it arose."""
    try:
        yield
    except DataError as error:
        raise DataError(
            together(Text("The model cannot be fitted without fold {fold}.", fold=place + 1), reason(error))
        ) from error


def mean_and_error(losses: Array, weights: Array) -> tuple[Array, Array]:
    """The mean over rows of the folds' losses (folds, ...), and its standard error."""
    counted = weights > 0
    if not counted.any():
        raise DataError(
            Text("No fold leaves rows of two classes to train on and a known class to test. Use other folds.")
        )
    losses, weights = losses[counted], weights[counted]
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):  # a fold's run may have blown up
        mean = np.average(losses, axis=0, weights=weights)
        return mean, np.sqrt(np.average((losses - mean) ** 2, axis=0, weights=weights) / (len(weights) - 1))
