"""The exact fit: which method finds it, and the optimum that every run on a problem is measured against."""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from ..arrays import Array, average
from ..objectives.problem import Optimum, Problem
from .bfgs import bfgs, limited_bfgs
from .least_squares import least_squares
from .limits import CERTAIN, COSTLY, ENOUGH, MOST_PARAMETERS, TIGHT
from .newton import newton
from .point import Point, starting_point
from .sparse import sparse_fit


class Method(Enum):
    NORMAL_EQUATIONS = "the closed form"
    COORDINATE_DESCENT = "coordinate descent"
    NEWTON = "Newton's method"
    BFGS = "BFGS"
    LIMITED_BFGS = "L-BFGS"


def method_of(problem: Problem) -> Method:
    if not problem.regulariser.smooth:
        return Method.COORDINATE_DESCENT
    if problem.loss.quadratic:
        return Method.NORMAL_EQUATIONS
    # The basis has no more directions than there are rows, and a penalty keeps the optimum finite.
    size = min(problem.size, problem.y.size) if problem.regulariser else problem.size
    if size > MOST_PARAMETERS:
        return Method.LIMITED_BFGS
    return Method.BFGS if problem.n * size**2 > COSTLY else Method.NEWTON


def exact_steps(problem: Problem, start: Array, enough: float = ENOUGH) -> Iterator[Array]:
    """The weights after each step of the exact solver. There is at least one."""
    method = method_of(problem)
    if method is Method.NORMAL_EQUATIONS:
        yield least_squares(problem)
    elif method is Method.COORDINATE_DESCENT:
        yield from sparse_fit(problem, start, enough if problem.n * problem.size**2 > COSTLY else enough / 10)
    else:
        yield from (point.weights for point in _points(problem, start, enough))


def _points(problem: Problem, start: Array, enough: float) -> Iterator[Point]:
    point, method = starting_point(problem, start), method_of(problem)
    if method is Method.LIMITED_BFGS:
        return limited_bfgs(point)
    return bfgs(point, enough) if method is Method.BFGS else newton(point)


def affordable(problem: Problem) -> bool:
    """Is the optimum cheap enough to compute without being asked for by name?"""
    return problem.size <= MOST_PARAMETERS and problem.n * problem.size**2 <= 1e11


def optimum(problem: Problem, near: Array | None = None) -> Optimum:
    for _ in solve(problem, near):
        pass
    assert problem.optimum is not None
    return problem.optimum


def solve(problem: Problem, near: Array | None = None) -> Iterator[None]:
    """Set `problem.optimum`, pausing after each step. `near` is a head start."""
    if problem.optimum is not None:
        return
    start = np.zeros(problem.shape) if near is None else near
    if (problem.loss.nat or problem.loss.can_separate) and not problem.regulariser:
        for point in _points(problem, start, TIGHT):  # noqa: B007
            yield
        problem.optimum = _likeliest(problem, point)
        return
    for steps, weights in enumerate(exact_steps(problem, start, TIGHT)):  # noqa: B007
        if steps:
            yield
    loss = float(problem.measure(weights[None])[0, 0])
    spread = None if problem.regulariser or problem.classes is not None else _residual_spread(problem, weights, loss)
    nothing_free = np.zeros(problem.shape, dtype=bool)
    problem.optimum = Optimum(weights, loss, loss + float(problem.penalty(weights)), 0.0, nothing_free, spread)


def _residual_spread(problem: Problem, weights: Array, loss: float) -> Array | None:
    """Cov(w) = σ²(ZᵀZ)⁻¹ = σ²·TTᵀ / n, for a loss on the errors. σ² divides by the degrees of freedom left.

    σ² is the mean squared slope over the squared mean bend, with Huber's correction for small samples. For
    squared error, that is the mean squared error.
    """
    T, n, row_weights = problem.design.basis.to_weights, problem.train.count, problem.train.weights
    scores, rank = weights @ problem.Z.T, T.shape[1]
    slopes, bends = problem.loss.slope(scores, problem.y), problem.loss.bend(scores, problem.y)
    bend = float(average(bends, row_weights))
    if n <= rank or not bend:
        return None
    correction = 1 + rank / n * average((bends / bend - 1) ** 2, row_weights)
    variance = correction**2 * average(slopes**2, row_weights) / bend**2 if loss else 0.0
    return np.asarray(T.T * np.sqrt(variance / (n - rank)))


def _likeliest(problem: Problem, point: Point) -> Optimum:
    """Cov(w) = (nH)⁻¹, with H in nats. A direction that only certain rows bend has no optimum: it is free."""
    weights, loss, separates = point.weights, max(point.value, 0.0), point.separates()
    if separates or problem.size > MOST_PARAMETERS:
        return Optimum(weights, loss, loss, float(separates), np.full(problem.shape, separates), None)
    # Counts may all be tiny or huge, so a bend is small only beside that of the best constant.
    usual = 1.0 if problem.loss.curvature < np.inf else float(problem.loss.bend(problem.task.constant, problem.y).max())
    bends, directions = np.linalg.eigh(point.hessian(ignore=CERTAIN * min(usual, 1.0)))
    directions = directions.T.reshape(len(bends), *point.u.shape) @ problem.design.basis.to_weights.T
    flat = bends < 1e-13 * usual * max(1.0, problem.design.basis.condition)
    spread = (directions[~flat].T * np.sqrt(problem.noise(point.scores) / problem.train.count / bends[~flat])).T
    if not flat.any():
        return Optimum(weights, loss, loss, 0.0, np.zeros(problem.shape, dtype=bool), spread)
    # Free directions have mean square 1 over the rows, so both tests are free of units.
    moved = np.abs(directions[flat].reshape(-1, problem.shape[-1]) @ problem.Z.T).max(axis=0) > 1e-4
    user = problem.design.to_user(directions)
    user = user - user[:, :1] if user.ndim == 3 else user  # softmax terms are read against the first class
    free = (user[flat] ** 2).sum(axis=0) > 1e-8 * (user**2).sum(axis=0)
    return Optimum(weights, loss, loss, float(moved.mean()), free, spread)
