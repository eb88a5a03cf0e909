"""Choosing a setting by cross-validation. Everything is learnt inside each fold, the scaling too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import ALL, Array
from ..errors import DataError
from ..inputs import Features, Sample
from ..models.base import Model
from ..models.trained import TrainedModel
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem
from .folds import Folds, can_train, held_rows, in_fold, knowable, mean_and_error, others, sample_of, weight_of
from .grids import PENALTIES, given_values, grid_of, penalties
from .least_squares import Summariser, by_moments, has_closed_form, leave_one_out
from .paths import fit_each
from .steps import Steps, finish, part

SIMPLER_WHEN_SMALLER = ("degree", "epochs", "eta")
CHANGE_THE_LOSS = ("loss", "delta", "class_weight")
MOST_MOMENTS = 20_000_000  # numbers in all the folds' Gram matrices, for them to be kept


@dataclass(frozen=True)
class Tuning:
    name: str
    values: Array
    losses: Array  # for each value, the mean loss of the held-out rows, without the penalty
    errors: Array  # its standard error, from the spread of the folds
    best: Any
    simplest: Any  # the strongest value whose loss is within one standard error of the best's

    @classmethod
    def of(cls, name: str, values: Array, losses: Array, weights: Array) -> "Tuning":
        """From each fold's losses (folds, values), and the weight of each fold's rows."""
        mean, errors = mean_and_error(losses, weights)
        ranked = np.where(np.isnan(mean), np.inf, mean)
        simpler = min if name.rpartition("__")[2] in SIMPLER_WHEN_SMALLER else max
        best = simpler(np.flatnonzero(ranked == ranked.min()), key=lambda place: values[place])
        near = values[ranked <= ranked[best] + np.nan_to_num(errors[best])]
        return cls(name, values, mean, errors, values[best].item(), simpler(near.tolist()))


def tune(
    model: Model,
    X: Features,
    y: ArrayLike,
    name: str = "l1",
    values: ArrayLike | None = None,
    folds: Folds = 10,
    seed: int = 0,
    sample_weight: ArrayLike | None = None,
) -> Tuning:
    """`name` is "l1" or "l2", or any setting that takes a number, if `values` are given.

    `folds` is a number, "loo", or each row's fold.
    """
    return finish(tuning(model, Sample.of(X, y, sample_weight), name, values, folds, seed))


def tuning(
    model: Model,
    data: Problem | Sample,
    name: str = "l1",
    values: ArrayLike | None = None,
    folds: Folds = 10,
    seed: int = 0,
) -> Steps[Tuning]:
    """`tune` in steps, on a sample or on a problem that the model has posed. The other settings are the model's."""
    _check(model, name, values)
    sample = sample_of(data) if isinstance(data, Problem) else data
    held = held_rows(model, sample, folds, seed)
    tried = None if values is None else given_values(name, values)
    losses = None
    if isinstance(model, TrainedModel) and name in PENALTIES:
        closed = (
            len(held) == len(sample.y) > 2 and name == "l2" and has_closed_form(model, sample, Penalty(model.l1, 1))
        )
        if by_moments(model, sample, name) and not closed:
            tried, losses = yield from _from_moments(model, sample, held, name, tried)
        elif tried is None or closed:
            problem = data if isinstance(data, Problem) else model.pose(sample.X, sample.y, None, sample.repeats)
            tried = grid_of(problem, name) if tried is None else tried
            if closed:
                losses = yield from _closed_form(problem, held, penalties(model, name, tried))
    assert tried is not None
    weights = np.array([len(rows) if sample.repeats is None else sample.repeats[rows].sum() for rows in held], float)
    losses = np.full((len(held), len(tried)), np.nan) if losses is None else losses

    # Whatever no shortcut has given is refitted.
    waiting = np.flatnonzero(np.isnan(losses).any(axis=1)).tolist()
    for done, place in enumerate(waiting, len(held) - len(waiting)):
        train, missing = sample.take(others(held[place], len(sample.y))), np.isnan(losses[place])
        test = knowable(model, train, sample.take(held[place]))
        weights[place] = weight_of(test) if can_train(model, train) else 0
        if weights[place]:
            with in_fold(place):
                steps = held_out_losses(model, train, test, name, tried[missing])
                losses[place, missing] = yield from part(steps, done, len(held))
    return Tuning.of(name, tried, losses, weights)


def held_out_losses(model: Model, train: Sample, held: Sample, name: str, values: Array) -> Steps[Array]:
    """One fold's loss at each value. A caller that prepares each fold's rows afresh starts here."""
    if isinstance(model, TrainedModel) and name in PENALTIES:
        problem = model.pose(train.X, train.y, (held.X, held.y, held.repeats), train.repeats)
        weights = yield from fit_each(model, problem, penalties(model, name, values))
        with np.errstate(over="ignore", invalid="ignore"):  # a run may have blown up
            return np.asarray(problem.measure(weights, test=True)[0])
    losses = np.empty(len(values))
    for place, value in enumerate(values.tolist()):
        fit = model.unfitted(**{name: value})
        for _ in fit.fitting(train.X, train.y, None, train.repeats):
            yield place / len(values)
        with np.errstate(over="ignore", invalid="ignore"):
            losses[place] = fit.mean_loss(held.X, held.y, held.repeats)
    return losses


def _check(model: Model, name: str, values: ArrayLike | None) -> None:
    if name not in model.get_params():
        raise DataError(f"{type(model).__name__} has no setting {name!r}. It has: {', '.join(model.get_params())}.")
    if name.rpartition("__")[2] in CHANGE_THE_LOSS:
        raise DataError(
            f"{name} changes the loss itself, so the losses would not compare. Use cross_validate's scores."
        )
    if values is None and name not in PENALTIES:
        raise DataError(f"Only l1 and l2 have values of their own to try. Pass the values of {name}.")
    if isinstance(model, TrainedModel):
        model.check()


def _from_moments(
    model: TrainedModel, sample: Sample, held: list[Array], name: str, values: Array | None
) -> Steps[tuple[Array, Array]]:
    """One pass over the rows serves all folds: a fold trains on the total less its own moments."""
    summariser, parts = Summariser(model, sample), []
    if len(held) <= 100 and len(held) * summariser.X.shape[1] ** 2 <= MOST_MOMENTS:
        for rows in held:
            parts.append(summariser.moments(rows))
            yield 0.0
    total = reduce(add, parts) if parts else summariser.moments(ALL)
    total = total.flattened(total.scatter.diagonal() <= total.weight * (1e-15 * total.mean) ** 2)
    tried = summariser.summary(total).grid(name, len(sample.y)) if values is None else values
    strengths, losses = penalties(model, name, tried), np.full((len(held), len(tried)), np.nan)
    for place, rows in enumerate(held):
        if len(sample.y) - len(rows) >= 2:
            own = parts[place] if parts else summariser.moments(rows)
            losses[place] = own.squared_error(*summariser.without(total, own, rows).fits(strengths))
        yield float(np.mean(~np.isnan(losses[place]))) * place / len(held)
    return tried, losses


def _closed_form(problem: Problem, held: list[Array], strengths: Sequence[Penalty]) -> Steps[Array]:
    losses = np.empty((problem.n, len(strengths)))
    for place, penalty in enumerate(strengths):
        losses[:, place] = (leave_one_out(replace(problem, regulariser=penalty)) - problem.y) ** 2
        yield place / len(strengths)
    return losses.take(np.concatenate(held), axis=0)
