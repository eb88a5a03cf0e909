"""Newton's method: jump to the bottom of the parabola that fits the objective here, and again."""

from collections.abc import Iterator

from .limits import MOST_STEPS, TIGHT
from .point import Point, solve


def newton(point: Point) -> Iterator[Point]:
    """w ← w − H⁻¹g, until the gain that a step promises is lost in rounding."""
    for _ in range(MOST_STEPS):
        g, H = point.gradient(), point.hessian()
        step = -solve(H, g)
        promise = -float(g @ step)
        point = point.advance(step, promise)
        yield point
        if point.nats(promise) < min(TIGHT, 1e-10 * point.problem.n) or point.separates():
            return
