"""Update rules: how a gradient g becomes a step. Descent compiles them, and the maths tab runs them as they are.

`memory` has two rows as long as w, zero at the start. `t` counts the steps, from 1.
"""
# mypy: no-warn-return-any

from abc import ABC, abstractmethod

import numpy as np

from ..arrays import Array

MOMENTUM = 0.9  # the share of the velocity that survives a step; Adam's β₁ too
ADAM_MEMORY = 0.999


class Rule(ABC):
    formula: str
    rate_formula: str
    limit: float | None  # full batches are sure to settle where η·L is below this
    swings: bool  # does it remember earlier gradients, and so pass the optimum by design?

    @staticmethod
    @abstractmethod
    def update(w: Array, g: Array, memory: Array, eta: float, t: int) -> Array:
        """The next weights."""

    @staticmethod
    @abstractmethod
    def rate(memory: Array, eta: float, t: int) -> Array:
        """How far that step moved each weight for each unit of a steady gradient. L1's step must match it."""


class Descent(Rule):
    formula, rate_formula = r"w \leftarrow w - \eta\, g", r"\eta"
    limit, swings = 2.0, False

    @staticmethod
    def update(w: Array, g: Array, memory: Array, eta: float, t: int) -> Array:
        return w - eta * g

    @staticmethod
    def rate(memory: Array, eta: float, t: int) -> Array:
        return np.full(memory.shape[1], eta)


class Momentum(Rule):
    formula = r"v \leftarrow 0.9\, v + g, \quad w \leftarrow w - \eta\, v"
    rate_formula = r"\eta\, \tfrac{1 - 0.9^t}{0.1}"
    limit, swings = 2 * (1 + MOMENTUM), True

    @staticmethod
    def update(w: Array, g: Array, memory: Array, eta: float, t: int) -> Array:
        velocity = memory[0]
        for j in range(len(w)):
            velocity[j] = MOMENTUM * velocity[j] + g[j]
        return w - eta * velocity

    @staticmethod
    def rate(memory: Array, eta: float, t: int) -> Array:
        return np.full(memory.shape[1], eta * (1 - MOMENTUM**t) / (1 - MOMENTUM))


class Adam(Rule):
    formula = (
        r"\begin{aligned} m &\leftarrow 0.9\, m + 0.1\, g, & \hat m &= m / (1 - 0.9^t) \\ "
        r"s &\leftarrow 0.999\, s + 0.001\, g^2, & \hat s &= s / (1 - 0.999^t) \\ "
        r"w &\leftarrow w - \eta\, \hat m / (\sqrt{\hat s} + 10^{-8}) \end{aligned}"
    )
    rate_formula = r"\tfrac{\eta}{\sqrt{\hat s_j} + 10^{-8}}"
    limit, swings = None, True

    @staticmethod
    def update(w: Array, g: Array, memory: Array, eta: float, t: int) -> Array:
        mean, square = memory[0], memory[1]
        for j in range(len(w)):
            mean[j] = MOMENTUM * mean[j] + (1 - MOMENTUM) * g[j]
            square[j] = ADAM_MEMORY * square[j] + (1 - ADAM_MEMORY) * g[j] ** 2
        return w - eta / (1 - MOMENTUM**t) * mean / (np.sqrt(square / (1 - ADAM_MEMORY**t)) + 1e-8)

    @staticmethod
    def rate(memory: Array, eta: float, t: int) -> Array:
        return eta / (np.sqrt(memory[1] / (1 - ADAM_MEMORY**t)) + 1e-8)


RULES: dict[str, Rule] = {"descent": Descent(), "momentum": Momentum(), "adam": Adam()}
