"""The loss over two weights, with the path that a run takes across it."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from linear_playground.core.arrays import CACHED, Array, blocks, spread_out
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.solvers.history import History

from .chart import GREY, INK, RUN, Chart, Span, Trace, axes, faded, line, markers, pack, within
from .curves import history_of, importance
from .scene import Scene

MOST_SCORES = 1_500  # rows × classes that a surface is computed from


@dataclass(frozen=True)
class Surface:
    """A slice through `anchor`, along two of the scaled weights."""

    anchor: Array
    pair: tuple[int, int]
    spans: tuple[Span, Span]
    x: Array
    y: Array
    loss: Array
    names: tuple[str, str]
    note: str

    def around(self, weights: Array) -> "Surface":
        """With axes that take in a path which overshoots, as far as the surface reaches."""

        def widened(low: float, high: float, values: Array) -> Span:
            width = high - low
            return (
                float(np.clip(values.min() - 0.04 * width, low - 0.6 * width, low)),
                float(np.clip(values.max() + 0.04 * width, high, high + 0.6 * width)),
            )

        x, y = self.path(weights)
        return replace(self, spans=(widened(*self.spans[0], x), widened(*self.spans[1], y)))

    def path(self, weights: Array) -> tuple[Array, Array]:
        flat = weights.reshape(len(weights), -1)
        return within(flat[:, self.pair[0]], self.spans[0]), within(flat[:, self.pair[1]], self.spans[1])


# The latest surface of each problem, since eta does not change it. An entry goes when its problem does.
_latest: WeakKeyDictionary[Problem, tuple[bytes, Surface]] = WeakKeyDictionary()


def surface_of(history: History) -> Surface:
    problem, best = history.problem, history.problem.optimum
    exact = best is not None and best.finite
    anchor = best.weights if best and exact else history.scaled[int(history.objective.argmin())]
    start, key = history.scaled[0], anchor.tobytes() + history.scaled[0].tobytes()
    known = _latest.get(problem)
    if known is None or known[0] != key:
        known = _latest[problem] = (key, _survey(problem, anchor, start, "the optimum" if exact else "the best so far"))
    return known[1]


def _pair(problem: Problem, anchor: Array) -> tuple[int, int]:
    """The two weights that matter most, leaving the intercept out where there is a choice."""
    if problem.size <= 2:
        return (1, 0) if problem.size == 2 else (0, 0)
    weight = importance(problem, anchor)
    weight[..., : problem.design.first] = -1
    first, second = sorted(np.argsort(-weight.ravel(), kind="stable")[:2])
    return int(first), int(second)


def _weight_name(problem: Problem, place: int) -> str:
    k, j = divmod(place, problem.shape[-1])
    if j < problem.design.first:
        return "intercept"
    name = problem.design.terms[j]
    return f"w{str(k + 1) * (len(problem.shape) == 2)}({name if len(name) < 13 else name[:5] + '…' + name[-6:]})"


def _survey(problem: Problem, anchor: Array, start: Array, through: str) -> Surface:
    pair = _pair(problem, anchor)
    ends = np.array([anchor.ravel()[list(pair)], start.ravel()[list(pair)], [0, 0]])
    middle, halves = (ends.max(axis=0) + ends.min(axis=0)) / 2, 0.75 * np.ptp(ends, axis=0)
    half = float(max(halves[1], halves[0] / 2.2)) or 1.0
    reach = max(halves[0], half)
    # Equal scales widen one axis, by as much as the chart's shape asks, so the grid reaches well beyond both.
    x, y = middle[0] + np.linspace(-1, 1, 90) * 7.5 * half, middle[1] + np.linspace(-1, 1, 48) * 3 * half
    shifts = np.column_stack([np.tile(x, len(y)), np.repeat(y, len(x))]) - ends[0]

    rows = spread_out(problem.n, MOST_SCORES * problem.shape[-1] // problem.size)
    Z, targets = problem.Z[rows], problem.y[..., rows]
    units = np.zeros((2, problem.size))
    units[[0, 1], pair] = 1
    units = units.reshape(2, *problem.shape)
    centre, moves = anchor @ Z.T, (units @ Z.T).reshape(2, -1)
    loss = np.empty(len(shifts))
    for some in blocks(len(shifts), centre.size, CACHED):
        loss[some] = problem.loss.rows(centre + (shifts[some] @ moves).reshape(-1, *centre.shape), targets).mean(
            axis=-1
        )
    # Tilt a subsample's surface to have the true value and slope at the anchor. That adds the penalty's too.
    slope = (problem.gradient(anchor) - problem.loss.slope(centre, targets) @ Z / len(Z)).ravel()[list(pair)]
    penalised = np.array(pair) % problem.shape[-1] >= problem.design.first
    loss += (
        problem.objective(anchor)
        - problem.loss.rows(centre, targets).mean()
        + shifts @ slope
        + problem.l2 * shifts**2 @ penalised
    )

    names = [_weight_name(problem, place) for place in pair]
    note = (
        " (scaled)" * (problem.design.scale != "none")
        + f": a slice at {through}" * (problem.size > 2)
        + f", {len(rows):,} rows" * (len(rows) < problem.n)
    )
    spans = (middle[0] - reach, middle[0] + reach), (middle[1] - half, middle[1] + half)
    return Surface(anchor, pair, spans, x, y, loss.reshape(len(y), len(x)), (names[0], names[1]), note)


def contour_map(surface: Surface, title: str, star: bool) -> Chart:
    """Equal scales, so that a narrow valley looks narrow and a step is at right angles to the contours."""
    excess = surface.loss - surface.loss.min()
    height = np.log(excess + 0.004 * (np.median(excess) or 1))
    low, high = float(height.min()), float(height.max()) + 1e-9
    contours = {
        "type": "contour",
        "x": pack(surface.x),
        "y": pack(surface.y),
        "z": pack(height),
        "hoverinfo": "skip",
        "showscale": False,
        "contours": {"start": low, "end": high, "size": (high - low) / 11},
        "colorscale": [[0, faded(GREY, 0.0)], [1, faded(GREY, 0.07)]],
        "line": {"color": faded(GREY, 0.55), "width": 0.8},
    }
    still = [contours, *[markers(*surface.path(surface.anchor[None]), INK, "optimum", 12, "star")] * star]
    layout = axes(*surface.names, *surface.spans, scaleanchor="x", showgrid=False, zeroline=False)
    layout["xaxis"] |= {"showgrid": False, "zeroline": False}
    return Chart(title + surface.note, layout, still)


def trail(surface: Surface, history: History, colour: str, name: str = "", width: float = 2) -> Trace:
    """Every recorded step, with a dot on each where there are few."""
    dots: Trace = {"mode": "lines+markers", "marker": {"color": colour, "size": 5}} if len(history.steps) <= 40 else {}
    return line(*surface.path(history.steps), colour, name, width, meta={"reveal": history.steps_per_epoch}, **dots)


def landscape(scene: Scene) -> Chart:
    history = history_of(scene)
    if history.problem.size == 1:
        return _profile(scene)
    surface, design = surface_of(history), history.problem.design

    def run(scene: Scene) -> list[Trace]:
        own = history_of(scene)
        others = [
            (o.colour, o.scene.history)
            for o in scene.overlays
            if o.scene.history and o.scene.history.problem.shape == own.problem.shape
        ]
        traces = [
            trail(surface, other, colour, width=1.5)
            if other.problem.design is own.problem.design
            else line(*surface.path(design.from_user(other.weights)), colour, width=1.5, meta={"reveal": 1})
            for colour, other in others
        ]
        name = "path" + ", each batch" * (own.steps_per_epoch > 1) + ", projected" * (own.problem.size > 2)
        return [*traces, trail(surface, own, RUN, name)]

    def now(scene: Scene, epoch: int) -> list[Trace]:
        return [markers(*surface.path(history_of(scene).scaled[epoch : epoch + 1]), RUN, size=10)]

    base = contour_map(surface.around(history.scaled), "Landscape", star=scene.best is not None)
    if scene.settings["solver"] == "closed_form":  # it has no start to choose
        return Chart(base.title, base.layout, base.still, run, now)
    hint = markers([np.nan], [np.nan], GREY, "click to choose the start", symbol="cross")
    return Chart(base.title, base.layout, [*base.still, hint], run, now, pointer="click")


def _profile(scene: Scene) -> Chart:
    """With one weight, the landscape is a curve."""
    history = history_of(scene)
    surface, problem = surface_of(history), history.problem
    weights = np.linspace(*surface.spans[0], 80)[:, None]
    losses = problem.measure(weights)[0] + problem.penalty(weights)

    def now(scene: Scene, epoch: int) -> list[Trace]:
        x, y = history_of(scene).scaled[: epoch + 1, 0], history_of(scene).objective[: epoch + 1]
        return [line(x, y, RUN, "path", 1.5), markers(x[-1:], y[-1:], RUN, size=10)]

    layout = axes(surface.names[0], "loss", surface.spans[0], (0, float(losses.max())))
    return Chart("Loss landscape, over the one weight", layout, [line(weights[:, 0], losses, GREY)], now=now)
