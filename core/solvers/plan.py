"""How a run proceeds, and the learning rates that its data allows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, average
from ..objectives.problem import Problem
from ..words import rounded
from .rules import MOMENTUM, RULES, Rule


@dataclass(frozen=True)
class Plan:
    """A model's settings with nothing left open: eta is a number, the start is scaled weights."""

    solver: str
    start: Array
    eta: float
    epochs: int
    batch_size: int
    decay: float
    shuffle: bool
    seed: int

    @property
    def iterative(self) -> bool:
        return self.solver in RULES

    @property
    def rule(self) -> Rule:
        return RULES[self.solver]


def exact_solver(problem: Problem) -> str:
    """The `solver` that asks the problem's model for its exact fit, whichever method that takes."""
    return problem.task.exact_solver


def eta_limit(problem: Problem, solver: str) -> float | None:
    """2/L: below it, full-batch descent settles. Momentum stretches it; Adam has none."""
    limit = RULES[solver].limit if solver in RULES else None
    return None if limit is None else limit / problem.curvature


def safe_eta(problem: Problem, solver: str, batch_size: int, start: Array | None = None) -> float:
    """A rate that is stable, and whose batch noise costs about 1% of the loss.

    1/eta adds up three demands: the curvature L of the whole loss, the pull of the most extreme row, and
    the noise of an average row. The last two fade as the batch grows.
    """
    if RULES[solver].limit is None:
        return _safe_stride(problem, batch_size)
    n, loss, steepest = problem.n, problem.loss, problem.curvature
    bends = loss.steepest(problem.y)
    if loss.curvature == np.inf and start is not None and start.any():  # the start may be the steepest place
        bends = np.maximum(bends, loss.bend(start @ problem.Z.T, problem.y))
        steepest = problem.design.steepest(bends) + problem.regulariser.curvature
    sampling = (n - batch_size) / (batch_size * (n - 1))  # a batch's variance, in rows' variances
    pulls = bends * problem.design.row_norms if sampling else np.zeros(n)
    mean, largest = float(average(pulls, problem.train.weights)), float(pulls.max())
    noise = sampling * (largest + 45 * mean)
    if loss.bounded_slope and loss.can_separate:  # no row can throw it far, and it flattens near its optimum
        steepest, noise = 0.55 * steepest, sampling * (0.05 * largest + 40 * mean)
    if RULES[solver].swings:  # steps add up to 1 / (1 − momentum) times their size
        return rounded(1 / (3 * steepest + noise / (1 - MOMENTUM)))
    return rounded(1 / (steepest + noise))


def _safe_stride(problem: Problem, batch_size: int) -> float:
    """Adam moves each weight by about eta a step, whatever the gradient, so eta is a share of the distance."""
    design, distance = problem.design, problem.loss.reach(problem.y) or 1.0
    widest = float(np.sqrt(design.gram.diagonal().max())) or 1.0
    crowding = np.sqrt(max(1.0, design.largest_eigenvalue / widest**2 / 3))
    noisy = 2.5 if batch_size < problem.n else 1.0
    return rounded(0.1 * distance / widest / crowding * (batch_size / problem.n) ** 0.7 / noisy)
