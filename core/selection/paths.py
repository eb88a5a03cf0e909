"""The weights of a model at many strengths of its penalty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import ALL, Array, blocks
from ..errors import DataError, check_choice
from ..inputs import Features, Sample
from ..models.base import Model
from ..models.trained import TrainedModel
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem
from ..solvers.exact import exact_steps
from ..solvers.gram import gram_fits, gram_suits, is_wide, wide_ridge
from .grids import PENALTIES, given_values, grid_of, penalties
from .least_squares import Summariser, by_moments
from .steps import Steps, finish


@dataclass(frozen=True)
class Path:
    """Each array has a row for each value. For softmax, a class axis follows it."""

    name: str
    values: Array
    features: list[str]
    coefs: Array  # (values, features), in the units of X
    intercepts: Array
    weights: Array  # on the scaled columns, as a model's `weights_`: the intercept first, where there is one
    losses: Array  # on the training rows, without the penalty


def path(
    model: Model,
    X: Features,
    y: ArrayLike,
    name: str = "l1",
    values: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> Path:
    """The model fitted at each value of "l1" or "l2": by default at 100, from the strongest down."""
    trained, sample = _checked(model, name), Sample.of(X, y, sample_weight)
    if by_moments(trained, sample, name) and (found := _from_moments(trained, sample, name, values)):
        return found
    return finish(tracing(trained, trained.pose(sample.X, sample.y, None, sample.repeats), name, values))


def tracing(model: Model, problem: Problem, name: str = "l1", values: ArrayLike | None = None) -> Steps[Path]:
    """`path` in steps, on a problem that the model has posed. The other strength is the model's."""
    trained, design = _checked(model, name), problem.design
    tried = grid_of(problem, name) if values is None else given_values(name, values)
    strengths = penalties(trained, name, tried)
    weights = yield from fit_each(trained, problem, strengths)
    user = np.array([Problem(problem.task, own).coefficients(w) for own, w in zip(strengths, weights, strict=True)])
    losses = np.empty(len(tried))
    for some in blocks(len(tried), problem.n * problem.size, 10**8):
        with np.errstate(over="ignore", invalid="ignore"):  # a run may have blown up
            losses[some] = problem.measure(weights[some])[0]
        yield 1.0
    intercepts = user[..., 0] if design.first else np.zeros(user.shape[:-1])
    return Path(name, tried, design.names, user[..., design.first :], intercepts, weights, losses)


def fit_each(model: TrainedModel, problem: Problem, strengths: Sequence[Penalty]) -> Steps[Array]:
    """The scaled weights that the model ends at under each penalty."""
    weights, first = np.full((len(strengths), *problem.shape), np.nan), problem.design.first
    order = sorted(range(len(strengths)), key=lambda k: (strengths[k].l1, strengths[k].l2), reverse=True)
    squares = problem.loss.quadratic and not model.is_iterative
    if squares and is_wide(*problem.Z.shape) and all(own and own.smooth for own in strengths):
        weights = wide_ridge(problem, strengths)
    elif squares and gram_suits(*problem.Z.shape):
        unit, start = np.ones(problem.size - first), None
        for some in blocks(len(order), problem.size**2, 10**7):
            places = order[some]
            intercepts, coefs = gram_fits(
                problem.task.moments, unit, bool(first), [strengths[k] for k in places], start
            )
            weights[places, :first], weights[places, first:] = intercepts[:, None], coefs
            start = np.nan_to_num(coefs[-1])
            yield float(np.mean(~np.isnan(weights[:, -1])))
    # From the strongest penalty down, each exact fit starts near its end.
    last, waiting = np.zeros(problem.shape), [k for k in order if np.isnan(weights[k]).any()]
    for done, k in enumerate(waiting, len(order) - len(waiting)):
        own = replace(problem, regulariser=strengths[k])
        if model.is_iterative:
            run = model.unfitted(l1=strengths[k].l1, l2=strengths[k].l2)
            for _ in run.train(own):
                yield done / len(order)
            last = run.weights_
        else:
            # Without a penalty there may be no optimum, and then the start decides where the solver stops.
            for last in exact_steps(own, last if own.regulariser else np.zeros(problem.shape)):  # noqa: B007, B020
                yield done / len(order)
        weights[k] = last
    return weights


def _checked(model: Model, name: str) -> TrainedModel:
    check_choice("The name of a path's penalty", name, PENALTIES)
    if not isinstance(model, TrainedModel):
        raise DataError(f"{type(model).__name__} has no {name} of its own. Use linear, logistic or Poisson regression.")
    model.check()
    return model


def _from_moments(model: TrainedModel, sample: Sample, name: str, values: ArrayLike | None) -> Path | None:
    """Without a scaled copy of X, which takes longer than the whole path. None if some value needs one."""
    summariser = Summariser(model, sample)
    summary = summariser.summary(summariser.moments(ALL))
    tried = summary.grid(name, len(sample.y)) if values is None else given_values(name, values)
    intercepts, coefs = summary.fits(penalties(model, name, tried))
    if np.isnan(coefs).any():
        return None
    weights = coefs * np.where(np.isinf(summary.unit), 0.0, summary.unit)
    if summary.intercept:
        centred = np.full(len(tried), summary.moments.mean[-1]) if model.scale == "standard" else intercepts
        weights = np.column_stack([centred, weights])
    features = sample.X.names or [f"x{j}" for j in range(coefs.shape[1])]
    return Path(name, tried, features, coefs, intercepts, weights, summary.moments.squared_error(intercepts, coefs))
