"""How a run proceeds, and the learning rates that its data allows."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..objectives.losses import Kind
from ..objectives.problem import Problem
from ..words import rounded

MOMENTUM = 0.9  # the share of the velocity that survives a step; Adam's β₁ too


class Rule(IntEnum):
    DESCENT = 0
    MOMENTUM = 1
    ADAM = 2


ITERATIVE = tuple(rule.name.lower() for rule in Rule)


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
        return self.solver in ITERATIVE


def exact_solver(problem: Problem) -> str:
    """On squared error, Newton's first step is the closed form."""
    return "closed_form" if problem.loss.kind == Kind.SQUARED else "newton"


def eta_limit(problem: Problem, solver: str) -> float | None:
    """2/L: below it, full-batch descent is sure to settle. Momentum stretches it; Adam has none."""
    return {"descent": 2 / problem.curvature, "momentum": 2 * (1 + MOMENTUM) / problem.curvature}.get(solver)


def safe_eta(problem: Problem, solver: str, batch_size: int) -> float:
    """A rate that is stable, and whose batch noise costs about 1% of the loss.

    1/eta adds up three demands: the curvature L of the whole loss, the pull of the most extreme row, and
    the noise of an average row. The last two fade as the batch grows.
    """
    n, squared = problem.n, problem.loss.kind == Kind.SQUARED
    sampling = (n - batch_size) / (batch_size * (n - 1))  # a batch's variance, in rows' variances
    mean, largest = problem.design.row_norms if sampling else (0.0, 0.0)
    # Cross-entropy's slope is bounded, so an extreme row cannot throw it far, and it flattens near its optimum.
    steepest = problem.curvature if squared else 0.55 * problem.curvature
    noise = sampling * problem.loss.curvature * (largest + 45 * mean if squared else 0.05 * largest + 40 * mean)
    if solver == "descent":
        return rounded(1 / (steepest + noise))
    if solver == "momentum":  # steps add up to 1 / (1 − momentum) times their size
        return rounded(1 / (3 * steepest + noise / (1 - MOMENTUM)))
    # Adam moves each weight by about eta a step, whatever the gradient, so eta is a share of the distance.
    distance = float(np.sqrt(np.mean(problem.y**2))) if squared else 2.0
    widest = float(np.sqrt(problem.design.gram.diagonal().max())) or 1.0
    crowding = np.sqrt(max(1.0, problem.design.largest_eigenvalue / widest**2 / 3))
    return rounded(0.1 * (distance or 1.0) / widest / crowding * (batch_size / n) ** 0.7 / (1 + 1.5 * (batch_size < n)))
