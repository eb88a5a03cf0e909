"""The exact fit with an L1 penalty: coordinate descent on the parabola that fits the loss here, and again."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array, average, mean_squares, weighted_sum
from ..objectives.problem import Problem
from .gram import gram_fits, gram_suits
from .limits import FIRST_WORKING_SET, LEAST_DAMPING, MOST_STEPS
from .point import falls, next_damping


def sparse_fit(problem: Problem, start: Array, enough: float) -> Iterator[Array]:
    """The weights after each step. Squared error is its own parabola, and takes one."""
    first = problem.design.first
    if problem.loss.quadratic and gram_suits(*problem.Z.shape):
        unit = np.ones(problem.size - first)
        intercept, coefs = gram_fits(problem.task.moments, unit, bool(first), [problem.regulariser])
        yield np.append(intercept[:first], coefs)
        return
    # Unscaled columns may lie far from zero, where each is almost a copy of the intercept's.
    centre = np.zeros(problem.shape[-1])
    if first and problem.design.scale != "standard":
        centre[1:] = average(problem.Z.T, problem.train.weights)[1:]
    w = sparse_start(problem, start).copy()
    w[..., 0] += w @ centre
    for found in _proximal_newton(problem, problem.Z - centre if centre.any() else problem.Z, w, enough):
        weights = found.copy()
        weights[..., 0] -= weights @ centre
        yield weights


def sparse_start(problem: Problem, start: Array) -> Array:
    """The given weights where they are better than the best constant, and else that."""
    flat = problem.flat(problem.task.constant)
    return start if start.any() and problem.objective(start) < problem.objective(flat) else flat


def _proximal_newton(problem: Problem, Z: Array, w: Array, enough: float) -> Iterator[Array]:
    from .coordinate import lasso  # Numba takes a moment to import

    penalty, row_weights = problem.regulariser, problem.train.weights
    penalised, scores = np.resize(problem.penalised_columns, w.size), w @ Z.T
    standard = problem.design.scale == "standard"
    sizes = np.ones(w.size) if standard else np.resize(mean_squares(Z, row_weights), w.size)
    value, damping = problem.mean_loss(scores) + float(problem.penalty(w)), LEAST_DAMPING
    for _ in range(MOST_STEPS):
        flat = w.ravel()
        g = (weighted_sum(problem.slopes(scores), Z) / len(Z)).ravel() + penalised * penalty.gradient(flat)
        free, complete = _working_set(flat, np.abs(g) - penalty.l1 * penalised, penalised)
        if not len(free):
            yield w
            return
        H = problem.loss.hessian(Z, scores, problem.y, row_weights, None if len(free) == w.size else free)
        H += np.diag(penalty.curvature * penalised[free] + damping * sizes[free])

        target = flat.copy()
        target[free] = lasso(H, H @ flat[free] - g[free], penalised[free], np.array([float(penalty.l1)]), flat[free])
        step = (target - flat).reshape(w.shape)
        promise = float(penalty.l1 * penalised @ (np.abs(flat) - np.abs(target)) - g @ step.ravel())

        t, change = 1.0, step @ Z.T
        while True:
            after = problem.mean_loss(scores + t * change) + float(problem.penalty(w + t * step))
            if falls(value, after, t * promise) or t < 1e-30:
                break
            t /= 2
        w, scores, value, damping = w + t * step, scores + t * change, after, next_damping(damping, t)
        yield w
        if complete and (promise * len(Z) <= enough * problem.noise(scores) or promise <= 1e-15 * value):
            return


def _working_set(w: Array, excess: Array, penalised: Array) -> tuple[Array, bool]:
    """The weights in use and the zeros whose slopes exceed l1 most, and whether those are all that do."""
    used = (w != 0) | (penalised == 0)
    waiting = np.flatnonzero(~used & (excess > 0))
    room = max(FIRST_WORKING_SET, int(used.sum()))
    used[waiting[np.argsort(-excess[waiting])[:room]]] = True
    return np.flatnonzero(used), len(waiting) <= room
