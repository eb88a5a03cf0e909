"""Newton's method for large problems, where a Hessian costs as much as many steps: BFGS and L-BFGS."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Array
from ..linalg.whitening import triangular_whitener
from .limits import MOST_STEPS, TIGHT
from .newton import newton
from .point import Point, solve


class Estimate:
    """Of H⁻¹: a first guess, and a correction from each step s and the change y in the gradient along it."""

    def __init__(self, H: Array) -> None:
        diagonal = np.count_nonzero(H) == len(H)
        self.guess = np.diag(1 / H.diagonal()) if diagonal else solve(H, np.eye(len(H)))
        self.scale = 1.0
        self.pairs: list[tuple[Array, Array, float]] = []

    def _guessed(self, g: Array) -> Array:
        """A guess for one class's weights serves each class."""
        return (g.reshape(-1, len(self.guess)) @ self.guess).ravel()

    def times(self, g: Array) -> Array:
        """H⁻¹g, by the two-loop recursion, which never writes the corrected matrix down."""
        shares = []
        for s, y, sy in reversed(self.pairs):
            shares.append(s @ g / sy)
            g = g - shares[-1] * y
        step = self.scale * self._guessed(g)
        for (s, y, sy), share in zip(self.pairs, reversed(shares), strict=True):
            step += (share - y @ step / sy) * s
        return step

    def correct(self, s: Array, y: Array, rescale: bool) -> None:
        """So that H·s = y. `rescale` takes the directions not yet tried to bend as this one does."""
        self.pairs.append((s, y, float(s @ y)))
        if rescale:
            self.scale = float(s @ y / (y @ self._guessed(y)))


def bfgs(point: Point, enough: float) -> Iterator[Point]:
    """The Hessian is kept, and corrected from each step's change of gradient, while the steps gain quickly.

    A step with a fresh one squares the error, so it is the last once it promises less than `enough` nats.
    """
    problem = point.problem
    # Unless something holds the weights, the loss may flatten for ever, and only fresh Hessians keep up with that.
    held = bool(problem.regulariser) or not problem.loss.can_separate
    patience = _hessian_cost(point) if held else 1 + problem.size // 50  # the slow steps before a fresh Hessian
    tight = TIGHT / patience if held else TIGHT  # where steps are cheap, a few more stand in for a last fresh one
    point, H, fresh = _head_start(point)
    estimate, g, last = Estimate(H), point.gradient(), np.inf
    slow = patience - 1 if _is_flat(point) and not held else 0
    for _ in range(MOST_STEPS):
        step = -estimate.times(g)
        if g @ step > 0 and not fresh:  # rounding has spoilt the corrections
            estimate, fresh = Estimate(point.hessian()), True
            continue
        promise = -float(g @ step)
        caution, point = point.caution, point.advance(step, promise, stretch=not fresh or last > 1)
        if not fresh:  # a step cut short was then the corrections' fault, and says nothing of the Hessian
            point.caution = caution
        yield point
        gain = point.nats(promise)
        if gain < (enough if fresh else tight) or point.separates():
            return
        previous, g = g, point.gradient()
        if gain > last / 10:
            slow += patience if gain < enough and not held else 1
        step, change, last = point.length * step, g - previous, gain
        fresh = bool(slow >= patience or point.length < 1 / 8 or change @ step <= 0)
        if fresh:
            estimate, slow = Estimate(point.hessian()), 0
        else:
            estimate.correct(step, change, rescale=held)


def _hessian_cost(point: Point) -> int:
    """How many steps take as long as making a Hessian and inverting it. Both are counted in multiplications."""
    (n, p), size = point.columns.shape, point.u.size
    step = 30 * n * p + 1_000 * point.scores.size + 5e6  # reading the rows twice; the loss; Python's own cost
    return min(2 + int(size**2 * (n + 6 * size) / step), MOST_STEPS // 4)


def _is_flat(point: Point) -> bool:
    """Has every row the same scores?"""
    return not point.u[..., point.problem.design.first :].any()


def _typical_bend(point: Point) -> float:
    loss = point.problem.loss
    return loss.curvature if loss.curvature < np.inf else float(loss.bend(point.scores, point.y).mean())


def _head_start(point: Point) -> tuple[Point, Array, bool]:
    """A place and a Hessian to begin with, and whether that Hessian is exact there."""
    problem = point.problem
    if not _is_flat(point):
        return point, point.hessian(), True
    stride, bend = problem.n // (250 * problem.size), _typical_bend(point)
    if stride >= 8:  # so many rows that a few of them lead almost all the way
        *_, scout = islice(newton(Point(problem, point.u, rows=slice(None, None, stride))), 8)
        H, there = scout.hessian(), Point(problem, scout.u)
        if np.linalg.eigvalsh(H)[0] > 4e-4 * bend and there.value < point.value:
            return there, H, False
    # With the same scores all rows bend alike, and in this basis that makes the Hessian diagonal.
    return point, np.eye(len(problem.ridge)) * bend + problem.ridge, False


def limited_bfgs(point: Point) -> Iterator[Point]:
    """SciPy's L-BFGS, in short rounds so that a caller can show progress or stop."""
    from scipy.optimize import minimize  # slow to import, and rarely needed

    problem, shape = point.problem, point.u.shape
    noise = problem.noise(point.scores) or 1.0  # SciPy's tolerances suit a loss in nats
    # A penalty makes the basis' weak directions steep; measuring each in its own steepness undoes that.
    steepness = (np.eye(shape[-1]) + problem.ridge / (0.2 * _typical_bend(point))) / noise
    W = triangular_whitener(steepness)
    if W is None:
        W = np.diag(steepness.diagonal() ** -0.5)

    def value_and_gradient(flat: Array) -> tuple[float, Array]:
        trial = Point(problem, flat.reshape(shape) @ W.T)
        return trial.value / noise, (trial.gradient().reshape(shape) @ W).ravel() / noise

    flat = solve_triangular(W, point.u.T).T.ravel()
    for _ in range(MOST_STEPS // 5):
        options: Any = {"maxiter": 20, "gtol": 1e-8, "ftol": 0}
        flat = minimize(value_and_gradient, flat, jac=True, method="L-BFGS-B", options=options).x
        before, point = point.value, Point(problem, flat.reshape(shape) @ W.T)
        yield point
        if before - point.value < 1e-9 * noise or point.separates():
            return
