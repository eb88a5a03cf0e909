"""One trainer for all three losses. It is a generator, so a caller can show progress, or stop."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from ..arrays import Array
from ..objectives.losses import Kind
from ..objectives.problem import Problem
from .history import History
from .least_squares import least_squares
from .newton import minimise
from .plan import Plan, Rule

BLOCK_WORK = 2e6  # epochs run in blocks of about a millisecond, which hides Python's cost for each call
SHORT_RUN = 1_000  # a run of at most this many steps keeps every one


def epoch_work(problem: Problem) -> int:
    """Roughly the multiplications in one epoch, counting a row's fixed cost as 40."""
    return problem.n * (problem.size + 40)


def train(problem: Problem, plan: Plan, history: History) -> Iterator[int]:
    """Extend the history, yielding the number of epochs done each time it has grown."""
    if plan.iterative:
        yield from _descend(problem, plan, history)
        return
    began = perf_counter()
    squared = plan.solver == "closed_form"
    for weights in [least_squares(problem)] if squared else (p.weights for p in minimise(problem, plan.start)):
        history.extend(weights[None], perf_counter() - began)
        yield history.epochs
        began = perf_counter()


def run(problem: Problem, plan: Plan) -> History:
    history = History(problem, plan.start)
    for _ in train(problem, plan, history):
        pass
    return history


def _descend(problem: Problem, plan: Plan, history: History) -> Iterator[int]:
    from .minibatch import run_epochs  # Numba takes a moment to import, and exact fits never need it

    n, p = problem.Z.shape
    batches = -(-n // plan.batch_size)
    if batches * plan.epochs <= min(SHORT_RUN, 200_000 // problem.size):
        history.steps_per_epoch = batches
    state = np.zeros((3, problem.size // p, p))
    state[0] = plan.start
    shrink = problem.shrink
    y = (problem.y.argmax(axis=0) if problem.loss.kind == Kind.SOFTMAX else problem.y).astype(np.float64)
    shuffler = _shuffler(plan.seed) if plan.shuffle and batches > 1 else None
    loss, rule = int(problem.loss.kind), int(Rule[plan.solver.upper()])
    # Cross-entropy can be enormous and still come back. Only its penalty can run away.
    runaway = problem.loss.kind == Kind.SQUARED and rule != Rule.ADAM
    ceiling = max(history.objective[0], problem.baseline, 1e-300) * (1e10 if runaway else 1e40)
    block = max(1, int(BLOCK_WORK / epoch_work(problem)))

    for done in range(0, plan.epochs, block):
        began = perf_counter()
        etas = plan.eta / (1.0 + plan.decay * np.arange(done, min(done + block, plan.epochs)))
        orders = np.tile(np.arange(n), (len(etas) if shuffler else 1, 1))
        if shuffler:
            for order in orders:
                shuffler.shuffle(order)
        trail = np.empty((len(etas) * history.steps_per_epoch, *state.shape[1:]))
        every = batches // history.steps_per_epoch
        run_epochs(problem.Z, y, orders, etas, plan.batch_size, loss, rule, shrink, state, done * batches, trail, every)
        history.extend(trail.reshape(-1, *problem.shape), perf_counter() - began)
        with np.errstate(over="ignore", invalid="ignore"):
            latest = history.train_loss[done + 1 :] + problem.penalty(history.scaled[done + 1 :])
        if not (latest <= ceiling).all():
            first = int(np.argmin(latest <= ceiling))
            history.blow_up_after(done + first + bool(latest[first] < 1e100))
        yield history.epochs
        if history.diverged:
            return


def first_gradient(problem: Problem, plan: Plan) -> Array:
    """The gradient of a run's very first batch, for showing one step worked out."""
    order = _shuffler(plan.seed).permutation(problem.n) if plan.shuffle else np.arange(problem.n)
    return problem.gradient(plan.start, order[: plan.batch_size] if plan.batch_size < problem.n else slice(None))


def _shuffler(seed: int) -> np.random.RandomState:
    """NumPy promises never to change this generator's stream, so a saved seed always repeats its run."""
    return np.random.RandomState(seed)
