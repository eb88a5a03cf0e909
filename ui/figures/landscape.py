"""A map of the loss, with the path that a run takes across it."""

from dataclasses import replace
from typing import Any

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.solvers.history import History
from linear_playground.core.words import Text, rounded

from .axes import axes
from .chart import Chart
from .colours import GREY, INK, LOW_LOSS, PENALTY, RUN, faded
from .marks import Trace, edged, line, markers, pack
from .regions import Grid
from .scenes.trained import TrainedScene
from .surface import Surface, surface_of
from .terms import Term, noted

MAP = Text("A map of the loss for each pair of weights: the deeper the blue, the lower the loss.")
OPTIMUM = Term(Text("optimum"), Text("The weights with the lowest loss of all."))
PATH = Term(Text("path"), Text("The weights after each step, on their way downhill."))
EQUAL_PENALTY = Term(
    Text("equal penalty"), Text("All weights on this outline have as much penalty as the optimum has.")
)
EQUAL_LOSS = Term(Text("equal loss"), Text("All weights on this line have as much loss as the optimum has."))
START = Term(
    Text("start: click to move"), Text("The weights before the first step: click on the map to start elsewhere.")
)
CHOOSE = Term(Text("click to choose the line"), Text("Each place on the map is one slope and one intercept."))
LEVELS = 12


def contour_map(surface: Surface, title: str, loss: Array) -> Chart:
    """Equal scales, so that a narrow valley looks narrow and a step is at right angles to the contours."""
    excess = loss - loss.min()
    depth = -np.log(excess + 0.004 * (np.median(excess) or 1))
    # Levels are set by what is in view. Plotly paints each over the last, so a faint colour deepens in the valley.
    rows, columns = (
        np.abs(v - np.mean(span)) <= np.ptp(span)
        for v, span in zip((surface.y, surface.x), surface.spans[::-1], strict=True)
    )
    seen = depth[np.ix_(rows, columns)]
    low, high = float(seen.min()), float(seen.max()) + 1e-9
    size = (high - low) / LEVELS
    contours = {
        "type": "contour",
        "x": pack(surface.x),
        "y": pack(surface.y),
        "z": pack(depth),
        "hoverinfo": "skip",
        "showscale": False,
        "contours": {"start": low + size / 2, "end": high, "size": size},
        "colorscale": [[0, faded(LOW_LOSS, 0.03)], [1, faded(LOW_LOSS, 0.11)]],
        "line": {"color": faded(LOW_LOSS, 0.5), "width": 0.7},
    }
    layout = axes(*surface.names, *surface.spans, scaleanchor="x", showgrid=False, zeroline=False)
    layout["xaxis"] |= {"showgrid": False, "zeroline": False}
    return Chart(noted(title, *surface.notes), layout, [contours])


def star(surface: Surface) -> Trace:
    """Drawn after the paths, which would hide it."""
    return markers(*surface.path(surface.anchor[None]), INK, OPTIMUM, 12, "star")


def trail(surface: Surface, history: History, colour: str, name: str = "", width: float = 2) -> Trace:
    """Every recorded step, with a dot on each where there are few."""
    dots: Trace = {"mode": "lines+markers", "marker": {"color": colour, "size": 5}} if len(history.steps) <= 40 else {}
    return line(*surface.path(history.steps), colour, name, width, meta={"reveal": history.steps_per_epoch}, **dots)


def _penalty_marks(scene: TrainedScene, surface: Surface) -> list[Trace]:
    """At the optimum, a contour of the loss just touches the weights that have no more penalty than it has."""
    problem, at = scene.problem, surface.anchor.ravel()[list(surface.pair)]
    counted = problem.penalised_columns[np.array(surface.pair) % problem.shape[-1]]
    turn = np.radians(np.arange(0, 361, 3))
    rays = np.column_stack([np.cos(turn), np.sin(turn)]).round(15)
    budget = problem.regulariser.value(at) @ counted
    inside, outside = np.zeros(len(rays)), np.full(len(rays), 100 * np.ptp(surface.x))
    for _ in range(40):  # along each ray, where the penalty reaches the optimum's
        middle = (inside + outside) / 2
        over = problem.regulariser.value(middle[:, None] * rays) @ counted > budget
        inside, outside = np.where(over, inside, middle), np.where(over, middle, outside)
    x, y = (inside[:, None] * rays).T
    level = problem.objective(surface.anchor) - float(problem.penalty(surface.anchor))
    touching = Grid(surface.x, surface.y).level(surface.loss - surface.penalty, level)
    return [
        line(x, y, PENALTY, EQUAL_PENALTY, 2, fill="toself", fillcolor=faded(PENALTY, 0.25)),
        line(touching[0], touching[1], INK, EQUAL_LOSS, 1.5),
    ]


def _pinned_steps(scene: TrainedScene) -> list[Array]:
    return [
        other.history.steps
        for _, other in scene.other_runs
        if other.problem.design is scene.problem.design and not other.history.diverged
    ]


def landscape(scene: TrainedScene) -> Chart:
    history = scene.history
    if history.problem.size == 1:
        return _profile(scene)
    surface, design = surface_of(history, scene.studies.unpenalised), history.problem.design

    def run(scene: TrainedScene) -> list[Trace]:
        own = scene.history
        if scene.settings["solver"] == "closed_form":  # it takes no path
            return []
        others = [
            (o.colour, other.history) for o, other in scene.other_runs if other.problem.design.terms == design.terms
        ]
        traces = [
            trail(surface, other, colour, width=1.5)
            if other.problem.design is own.problem.design
            else line(
                *surface.path(design.from_user(other.problem.design.to_user(other.scaled))),
                colour,
                width=1.5,
                meta={"reveal": 1},
            )
            for colour, other in others
        ]
        notes = Text("each batch") if own.steps_per_epoch > 1 else "", Text("projected") if own.problem.size > 2 else ""
        crowded = len(own.steps) > 200 and own.steps_per_epoch > 1
        return [
            *traces,
            trail(surface, own, RUN, noted(PATH, *notes), 1 if crowded else 2.5),
        ]

    def now(scene: TrainedScene, epoch: int) -> list[Trace]:
        here = markers(*surface.path(scene.history.scaled[epoch : epoch + 1]), RUN, size=10)
        return [here, star(surface)] if scene.best else [here]

    penalised = bool(scene.problem.regulariser) and scene.best is not None
    framed = surface.around(np.concatenate([history.steps, *_pinned_steps(scene)]))
    if penalised:
        meaning = Text("The blue valley is the loss alone, and the penalty holds the optimum back from its bottom.")
        base = contour_map(framed, Term(Text("Loss and penalty"), meaning), surface.loss - surface.penalty)
    else:
        base = contour_map(framed, Term(Text("Landscape"), MAP), surface.loss)
    still = [*base.still, *_penalty_marks(scene, surface)] if penalised else list(base.still)
    chart = Chart(base.title, base.layout, still, run, now, watch=("degree", "l1", "l2", "delta"))

    def clicked(x: float, y: float) -> dict[str, Any]:
        x, y = rounded(x, 4), rounded(y, 4)
        if not scene.by_hand:
            return {"start": (surface.pair[0], x, surface.pair[1], y)}
        intercept, slope = design.to_user(np.array([y, x]))
        return {"hand_intercept": rounded(intercept, 4), "hand_slope": rounded(slope, 4)}

    if scene.settings["solver"] == "closed_form":  # it has no start to choose
        return chart
    if scene.by_hand:
        hint = markers([np.nan], [np.nan], GREY, CHOOSE, symbol="cross")
    else:
        hint = edged(markers(*surface.path(history.scaled[:1]), RUN, START, 9, "circle-open"))
    return replace(chart, still=[*still, hint], pointer="click", clicked=clicked)


def _profile(scene: TrainedScene) -> Chart:
    """With one weight, the landscape is a curve."""
    history = scene.history
    surface, problem = surface_of(history), history.problem
    weights = np.linspace(*surface.spans[0], 80)[:, None]
    losses = problem.measure(weights)[0] + problem.penalty(weights)

    def now(scene: TrainedScene, epoch: int) -> list[Trace]:
        x, y = scene.history.scaled[: epoch + 1, 0], scene.history.objective[: epoch + 1]
        return [line(x, y, RUN, PATH, 1.5), markers(x[-1:], y[-1:], RUN, size=10)]

    layout = axes(surface.names[0], problem.objective_name, surface.spans[0], (0, float(losses.max())))
    title = Term(
        Text("Loss landscape, over the one weight"), Text("How wrong the model would be at each value of its weight.")
    )
    return Chart(title, layout, [line(weights[:, 0], losses, GREY)], now=now)
