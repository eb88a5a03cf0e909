"""A place on a smooth objective, in the design's basis (w = T·u), and the search along a step from it."""
# mypy: no-warn-return-any

from contextlib import suppress

import numpy as np

from ..arrays import ALL, Array, weighted_sum
from ..lazy import lazy
from ..objectives.problem import Problem
from .limits import LEAST_CAUTION


class Point:
    """Weights in the basis, with their scores and their objective on some of the rows: all, unless told."""

    def __init__(self, problem: Problem, u: Array, scores: Array | None = None, rows: slice = ALL) -> None:
        self.problem, self.u, self.rows, self.basis = problem, u, rows, problem.design.basis
        self.columns, self.y = self.basis.columns[rows], problem.y[..., rows]
        self.scores = self.scores_of(u) if scores is None else scores
        self.caution = LEAST_CAUTION
        self.length = 0.0  # of the step that led here, as a share of the one proposed

    @lazy
    def value(self) -> float:
        problem = self.problem
        loss = problem.mean_loss(self.scores, self.rows)
        return loss + float(np.vdot(self.u, self.u @ problem.ridge)) / 2 if problem.regulariser else loss

    def scores_of(self, u: Array) -> Array:
        return u @ self.basis.whiten.T @ self.columns.T

    @property
    def weights(self) -> Array:
        return self.u @ self.basis.to_weights.T

    def gradient(self) -> Array:
        slopes = self.problem.slopes(self.scores, self.rows)
        of_loss = weighted_sum(slopes, self.columns) @ self.basis.whiten / len(self.columns)
        return (of_loss + self.u @ self.problem.ridge).ravel()

    def hessian(self, ignore: float = 0.0) -> Array:
        """With the caution that the steps call for. Given `ignore`, with none, and without rows that bend less."""
        problem, whiten = self.problem, self.basis.whiten
        weights, caution = problem.weights_of(self.rows), 0.0 if ignore else self.caution
        H = problem.loss.hessian(self.columns, self.scores, self.y, weights, None, ignore, caution)
        if caution:  # rounding must not leave a direction that bends the wrong way
            H.flat[:: len(H) + 1] *= 1 + 2e-15
        if self.u.ndim == 1:
            return whiten.T @ H @ whiten + problem.ridge
        K, rank = self.u.shape
        pairs = whiten.T @ H.reshape(K, len(whiten), K, len(whiten)).swapaxes(1, 2) @ whiten  # a block for each k, l
        pairs[range(K), range(K)] += problem.ridge
        pairs += np.eye(rank) / K  # adding the same weights to every class changes nothing, so that is pinned down
        return pairs.swapaxes(1, 2).reshape(K * rank, K * rank)

    def nats(self, gain: float) -> float:
        """A fall in the objective as a rise in log-likelihood, over all rows."""
        noise = self.problem.noise(self.scores, self.rows)
        return gain * self.problem.n / noise if noise and gain > 1e-17 * self.value else 0.0

    def separates(self) -> bool:
        return not self.problem.regulariser and self.problem.loss.separates(self.scores, self.y)

    def advance(self, step: Array, promise: float, stretch: bool = False) -> "Point":
        """Take the step, halved until the objective falls. `promise` is the fall that its slope foretells."""
        direction = step.reshape(self.u.shape)
        change = self.scores_of(direction)

        def along(t: float) -> Point:
            return Point(self.problem, self.u + t * direction, self.scores + t * change, self.rows)

        t, trial = 1.0, along(1.0)
        while not falls(self.value, trial.value, t * promise) and t > 1e-30:
            t, trial = t / 2, along(t / 2)
        # A parabola would gain half the promise. More than that shows that the loss is flattening.
        while stretch and t < 16 and self.value - trial.value > 0.6 * t * promise:
            if (further := along(2 * t)).value >= trial.value:
                break
            t, trial = 2 * t, further
        trial.length, trial.caution = t, next_caution(self.caution, t)
        return trial


def solve(H: Array, g: Array) -> Array:
    """H⁻¹g. Where rounding has left H singular, or bending the wrong way, its diagonal is raised until it is not."""
    for damping in (0.0, 1e-13, 1e-10, 1e-7, 1e-4):
        with suppress(np.linalg.LinAlgError):
            solution = np.linalg.solve(H + damping * np.diag(H.diagonal()) if damping else H, g)
            if 0 <= np.vdot(g, solution) < np.inf:
                return solution
    return g


def falls(before: float, after: float, promise: float) -> bool:
    """Armijo's rule: has a step kept a little of its promise, as far as rounding can tell?"""
    return after <= before - 1e-4 * promise + 4e-15 * abs(before)


def next_caution(caution: float, length: float) -> float:
    """It grows where a step had to be cut short, to stand in for the curvature that the Hessian misses."""
    return caution / length if length < 1 else max(caution / 4, LEAST_CAUTION)


def starting_point(problem: Problem, weights: Array) -> Point:
    """Where Newton's method sets out from: the given weights, unless they are zeros or hopeless."""
    design, scores = problem.design, problem.loss.neutral(problem.y, problem.train.weights)
    u = np.zeros((*problem.shape[:-1], design.basis.whiten.shape[1]))
    u[..., : design.first] = scores  # the intercept is the basis' first direction
    neutral = Point(problem, u, np.zeros(problem.y.shape) + scores * design.first)
    if not weights.any():
        return neutral
    u = design.projection(weights @ problem.Z.T)
    given = Point(problem, u - u.mean(axis=0) if u.ndim == 2 else u)
    # Far out, a loss's curvature says nothing about the way back.
    return given if given.value < 10 * neutral.value else neutral
