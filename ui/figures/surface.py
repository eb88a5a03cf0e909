"""The loss over two weights."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.objectives.problem import Optimum, Problem
from linear_playground.core.solvers.history import History
from linear_playground.core.words import Text

from .axes import Span, path_within
from .marks import shortened
from .scenes.trained import effects

MOST_SCORES = 1_500  # rows × classes that a surface is computed from


@dataclass(frozen=True)
class Surface:
    """A slice through `anchor`, along two of the scaled weights."""

    anchor: Array
    pair: tuple[int, int]
    spans: tuple[Span, Span]
    x: Array
    y: Array
    loss: Array  # with the penalty
    penalty: Array
    names: tuple[str, str]
    notes: tuple[str, ...]  # for a title

    def around(self, weights: Array) -> "Surface":
        """With axes that take in a path which overshoots, as far as the surface reaches."""

        def widened(low: float, high: float, values: Array) -> Span:
            width = high - low
            return (
                float(np.clip(values.min() - 0.04 * width, low - width, low)),
                float(np.clip(values.max() + 0.04 * width, high, high + width)),
            )

        x, y = self.path(weights)
        return replace(self, spans=(widened(*self.spans[0], x), widened(*self.spans[1], y)))

    def path(self, weights: Array) -> tuple[Array, Array]:
        places = weights.reshape(len(weights), -1)[:, self.pair]
        x, y = path_within(places, self.anchor.ravel()[list(self.pair)], self.spans).T
        return x, y


# The latest surface of each problem, since eta does not change it. An entry goes when its problem does.
_latest: WeakKeyDictionary[Problem, tuple[bytes, Surface]] = WeakKeyDictionary()


def surface_of(history: History, unpenalised: Optimum | None = None) -> Surface:
    """Given the optimum without the penalty, it is framed on that, and so holds still while the penalty changes."""
    problem, best = history.problem, history.problem.optimum
    exact = best is not None and best.finite
    anchor = best.weights if best and exact else history.scaled[int(history.objective.argmin())]
    ends = np.array([anchor, history.scaled[0], unpenalised.weights if unpenalised and unpenalised.finite else anchor])
    known = _latest.get(problem)
    if known is None or known[0] != ends.tobytes():
        known = _latest[problem] = (
            ends.tobytes(),
            _survey(problem, ends, Text("a slice at the optimum") if exact else Text("a slice at the best so far")),
        )
    return known[1]


def _pair(problem: Problem, anchor: Array) -> tuple[int, int]:
    """The two weights that matter most, leaving the intercept out where there is a choice."""
    if problem.size <= 2:
        return (1, 0) if problem.size == 2 else (0, 0)
    weight = effects(problem, anchor)
    weight[..., : problem.design.first] = -1
    first, second = sorted(np.argsort(-weight.ravel(), kind="stable")[:2])
    return int(first), int(second)


def _weight_name(problem: Problem, place: int) -> str:
    k, j = divmod(place, problem.shape[-1])
    if j < problem.design.first:
        return Text("intercept")
    short = shortened(problem.design.terms[j], 12)
    return f"w{k + 1}({short})" if len(problem.shape) == 2 else f"w({short})"


def _fine_in_the_middle(count: int, strength: float) -> Array:
    """From −1 to 1. The valley needs a fine grid, and the far slopes do not."""
    return np.asarray(np.sinh(np.linspace(-strength, strength, count)) / np.sinh(strength))


def _survey(problem: Problem, held: Array, slice_note: str) -> Surface:
    """`held` stacks the weights that must be in the frame: first the anchor, and last those that choose the pair."""
    anchor, pair = held[0], _pair(problem, held[-1])
    ends = np.vstack([held.reshape(len(held), -1)[:, pair], [0, 0]])
    middle, halves = (ends.max(axis=0) + ends.min(axis=0)) / 2, 0.75 * np.ptp(ends, axis=0)
    half = float(max(halves[1], halves[0] / 2.2)) or 1.0
    reach = max(halves[0], half)
    # Equal scales widen one axis, by as much as the chart's shape asks, so the grid reaches well beyond both.
    x, y = middle[0] + _fine_in_the_middle(80, 2.5) * 7.5 * half, middle[1] + _fine_in_the_middle(54, 1.8) * 3 * half
    rows = spread_out(problem.n, MOST_SCORES * problem.shape[-1] // problem.size)
    loss, penalty = problem.section(anchor, pair, np.column_stack([np.tile(x, len(y)), np.repeat(y, len(x))]), rows)

    names = [_weight_name(problem, place) for place in pair]
    notes = (
        "" if problem.design.scale == "none" else Text("scaled"),
        slice_note if problem.size > 2 else "",
        Text("{n:#row}", n=len(rows)) if len(rows) < problem.n else "",
    )
    spans = (middle[0] - reach, middle[0] + reach), (middle[1] - half, middle[1] + half)
    return Surface(
        anchor,
        pair,
        spans,
        x,
        y,
        (loss + penalty).reshape(len(y), -1),
        penalty.reshape(len(y), -1),
        (names[0], names[1]),
        notes,
    )
