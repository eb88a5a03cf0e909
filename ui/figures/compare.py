"""The Compare page's charts."""

from collections.abc import Mapping

import numpy as np

from linear_playground.core.evaluation.metrics import ranking

from . import classes
from .axes import axes, within
from .chart import Chart
from .colours import CLASS_COLOURS, GREY, RUN
from .curves import growing, loss_span
from .decisions import CHANCE, curve, roc_layout
from .landscape import contour_map, star, trail
from .marks import Trace, hover, markers
from .scene import Scene
from .surface import surface_of
from .trained import TrainedScene

COLOURS = (RUN, *CLASS_COLOURS[2:6], GREY)
DASHES = ("solid", "dash", "dot", "dashdot", "solid", "dash")


def boundaries(scenes: Mapping[str, Scene]) -> tuple[list[Chart], str]:
    """A small chart for each, their ROC curves, and the caption that they share."""
    charts = {name: classes.main_chart(scene).frozen(scene) for name, scene in scenes.items()}
    first = next(iter(scenes.values()))
    kept = [*first.data.class_names, "wrong"]

    def smaller(trace: Trace) -> Trace:
        marks = {"marker": trace["marker"] | {"size": 0.65 * trace["marker"]["size"]}} if "marker" in trace else {}
        return trace | marks | ({} if trace.get("name") in kept else {"name": ""})

    small = [Chart(name, chart.layout, [smaller(trace) for trace in chart.still]) for name, chart in charts.items()]
    return [*small, *([_roc_curves(scenes)] if first.binary else [])], next(iter(charts.values())).title


def _roc_curves(scenes: Mapping[str, Scene]) -> Chart:
    traces, tested = [CHANCE], False
    for (name, scene), colour, dash in zip(scenes.items(), COLOURS, DASHES, strict=False):
        tested = scene.has_test
        y, scores, _ = scene.outcomes(tested)
        if ranked := ranking(y == 1, scores):
            style = {"line": {"color": colour, "width": 2, "dash": dash}} | hover(name)
            traces.append(curve(ranked.false_positive_rate, ranked.recall, colour, name, **style))
    return Chart(f"ROC curves, {'test' if tested else 'training'} rows", roc_layout(), traces)


def race(scenes: Mapping[str, TrainedScene]) -> list[Chart]:
    """The paths on one landscape, and the losses. Both take the epoch from the timeline."""
    histories = {name: scene.history for name, scene in scenes.items()}
    runners = list(zip(histories.items(), COLOURS, DASHES, strict=False))
    first = next(iter(histories.values()))
    surface, (span, log) = surface_of(first), loss_span(list(histories.values()))
    steps = np.concatenate([history.steps for history in histories.values()])
    base = contour_map(surface.around(steps), "The race across the loss landscape")
    paths = [trail(surface, history, colour, name) for (name, history), colour, _ in runners]
    if first.problem.optimum and first.problem.optimum.finite:
        paths.append(star(surface))
    losses = [
        growing(h.train_loss if log else within(h.train_loss, span), colour, name, 2, dash)
        for (name, h), colour, dash in runners
    ]

    def heads(_: object, epoch: int) -> list[Trace]:
        return [
            markers(*surface.path(h.scaled[min(epoch, h.epochs)][None]), colour, size=11)
            for (_, h), colour, _ in runners
        ]

    length = max(history.epochs for history in histories.values())
    layout = axes(
        "epoch (for Newton, step)", "train loss", (-0.02 * length, 1.02 * length), span, type="log" if log else "linear"
    )
    return [
        Chart(base.title, base.layout, base.still, lambda _: paths, heads),
        Chart("Loss", layout, run=lambda _: losses, timed=True),
    ]
