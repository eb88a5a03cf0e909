"""The inner loop of descent. Each step needs the one before it, so Numba compiles it.

The loop knows no loss, penalty or rule: their methods are its arguments. Weights are flat, class after class.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
import numpy as np

from ..arrays import Array
from ..objectives.problem import Problem
from .compiling import TABLE, VECTOR, compiled, numbers_of, prefetch
from .rules import Rule

Formula = Callable[..., Array]
CHUNK = 64  # rows that are read for their scores and again for their gradient, while still in the cache


def run_epochs(
    slope: Formula,
    gradient: Formula,
    proximal: Formula,
    update: Formula,
    rate: Formula,
    loss: Any,
    penalty: Any,
    penalised: Array,
    Z: Array,
    y: Array,
    row_weights: Array,
    batch_size: int,
    row_by_row: bool,
    w: Array,
    memory: Array,
    t: int,
    etas: Array,
    orders: Array,
    trail: Array,
) -> None:
    """An epoch for each eta, from w after t steps. `trail` gets the weights after each step, or each epoch."""
    n = len(Z)
    batches = -(-n // batch_size)
    every, noted = len(etas) * batches // len(trail), 0
    for epoch, eta in enumerate(etas):
        order = orders[epoch % len(orders)]
        for first in range(0, n, batch_size):
            batch, t = order[first : first + batch_size], t + 1
            if batch_size == 1:  # a shuffled row is not in the cache, and waiting for it would take most of the step
                ahead = Z[order[min(first + 2, n - 1)]].ctypes.data
                for offset in range(0, 8 * Z.shape[1], 64):
                    prefetch(ahead + offset)
            if row_by_row:  # g is slope·z, and the rule only scales it, so g need not be written down
                pull = row_slopes(slope, loss, Z, y, w, batch)[0, 0] * row_weights[batch[0]]
                w = update(w, Z[batch[0]], memory, eta * pull, t)
            else:
                g = batch_gradient(slope, loss, Z, y, row_weights, w, batch, batch_size)
                if penalty.l2:
                    g = g + len(batch) / batch_size * penalised * gradient(penalty, w)
                w = update(w, g, memory, eta, t)
            if penalty.l1:  # as for l2, a short last batch makes an epoch's steps add up to less
                w = proximal(penalty, w, n / (batches * batch_size) * penalised * rate(memory, eta, t))
            if t % every == 0:
                for j in range(len(w)):
                    trail[noted, j] = w[j]
                noted += 1


@compiled
def batch_gradient(
    slope: Formula, loss: Any, Z: Array, y: Array, row_weights: Array, w: Array, batch: Array, batch_size: int
) -> Array:
    """Σ slope(w·z, y)·z / B. A short last batch is divided by B too, so that every row weighs the same."""
    K, p = len(y), Z.shape[1]
    g = np.zeros(K * p)
    for first in range(0, len(batch), CHUNK):
        rows = batch[first : first + CHUNK]
        slopes = row_slopes(slope, loss, Z, y, w, rows)
        for place, i in enumerate(rows):
            for k in range(K):
                _add(g[k * p : (k + 1) * p], slopes[k, place] * row_weights[i] / batch_size, Z[i])
    return g


@compiled
def row_slopes(slope: Formula, loss: Any, Z: Array, y: Array, w: Array, rows: Array) -> Array:
    """(K, rows)."""
    K, p = len(y), Z.shape[1]
    pair = np.empty((2, K, len(rows)))
    scores, targets = pair[0], pair[1]
    for place, i in enumerate(rows):
        for k in range(K):
            scores[k, place], targets[k, place] = _dot(w[k * p : (k + 1) * p], Z[i]), y[k, i]
    return slope(loss, scores, targets)


@compiled
def _dot(w: Array, z: Array) -> float:
    total = 0.0
    for j in range(len(z)):
        total += w[j] * z[j]
    return total


@compiled
def _add(total: Array, times: float, z: Array) -> None:
    for j in range(len(z)):
        total[j] += times * z[j]


def epochs_of(problem: Problem, rule: Rule, batch_size: int) -> Callable[..., None]:
    """`run_epochs`, compiled, with all its arguments before `w` filled in."""
    loss, penalty = numbers_of(problem.loss, "slope"), numbers_of(problem.regulariser, "gradient", "proximal")
    kinds: tuple[Any, Any, Any] = type(problem.loss), type(problem.regulariser), type(rule)
    loop = _loop(*kinds, numba.from_dtype(loss.dtype), numba.from_dtype(penalty.dtype))
    row_weights = np.ones(problem.n) if problem.train.weights is None else problem.train.weights
    penalised, y = np.resize(problem.penalised_columns, problem.size), np.ascontiguousarray(np.atleast_2d(problem.y))
    row_by_row = batch_size == len(y) == 1 and not rule.swings and not problem.regulariser.curvature
    return partial(loop, loss, penalty, penalised, problem.Z, y, row_weights, batch_size, row_by_row)


@cache
def _loop(loss: Any, penalty: Any, rule: Any, loss_numbers: Any, penalty_numbers: Any) -> Callable[..., None]:
    number, whole = numba.float64, numba.int64
    vector, table = VECTOR.copy(readonly=True), TABLE.copy(readonly=True)  # these take writable arrays too
    formulas = [
        (loss.slope, TABLE(loss_numbers, TABLE, TABLE)),
        (penalty.gradient, VECTOR(penalty_numbers, VECTOR)),
        (penalty.proximal, VECTOR(penalty_numbers, VECTOR, VECTOR)),
        (rule.update, VECTOR(VECTOR, vector, TABLE, number, whole)),
        (rule.rate, VECTOR(TABLE, number, whole)),
    ]
    signature = numba.void(
        *(numba.types.FunctionType(signature) for _, signature in formulas),
        *(loss_numbers, penalty_numbers, vector, table, table, vector, whole, numba.boolean),
        *(VECTOR, TABLE, whole, VECTOR, whole[:, ::1], TABLE),
    )
    return partial(compiled(run_epochs, signature), *(compiled(*formula) for formula in formulas))
