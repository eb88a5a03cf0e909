"""The exact fit with an L1 penalty: coordinate descent on the parabola that fits the loss here, and again."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array, average, weighted_sum
from ..objectives.problem import Problem
from .gram import gram_fits, gram_suits
from .limits import COSTLY, FIRST_WORKING_SET, LEAST_CAUTION, MOST_STEPS, SETTLED
from .point import falls, next_caution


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
    """Each step goes to the minimum of ½ dᵀHd + gᵀd + l1·‖w + d‖₁, over the weights that may move."""
    from .coordinate import lasso  # Numba takes a moment to import

    penalty, shape = problem.regulariser, problem.shape
    penalised, strength = np.resize(problem.penalised_columns, w.size), np.array([float(penalty.l1)])
    l1, bend, scores, w = penalty.l1 * penalised, penalty.curvature * penalised, w @ Z.T, w.ravel()

    def objective(w: Array, scores: Array) -> float:
        return problem.mean_loss(scores) + float(penalised @ penalty.value(w))

    value, caution, gain, free = objective(w, scores), LEAST_CAUTION, np.inf, np.zeros(0, dtype=np.intp)
    settled = False  # have the scores all but stopped moving, so that the last Hessian still holds?
    for _ in range(MOST_STEPS):
        g = (weighted_sum(problem.slopes(scores), Z) / len(Z)).ravel() + bend * w
        needed, useful, complete = _working_set(w, g, l1)
        fresh = not settled or needed[free].sum() < needed.sum()
        if fresh:
            free = useful.nonzero()[0]
            places = None if len(free) == len(w) else free
            H = problem.loss.hessian(Z, scores, problem.y, problem.train.weights, places, caution=caution)
            H.flat[:: len(H) + 1] += bend[free]

        target = w.copy()
        target[free] = lasso(H, H @ w[free] - g[free], penalised[free], strength, w[free])
        step = target - w
        promise = float(l1 @ (np.abs(w) - np.abs(target)) - g @ step)

        t, change = 1.0, step.reshape(shape) @ Z.T
        while not falls(value, after := objective(w + t * step, scores + t * change), t * promise) and t > 1e-30:
            t /= 2
        # A parabola would gain half the promise. More than that shows that the loss is flattening.
        far = t == 1 and value - after > 0.55 * promise > 0.01 * value and (w * step >= 0)[l1 > 0].all()
        if far and (further := objective(w + 2 * step, scores + 2 * change)) < after:
            t, after = 2.0, further
        w, scores, value, caution = w + t * step, scores + t * change, after, next_caution(caution, t)
        yield w.reshape(shape)

        last, gain = gain, promise * len(Z) / (problem.noise(scores) or 1.0)
        if complete and (gain <= (enough if fresh else enough / 100) or promise <= 1e-15 * value):
            return
        settled = t == 1 and gain < min(SETTLED * len(Z), last / 10) and len(Z) * len(free) ** 2 > COSTLY / 10


def _working_set(w: Array, g: Array, l1: Array) -> tuple[Array, Array, bool]:
    """The weights that must be free to move, those worth freeing with them, and whether none has to wait.

    A zero must move where its slope exceeds l1. Of very many, the steepest go first.
    """
    used, slopes = (w != 0) | (l1 == 0), np.abs(g)
    needed = used | (slopes > l1)
    if len(w) <= FIRST_WORKING_SET / 2:
        return needed, np.ones(len(w), dtype=bool), True
    room, useful = max(FIRST_WORKING_SET, int(used.sum())), used.copy()
    near = np.flatnonzero(~used & (slopes > 0.9 * l1))
    useful[near[np.argsort(-slopes[near])[:room]]] = True
    return needed & useful, useful, not (needed & ~useful).any()
