"""Choosing a model: its weights as a penalty grows, and its loss on held-out rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.selection.paths import Path
from linear_playground.core.selection.tuning import Tuning
from linear_playground.core.words import figure, rounded

from .axes import Span, axes, span_of, within
from .chart import Chart
from .colours import CLASS_COLOURS, GREY, INK, RUN, TEST, TRUTH, faded
from .marks import Trace, band, hover, labels, line, markers, plain
from .trained import TrainedScene
from .weights import standardised

MOST_NAMED, MOST_DRAWN = 6, 40  # weights on a path
NAMES = {"degree": "degree", "l1": "L1 penalty", "l2": "L2 penalty"}
PATH_COLOURS = [colour for colour in CLASS_COLOURS if colour not in (RUN, GREY)]


def _waiting(title: str, words: str, watch: str) -> Chart:
    layout = axes("", "", (0, 1), (0, 1), visible=False)
    layout["xaxis"]["visible"] = False
    return Chart(title, layout, [labels([0.5], [0.5], [plain(words, 60)])], watch=(watch,))


def _knob_axes(name: str, values: Array, y_title: str, y_span: Span) -> dict[str, Any]:
    if name == "degree":
        layout = axes(NAMES[name], y_title, (0.6, values.max() + 0.4), y_span)
        layout["xaxis"]["dtick"] = 1
        return layout
    if name not in NAMES or values.min() <= 0:  # the library can tune any setting, at any values
        return axes(NAMES.get(name, name), y_title, span_of(values), y_span)
    low, high = span_of(np.log10(values), 0.03)
    layout = axes(NAMES[name], y_title, (low, high), y_span)
    layout["xaxis"] |= {"type": "log", "dtick": max(1, round((high - low) / 5))}
    return layout


def _place(scene: TrainedScene, name: str, values: Array) -> float:
    """Where the current value stands on an axis. No penalty at all is at its left end."""
    return float(np.clip(scene.settings[name], values.min(), values.max()))


def _chosen(name: str, value: float) -> dict[str, Any]:
    return {name: value if name == "degree" else rounded(value, 3), "tune": name}


def path_curves(path: Path, weights: Array, names: Sequence[str], y_title: str) -> Chart:
    """`weights` has a row for each of the path's values, and a column for each name."""
    # Those that outlast the strongest penalties matter most.
    order = np.lexsort((-np.abs(weights).sum(axis=0), -np.count_nonzero(weights, axis=0)))[:MOST_DRAWN]
    still = [line(path.values, weights[:, j], faded(GREY, 0.6), width=1, **hover(names[j])) for j in order[MOST_NAMED:]]
    for j, colour in zip(order[:MOST_NAMED], PATH_COLOURS, strict=False):
        short = names[j] if len(names[j]) <= 22 else f"{names[j][:12]}…{names[j][-9:]}"
        still.append(line(path.values, weights[:, j], colour, short, 2, **hover(names[j])))
    title = "The weights' path" if len(order) == len(names) else f"The path of {len(order)} of {len(names):,} weights"
    return Chart(title, _knob_axes(path.name, path.values, y_title, span_of(np.append(weights[:, order], 0))), still)


def path_chart(scene: TrainedScene) -> Chart:
    path = scene.studies.path
    if path is None:
        return _waiting("The weights' path", "Working…", "path")
    names = scene.term_names
    chart = path_curves(path, standardised(scene, path.weights), names, "standardised weight")
    span = chart.layout["yaxis"]["range"]

    def run(scene: TrainedScene) -> list[Trace]:
        at, own = _place(scene, path.name, path.values), standardised(scene, scene.model.weights_[None])[0]
        zeros = f"{int((own == 0).sum()):,} of {len(own):,} at zero"
        marks = [line([at, at], span, RUN, zeros if scene.settings["l1"] else "", 1.5)]
        # Off the axis the weights are not the path's; and once the degree has moved on, its path is yet to come.
        if at == scene.settings[path.name] and len(own) == len(names) <= MOST_DRAWN:
            marks.append(markers(np.full(len(own), at), within(own, span), RUN, size=6))
        return marks

    return replace(chart, run=run, pointer="click", clicked=lambda x, _: _chosen(path.name, x), watch=("path",))


def _nearest(tuning: Tuning, x: float) -> float:
    """The value that a click means. Near the best or the simplest, it is that."""
    scale = (lambda values: values) if tuning.name == "degree" else np.log
    places, at = scale(tuning.values), scale(x)
    marked = min((tuning.best, tuning.simplest), key=lambda value: abs(scale(value) - at))
    near = abs(scale(marked) - at) < 0.025 * np.ptp(places)
    value: float = marked if near else tuning.values[np.abs(places - at).argmin()].item()
    return value


def validation_curves(tuning: Tuning, training: Array | None = None, baseline: float = np.inf) -> Chart:
    """`baseline` is the loss of knowing nothing. One far above it would flatten the valley, and is left off."""
    values, losses, errors = tuning.values, tuning.losses, np.nan_to_num(tuning.errors)
    best, finite = float(np.nanmin(losses)), np.isfinite(losses + errors)
    top = min(float((losses + errors)[finite].max(initial=best)), max(1.15 * baseline, 2 * best))
    span = span_of([best if training is None else min(training.min(), best), top])

    def shown(heights: Array) -> Array:
        return within(np.nan_to_num(heights, nan=np.inf, posinf=np.inf), span)

    def mark(value: float, label: str, colour: str, symbol: str, size: float) -> Trace:
        return markers([value], losses[values == value][:1], colour, f"{label} {figure(value, 2)}", size, symbol)

    still = [
        band(values, shown(losses - errors), shown(losses + errors), TEST, 0.18),
        *([] if training is None else [line(values, shown(training), RUN, "train", 2, **hover("train"))]),
        line(values, shown(losses), TEST, "held out ± error", 2.5, **hover("held out")),
        mark(tuning.simplest, "simplest", TRUTH, "diamond", 12),
        mark(tuning.best, "best", INK, "star", 11),
    ]
    return Chart("Cross-validated loss", _knob_axes(tuning.name, values, "loss", span), still)


def validation_chart(scene: TrainedScene) -> Chart:
    found, title = (
        scene.studies.validated,
        "Leave-one-out loss" if scene.folds == "loo" else f"{scene.folds}-fold validation",
    )
    if found is None:
        return _waiting(title, "Not possible here" if scene.studies.fault else "Working…", "validated")
    tuning, chart = found.tuning, validation_curves(found.tuning, found.training, scene.problem.baseline)

    def run(scene: TrainedScene) -> list[Trace]:
        at = _place(scene, tuning.name, tuning.values)
        return [line([at, at], chart.layout["yaxis"]["range"], RUN, width=1.5)]

    def clicked(x: float, _: float) -> dict[str, Any]:
        return _chosen(tuning.name, _nearest(tuning, x))

    return replace(chart, title=title, run=run, pointer="click", clicked=clicked, watch=("validated",))
