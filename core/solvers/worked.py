"""The first step of a run, taken again with its parts laid out, so that it can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..objectives.problem import Problem
from .descent import first_batch
from .plan import Plan
from .point import starting_point
from .sparse import sparse_start


@dataclass(frozen=True)
class DescentStep:
    rows: Array
    gradient: Array
    moved: Array  # the weights after the rule's update
    share: float  # how full the batches are, on average
    threshold: Array  # how far L1 then moves each toward zero
    end: Array


@dataclass(frozen=True)
class NewtonStep:
    """On the scaled weights, flattened. With L1, the solver minimises this parabola plus the penalty."""

    start: Array
    gradient: Array
    hessian: Array


def descent_step(problem: Problem, plan: Plan) -> DescentStep:
    rows, memory = first_batch(problem, plan), np.zeros((2, problem.size))
    g = problem.gradient(plan.start, rows)
    moved = plan.rule.update(plan.start.ravel(), g.ravel(), memory, plan.eta, 1).reshape(problem.shape)
    share = problem.n / (-(-problem.n // plan.batch_size) * plan.batch_size)
    rate = share * problem.penalised_columns * plan.rule.rate(memory, plan.eta, 1).reshape(problem.shape)
    return DescentStep(rows, g, moved, share, rate * problem.regulariser.l1, problem.regulariser.proximal(moved, rate))


def newton_step(problem: Problem, plan: Plan) -> NewtonStep:
    smooth = problem.regulariser.smooth
    start = starting_point(problem, plan.start).weights if smooth else sparse_start(problem, plan.start)
    return NewtonStep(start, problem.gradient(start).ravel(), problem.hessian(start))
