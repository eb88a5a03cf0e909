"""One trainer for every loss and solver. It is a generator, so a caller can show progress, or stop."""

from collections.abc import Iterator
from time import perf_counter

from ..objectives.problem import Problem
from .descent import descend
from .exact import exact_steps
from .history import History
from .plan import Plan


def train(problem: Problem, plan: Plan, history: History) -> Iterator[int]:
    """Extend the history, yielding the number of epochs done each time it has grown."""
    if plan.iterative:
        yield from descend(problem, plan, history)
        return
    began = perf_counter()
    for weights in exact_steps(problem, plan.start):
        history.extend(weights[None], perf_counter() - began)
        yield history.epochs
        began = perf_counter()


def run(problem: Problem, plan: Plan) -> History:
    history = History(problem, plan.start)
    for _ in train(problem, plan, history):
        pass
    return history
