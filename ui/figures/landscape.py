"""A map of the loss, with the path that a run takes across it."""

from typing import Any

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.solvers.history import History
from linear_playground.core.words import rounded

from .axes import axes
from .chart import Chart
from .colours import GREY, INK, RUN, faded
from .marks import Trace, line, markers, pack
from .surface import Surface, surface_of
from .trained import TrainedScene


def contour_map(surface: Surface, title: str) -> Chart:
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
    layout = axes(*surface.names, *surface.spans, scaleanchor="x", showgrid=False, zeroline=False)
    layout["xaxis"] |= {"showgrid": False, "zeroline": False}
    return Chart(title + surface.note, layout, [contours])


def star(surface: Surface) -> Trace:
    """Drawn after the paths, which would hide it."""
    return markers(*surface.path(surface.anchor[None]), INK, "optimum", 12, "star")


def trail(surface: Surface, history: History, colour: str, name: str = "", width: float = 2) -> Trace:
    """Every recorded step, with a dot on each where there are few."""
    dots: Trace = {"mode": "lines+markers", "marker": {"color": colour, "size": 5}} if len(history.steps) <= 40 else {}
    return line(*surface.path(history.steps), colour, name, width, meta={"reveal": history.steps_per_epoch}, **dots)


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
    surface, design = surface_of(history), history.problem.design

    def run(scene: TrainedScene) -> list[Trace]:
        own = scene.history
        others = [
            (o.colour, other.history) for o, other in scene.other_runs if other.problem.shape == own.problem.shape
        ]
        traces = [
            trail(surface, other, colour, width=1.5)
            if other.problem.design is own.problem.design
            else line(*surface.path(design.from_user(other.weights)), colour, width=1.5, meta={"reveal": 1})
            for colour, other in others
        ]
        name = "path, each batch" if own.steps_per_epoch > 1 else "path"
        crowded = len(own.steps) > 200 and own.steps_per_epoch > 1
        return [
            *traces,
            trail(surface, own, RUN, f"{name}, projected" if own.problem.size > 2 else name, 1 if crowded else 2),
        ]

    def now(scene: TrainedScene, epoch: int) -> list[Trace]:
        here = markers(*surface.path(scene.history.scaled[epoch : epoch + 1]), RUN, size=10)
        return [here, star(surface)] if scene.best else [here]

    base = contour_map(surface.around(np.concatenate([history.steps, *_pinned_steps(scene)])), "Landscape")

    def clicked(x: float, y: float) -> dict[str, Any]:
        x, y = rounded(x, 4), rounded(y, 4)
        if not scene.by_hand:
            return {"start": (surface.pair[0], x, surface.pair[1], y)}
        intercept, slope = design.to_user(np.array([y, x]))
        return {"hand_intercept": rounded(intercept, 4), "hand_slope": rounded(slope, 4)}

    if scene.settings["solver"] == "closed_form":  # it has no start to choose
        return Chart(base.title, base.layout, base.still, run, now)
    hint = markers(
        [np.nan],
        [np.nan],
        GREY,
        "click to choose the line" if scene.by_hand else "click to choose the start",
        symbol="cross",
    )
    return Chart(base.title, base.layout, [*base.still, hint], run, now, pointer="click", clicked=clicked)


def _profile(scene: TrainedScene) -> Chart:
    """With one weight, the landscape is a curve."""
    history = scene.history
    surface, problem = surface_of(history), history.problem
    weights = np.linspace(*surface.spans[0], 80)[:, None]
    losses = problem.measure(weights)[0] + problem.penalty(weights)

    def now(scene: TrainedScene, epoch: int) -> list[Trace]:
        x, y = scene.history.scaled[: epoch + 1, 0], scene.history.objective[: epoch + 1]
        return [line(x, y, RUN, "path", 1.5), markers(x[-1:], y[-1:], RUN, size=10)]

    layout = axes(surface.names[0], "loss", surface.spans[0], (0, float(losses.max())))
    return Chart("Loss landscape, over the one weight", layout, [line(weights[:, 0], losses, GREY)], now=now)
