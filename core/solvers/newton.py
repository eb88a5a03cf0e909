"""Newton's method for cross-entropy, in the design's basis (w = T·u)."""

from collections.abc import Iterator
from itertools import islice
from math import log

import numpy as np

from ..arrays import ALL, Array, blocks, weighted_sum
from ..lazy import lazy
from ..linalg.cholesky import solve
from ..objectives.losses import Kind
from ..objectives.problem import Problem

MOST_STEPS = 200
MOST_PARAMETERS = 2_000  # past this, a Hessian costs more than the steps it saves
TIGHT = 1e-7  # a gain in the summed loss that is not worth another step
COSTLY = 2e7  # rows × parameters², from which a Hessian is worth reusing


class Point:
    """Weights in the basis, with their scores and their objective on some of the rows: all, unless told."""

    def __init__(self, problem: Problem, u: Array, scores: Array | None = None, rows: slice = ALL) -> None:
        self.problem, self.u, self.rows, self.basis = problem, u, rows, problem.design.basis
        self.columns, self.y = self.basis.columns[rows], problem.y[..., rows]
        self.scores = self.scores_of(u) if scores is None else scores

    @lazy
    def value(self) -> float:
        problem, total = self.problem, 0.0
        for some in blocks(len(self.columns), 8):
            total += float(problem.loss.rows(self.scores[..., some], self.y[..., some]).sum())
        return total / len(self.columns) + (float(np.vdot(self.u, self.u @ problem.ridge)) / 2 if problem.l2 else 0.0)

    def scores_of(self, u: Array) -> Array:
        scores: Array = u @ self.basis.whiten.T @ self.columns.T
        return scores

    @property
    def weights(self) -> Array:
        weights: Array = self.u @ self.problem.design.basis.to_weights.T
        return weights

    def gradient(self) -> Array:
        problem = self.problem
        gradient: Array = weighted_sum(problem.loss.slope(self.scores, self.y), self.columns) @ self.basis.whiten
        gradient /= len(self.columns)
        return (gradient + self.u @ problem.ridge if problem.l2 else gradient).ravel()

    def hessian(self, ignore: float = 0.0) -> Array:
        problem, basis = self.problem, self.basis
        H = problem.loss.hessian(self.columns, self.scores, ignore)
        if problem.loss.kind != Kind.SOFTMAX:
            return np.asarray(basis.whiten.T @ H @ basis.whiten + problem.ridge)
        K, rank = self.u.shape
        whiten = np.kron(np.eye(K), basis.whiten)
        # Adding the same weights to every class changes nothing; the last term pins that direction down.
        return np.asarray(whiten.T @ H @ whiten + self.ridge() + np.kron(np.full((K, K), 1 / K), np.eye(rank)))

    def ridge(self) -> Array:
        """The penalty's Hessian, for every class."""
        return np.kron(np.eye(len(self.u)), self.problem.ridge) if self.u.ndim == 2 else self.problem.ridge

    def separates(self) -> bool:
        """Is every row on its own side? Then doubling the weights always lowers the loss."""
        if self.problem.l2 or self.value > log(2):
            return False
        if self.scores.ndim == 1:
            return bool(((self.y - 0.5) * self.scores).min() > 1e-6)
        return bool(self.problem.loss.rows(self.scores, self.y).max() < np.log(2) - 1e-6)


def starting_point(problem: Problem, weights: Array) -> Point:
    basis = problem.design.basis
    zero = Point(problem, np.zeros((*problem.shape[:-1], basis.whiten.shape[1])), np.zeros(problem.y.shape))
    zero.value = log(2 if problem.y.ndim == 1 else len(problem.y))  # every class is as likely
    if not weights.any():
        return zero
    u = weights @ problem.Z.T @ basis.columns @ basis.whiten / problem.n
    point = Point(problem, u - u.mean(axis=0) if u.ndim == 2 else u)
    # Far out the sigmoid is flat, and its curvature says nothing about the way back.
    return point if point.value < 10 * zero.value else zero


def newton(point: Point) -> Iterator[Point]:
    """w ← w − H⁻¹g, until the gain that the next step promises is lost in rounding."""
    for _ in range(MOST_STEPS):
        point, _, promise = _step(point, point.gradient(), point.hessian(), stretch=False)
        yield point
        if promise < min(1e-10, TIGHT / point.problem.n) or point.separates():
            return


def thrifty_newton(point: Point, enough: float) -> Iterator[Point]:
    """The same for large problems, where one Hessian costs as much as many steps.

    The Hessian is kept, and corrected from each step's change of gradient (the BFGS rule), for as long
    as the steps gain quickly. A step with a fresh one squares the error, so it is the last once it
    promises less than `enough`, in nats over all rows.
    """
    problem = point.problem
    patience = 1 + problem.size // 50  # the slow steps that cost as much as a fresh Hessian
    point, H, fresh = _head_start(point)
    gradient, last, slow = point.gradient(), np.inf, 0 if point.u.any() else patience - 1
    for _ in range(MOST_STEPS):
        point, step, promise = _step(point, gradient, H, stretch=not fresh or last * problem.n > 1)
        yield point
        if promise * problem.n < (enough if fresh else TIGHT) or point.separates():
            return
        previous, gradient = gradient, point.gradient()
        slow += (promise > last / 10) * (patience if promise * problem.n < enough else 1)
        change, bent, last = gradient - previous, H @ step, promise
        fresh = bool(slow >= patience or change @ step <= 0)
        if fresh:
            H, slow = point.hessian(), 0
        else:
            H += np.outer(change, change / (change @ step)) - np.outer(bent, bent / (bent @ step))


def _head_start(point: Point) -> tuple[Point, Array, bool]:
    """A place and a Hessian to begin with, and whether that Hessian is exact there."""
    problem = point.problem
    if point.u.any():
        return point, point.hessian(), True
    stride = problem.n // (1_000 * problem.size)
    if stride >= 8:  # so many rows that a few of them lead almost all the way
        *_, scout = islice(newton(Point(problem, point.u, rows=slice(None, None, stride))), 8)
        H, there = scout.hessian(), Point(problem, scout.u)
        if np.linalg.eigvalsh(H)[0] > 1e-4 and there.value < point.value:
            return there, H, False
    # At zero all rows bend alike, and in this basis that makes the Hessian diagonal.
    return point, np.eye(point.u.size) * problem.loss.curvature + point.ridge(), False


def _step(point: Point, gradient: Array, H: Array, stretch: bool) -> tuple[Point, Array, float]:
    """The next point, the step to it, and the fall in the objective that the slope promised."""
    H.flat[:: len(H) + 1] += 1e-15
    step = -solve(H, gradient)
    promise = -float(gradient @ step)
    direction = step.reshape(point.u.shape)
    change = point.scores_of(direction)

    def along(t: float) -> Point:
        return Point(point.problem, point.u + t * direction, point.scores + t * change, point.rows)

    t, trial = 1.0, along(1.0)
    while trial.value > point.value - 1e-4 * t * promise + 1e-15 and t > 1e-18:
        t, trial = t / 2, along(t / 2)
    # A parabola would gain half the promise. More than that shows that the loss is flattening.
    while stretch and t < 16 and point.value - trial.value > 0.6 * t * promise:
        if (further := along(2 * t)).value >= trial.value:
            break
        t, trial = 2 * t, further
    return trial, t * step, promise


def quasi_newton(point: Point) -> Iterator[Point]:
    """SciPy's L-BFGS, in short rounds so that a caller can show progress or stop."""
    from scipy.optimize import minimize  # slow to import, and rarely needed

    problem, shape = point.problem, point.u.shape
    # A penalty makes the basis' weak directions steep; measuring each in its own steepness undoes that.
    steepness = np.sqrt(1 + problem.ridge.diagonal() / (0.2 * problem.loss.curvature))

    def value_and_gradient(flat: Array) -> tuple[float, Array]:
        trial = Point(problem, flat.reshape(shape) / steepness)
        return trial.value, (trial.gradient().reshape(shape) / steepness).ravel()

    for _ in range(MOST_STEPS // 5):
        start = (point.u * steepness).ravel()
        result = minimize(
            value_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 20, "gtol": 1e-8, "ftol": 0}
        )
        before, point = point.value, Point(problem, result.x.reshape(shape) / steepness)
        yield point
        if before - point.value < 1e-9 or point.separates():
            return


def minimise(problem: Problem, start: Array, enough: float = 1e-3) -> Iterator[Point]:
    point = starting_point(problem, start)
    if problem.size > MOST_PARAMETERS:
        return quasi_newton(point)
    return thrifty_newton(point, enough) if problem.n * problem.size**2 > COSTLY else newton(point)
