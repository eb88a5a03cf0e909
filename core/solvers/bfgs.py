"""Newton's method for large problems, where a Hessian costs as much as many steps: BFGS and L-BFGS."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..arrays import Array
from .limits import MOST_STEPS, TIGHT
from .newton import newton
from .point import Point


def bfgs(point: Point, enough: float) -> Iterator[Point]:
    """The Hessian is kept, and corrected from each step's change of gradient, while the steps gain quickly.

    A step with a fresh one squares the error, so it is the last once it promises less than `enough` nats.
    """
    patience = 1 + point.problem.size // 50  # the slow steps that cost as much as a fresh Hessian
    point, H, fresh = _head_start(point)
    g, last, slow = point.gradient(), np.inf, patience - 1 if _is_flat(point) else 0
    for _ in range(MOST_STEPS):
        step = -np.linalg.solve(H, g)
        if g @ step > 0 and not fresh:  # rounding has spoilt the corrections
            H, fresh = point.hessian(), True
            continue
        promise = -float(g @ step)
        caution, point = point.caution, point.advance(step, promise, stretch=not fresh or last > 1)
        if not fresh:  # a step cut short was then the corrections' fault, and says nothing of the Hessian
            point.caution = caution
        yield point
        gain = point.nats(promise)
        if gain < (enough if fresh else TIGHT) or point.separates():
            return
        previous, g = g, point.gradient()
        if gain > last / 10:
            slow += patience if gain < enough else 1
        step, change, last = point.length * step, g - previous, gain
        bent = H @ step
        fresh = bool(slow >= patience or point.length < 1 / 8 or change @ step <= 0 or bent @ step <= 0)
        if fresh:
            H, slow = point.hessian(), 0
        else:
            H += np.outer(change, change / (change @ step)) - np.outer(bent, bent / (bent @ step))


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
    return point, np.eye(point.u.size) * bend + point.ridge(), False


def limited_bfgs(point: Point) -> Iterator[Point]:
    """SciPy's L-BFGS, in short rounds so that a caller can show progress or stop."""
    from scipy.optimize import minimize  # slow to import, and rarely needed

    problem, shape = point.problem, point.u.shape
    noise = problem.noise(point.scores) or 1.0  # SciPy's tolerances suit a loss in nats
    # A penalty makes the basis' weak directions steep; measuring each in its own steepness undoes that.
    steepness = np.sqrt((1 + problem.ridge.diagonal() / (0.2 * _typical_bend(point))) / noise)

    def value_and_gradient(flat: Array) -> tuple[float, Array]:
        trial = Point(problem, flat.reshape(shape) / steepness)
        return trial.value / noise, (trial.gradient().reshape(shape) / steepness).ravel() / noise

    for _ in range(MOST_STEPS // 5):
        start = (point.u * steepness).ravel()
        result = minimize(
            value_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 20, "gtol": 1e-8, "ftol": 0}
        )
        before, point = point.value, Point(problem, result.x.reshape(shape) / steepness)
        yield point
        if before - point.value < 1e-9 * noise or point.separates():
            return
