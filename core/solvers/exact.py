"""The optimum that every run on a problem is measured against."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..objectives.losses import Kind
from ..objectives.problem import Optimum, Problem
from .least_squares import least_squares
from .newton import MOST_PARAMETERS, TIGHT, Point, minimise

CERTAIN = 1e-6  # a probability this close to 0 or 1 says nothing about the weights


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
    if problem.loss.kind == Kind.SQUARED:
        problem.optimum = _least_squares_optimum(problem)
        return
    for point in minimise(problem, np.zeros(problem.shape) if near is None else near, TIGHT):  # noqa: B007
        yield
    problem.optimum = _cross_entropy_optimum(problem, point)


def _least_squares_optimum(problem: Problem) -> Optimum:
    """Cov(w) = σ²(ZᵀZ)⁻¹ = σ²·TTᵀ / n, where σ² divides by the degrees of freedom left."""
    weights, T = least_squares(problem), problem.design.basis.to_weights
    loss = float(problem.measure(weights[None])[0, 0])
    freedom = problem.n - T.shape[1]
    spread = T.T * np.sqrt(loss / freedom) if freedom > 0 and not problem.l2 else None
    nothing_free = np.zeros(problem.shape, dtype=bool)
    return Optimum(weights, loss, loss + float(problem.penalty(weights)), 0.0, nothing_free, spread)


def _cross_entropy_optimum(problem: Problem, point: Point) -> Optimum:
    """Cov(w) = (nH)⁻¹. A direction that only certain rows bend has no optimum: it is free."""
    weights = point.weights
    loss = point.value - float(problem.penalty(weights))
    separates = point.separates()
    if separates or problem.l2 or problem.size > MOST_PARAMETERS:
        return Optimum(weights, loss, point.value, float(separates), np.full(problem.shape, separates), None)
    bends, directions = np.linalg.eigh(point.hessian(ignore=CERTAIN))
    directions = directions.T.reshape(-1, *point.u.shape) @ problem.design.basis.to_weights.T
    flat = bends < 1e-13 * max(1.0, problem.design.basis.condition)
    spread = (directions[~flat].T / np.sqrt(problem.n * bends[~flat])).T
    if not flat.any():
        return Optimum(weights, loss, point.value, 0.0, np.zeros(problem.shape, dtype=bool), spread)
    # Free directions have mean square 1 over the rows, so both tests are free of units.
    moved = np.abs(directions[flat].reshape(-1, problem.shape[-1]) @ problem.Z.T).max(axis=0) > 1e-4
    user = problem.design.to_user(directions)
    user = user - user[:, :1] if user.ndim == 3 else user  # softmax terms are read against the first class
    free = (user[flat] ** 2).sum(axis=0) > 1e-8 * (user**2).sum(axis=0)
    return Optimum(weights, loss, point.value, float(moved.mean()), free, spread)
