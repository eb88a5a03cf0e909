"""Cross-validation of any model: each row is scored by a fit that never saw it."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..inputs import Features, Sample, as_numbers
from ..models.base import Classifier, Model
from ..models.trained import TrainedModel
from .folds import Folds, can_train, held_rows, in_fold, knowable, mean_and_error, others, weight_of
from .least_squares import has_closed_form, leave_one_out


@dataclass(frozen=True)
class Fold:
    """How a fit did on the rows that were held out from it."""

    loss: float  # the model's own, without the penalty
    score: float  # as the model's `score`; NaN for a number on one row, which has no variance to explain
    weight: float  # the rows that the loss is over: one of a class that training never saw has none
    predicted: Array
    y: Array
    repeats: Array | None


@dataclass(frozen=True)
class Overall:
    loss: float  # the mean over all held-out rows
    error: float  # its standard error, from the spread of the folds
    score: float  # of all the held-out predictions together


def cross_validate(
    model: Model, X: Features, y: ArrayLike, folds: Folds = 10, seed: int = 0, sample_weight: ArrayLike | None = None
) -> Iterator[Fold | None]:
    """Each fold as it is done, and None wherever a fold's fit pauses. `folds` is a number, "loo" or each row's."""
    sample = Sample.of(X, y, sample_weight)
    held, known = held_rows(model, sample, folds, seed), np.full(len(sample.y), np.nan)
    if isinstance(model, TrainedModel):
        model.check()
        if len(held) == len(sample.y) > 2 and has_closed_form(model, sample, model.regulariser):
            known = leave_one_out(model.pose(sample.X, sample.y, None, sample.repeats))
    for place, rows in enumerate(held):
        if not np.isnan(known[rows[0]]):
            own = sample.take(rows)
            loss = float((known[rows] - as_numbers(own.y, "y"))[0] ** 2)
            yield Fold(loss, np.nan, weight_of(own), known[rows], own.y, own.repeats)
        elif can_train(model, train := sample.take(others(rows, len(sample.y)))):
            with in_fold(place):
                fold = yield from validating(model, train, sample.take(rows))
            yield fold


def validating(model: Model, train: Sample, held: Sample) -> Generator[None, None, Fold]:
    """One fold. A caller that prepares each fold's rows afresh, with its own fill values and levels, starts here."""
    fit = model.unfitted()
    for _ in fit.fitting(train.X, train.y, None, train.repeats):
        yield None
    known = knowable(model, train, held)
    with np.errstate(over="ignore", invalid="ignore"):  # the run may have blown up
        loss = fit.mean_loss(known.X, known.y, known.repeats) if len(known.y) else np.nan
        predicted = fit.predict(held.X)
        scorable = len(held.y) > 1 or isinstance(model, Classifier)
        score = fit.skill(predicted, held.y, held.repeats) if scorable else np.nan
    return Fold(loss, score, weight_of(known), predicted, held.y, held.repeats)


def overall(model: Model, folds: Sequence[Fold]) -> Overall:
    loss, error = mean_and_error(np.array([fold.loss for fold in folds]), np.array([fold.weight for fold in folds]))
    repeats = [np.ones(len(fold.y)) if fold.repeats is None else fold.repeats for fold in folds]
    predicted, y = np.concatenate([fold.predicted for fold in folds]), np.concatenate([fold.y for fold in folds])
    return Overall(float(loss), float(error), model.skill(predicted, y, np.concatenate(repeats)))
