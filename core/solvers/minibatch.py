"""The inner loop of gradient descent. Each step needs the one before it, so Numba compiles it."""

from collections.abc import Callable
from math import exp, sqrt
from typing import Any, TypeVar, cast

import numba
import numpy as np

from ..arrays import Array
from ..objectives.losses import Kind
from .plan import MOMENTUM, Rule

F = TypeVar("F", bound=Callable[..., Any])
ADAM_MEMORY = 0.999


def compiled(function: F) -> F:
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})(function))


@compiled
def run_epochs(
    Z: Array,
    y: Array,
    orders: Array,
    etas: Array,
    batch_size: int,
    loss: int,
    rule: int,
    shrink: Array,
    state: Array,
    step: int,
    trail: Array,
    every: int,
) -> None:
    """One epoch for each eta, changing `state` in place and noting the weights in `trail` every few steps.

    `state` stacks the weights, their velocity and their mean squared gradient, each (K, p).
    `shrink` is the penalty's slope for each weight, and `step` counts the steps already taken.
    """
    n, p = Z.shape
    w, velocity, square = state[0], state[1], state[2]
    K = len(w)
    gradient, slope = np.zeros((K, p)), np.zeros(K)
    noted, since = 0, 0
    # With one row a step and nothing to add to its gradient, the step can go straight into the weights.
    direct = batch_size == 1 and rule == Rule.DESCENT and not shrink.any()
    total = w if direct else gradient
    for epoch in range(len(etas)):
        eta, order = etas[epoch], orders[epoch % len(orders)]
        for first in range(0, n, batch_size):
            last = min(first + batch_size, n)
            for place in range(first, last):
                i = order[place]
                for k in range(K):
                    score = 0.0
                    for j in range(p):
                        score += w[k, j] * Z[i, j]
                    slope[k] = score
                if loss == Kind.SQUARED:
                    slope[0] = 2 * (slope[0] - y[i])
                elif loss == Kind.LOGISTIC:
                    slope[0] = 1 / (1 + exp(-slope[0])) - y[i]
                else:
                    largest, norm = slope.max(), 0.0
                    for k in range(K):
                        slope[k] = exp(slope[k] - largest)
                        norm += slope[k]
                    for k in range(K):
                        slope[k] = slope[k] / norm - (k == y[i])
                for k in range(K):
                    # A short last batch is divided by batch_size too, so that every row weighs the same.
                    pull = -eta * slope[k] if direct else slope[k] / batch_size
                    for j in range(p):
                        total[k, j] += pull * Z[i, j]

            step += 1
            share = (last - first) / batch_size
            for k in range(0 if direct else K):
                if rule == Rule.DESCENT:
                    for j in range(p):
                        w[k, j] -= eta * (gradient[k, j] + share * shrink[j] * w[k, j])
                        gradient[k, j] = 0.0
                elif rule == Rule.MOMENTUM:
                    for j in range(p):
                        velocity[k, j] = MOMENTUM * velocity[k, j] + gradient[k, j] + share * shrink[j] * w[k, j]
                        w[k, j] -= eta * velocity[k, j]
                        gradient[k, j] = 0.0
                else:
                    rate, unbias = eta / (1 - MOMENTUM**step), 1 / (1 - ADAM_MEMORY**step)
                    for j in range(p):
                        g = gradient[k, j] + share * shrink[j] * w[k, j]
                        velocity[k, j] = MOMENTUM * velocity[k, j] + (1 - MOMENTUM) * g
                        square[k, j] = ADAM_MEMORY * square[k, j] + (1 - ADAM_MEMORY) * g * g
                        w[k, j] -= rate * velocity[k, j] / (sqrt(square[k, j] * unbias) + 1e-8)
                        gradient[k, j] = 0.0

            since += 1
            if since == every:
                for k in range(K):
                    for j in range(p):
                        trail[noted, k, j] = w[k, j]
                noted, since = noted + 1, 0
