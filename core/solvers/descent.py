"""Descent: epochs in blocks, each row once an epoch, stopped if the loss blows up."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from time import perf_counter

import numpy as np

from ..arrays import Array
from ..objectives.problem import Problem
from .history import History
from .limits import BLOCK_WORK, SHORT_RUN
from .plan import Plan


def epoch_work(problem: Problem) -> int:
    """Roughly the multiplications in one epoch, counting a row's fixed cost as 40."""
    return problem.n * (problem.size + 40)


def descend(problem: Problem, plan: Plan, history: History) -> Iterator[int]:
    from .minibatch import epochs_of  # Numba takes a moment to import, and most exact fits never need it

    batches = -(-problem.n // plan.batch_size)
    if batches * plan.epochs <= min(SHORT_RUN, 200_000 // problem.size):
        history.steps_per_epoch = batches
    run_epochs, memory = epochs_of(problem, plan.rule, plan.batch_size), np.zeros((2, problem.size))
    block, ceiling = max(1, int(BLOCK_WORK / epoch_work(problem))), _ceiling(problem, plan, history)
    shuffles = _shuffles(problem, plan, block)

    for done in range(0, plan.epochs, block):
        began = perf_counter()
        etas = plan.eta / (1.0 + plan.decay * np.arange(done, min(done + block, plan.epochs)))
        trail = np.empty((len(etas) * history.steps_per_epoch, problem.size))
        run_epochs(history.steps[-1].flatten(), memory, done * batches, etas, next(shuffles), trail)
        history.extend(trail.reshape(-1, *problem.shape), perf_counter() - began)
        with np.errstate(over="ignore", invalid="ignore"):
            latest = history.train_loss[done + 1 :] + problem.penalty(history.scaled[done + 1 :])
        if not (latest <= ceiling).all():
            first = int(np.argmin(latest <= ceiling))
            history.blow_up_after(done + first + bool(latest[first] < 1e100))
        yield history.epochs
        if history.diverged:
            return


def can_run_away(problem: Problem, plan: Plan) -> bool:
    """Can a long step make the next one longer? If not, the loss may be enormous and still come back."""
    return not problem.loss.bounded_slope and plan.rule.limit is not None


def _ceiling(problem: Problem, plan: Plan, history: History) -> float:
    """The penalised loss at which a run is given up."""
    return float(max(history.objective[0], problem.baseline, 1e-300) * (1e10 if can_run_away(problem, plan) else 1e40))


def first_batch(problem: Problem, plan: Plan) -> Array:
    """The rows of a run's very first step, for showing it worked out."""
    return np.asarray(next(_shuffles(problem, replace(plan, epochs=1), 1))[0, : plan.batch_size])


def _shuffles(problem: Problem, plan: Plan, block: int) -> Iterator[Array]:
    """For each block of epochs, the rows' order in each; or the one order that serves for all."""
    if not plan.shuffle or plan.batch_size >= problem.n:
        return repeat(np.arange(problem.n, dtype=np.int64)[None])
    if 1 < plan.epochs <= block:  # the whole run is one small block
        return iter([_short_runs_orders(problem.n, plan.epochs, plan.seed)])
    # NumPy promises never to change this generator's stream, so a saved seed always repeats its run.
    shuffler = np.random.RandomState(plan.seed)
    return (_orders(problem.n, min(block, plan.epochs - done), shuffler) for done in range(0, plan.epochs, block))


@lru_cache(maxsize=8)
def _short_runs_orders(n: int, epochs: int, seed: int) -> Array:
    """They are the same for every eta, and shuffling is a fifth of such a run."""
    return _orders(n, epochs, np.random.RandomState(seed))


def _orders(n: int, epochs: int, shuffler: np.random.RandomState) -> Array:
    orders = np.tile(np.arange(n, dtype=np.int64), (epochs, 1))
    for order in orders:
        shuffler.shuffle(order)
    return orders
