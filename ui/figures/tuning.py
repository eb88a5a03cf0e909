"""Choosing a model: its weights as a penalty grows, and its loss on held-out rows."""

from typing import Any

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.selection.tuning import Tuning
from linear_playground.core.words import figure, rounded

from .axes import Span, axes, span_of, within
from .chart import Chart
from .colours import CLASS_COLOURS, GREY, INK, RUN, TEST, TRUTH, faded
from .marks import Trace, area, hover, labels, line, markers, plain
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
    low, high = span_of(np.log10(values), 0.03)
    layout = axes(NAMES[name], y_title, (low, high), y_span)
    layout["xaxis"] |= {"type": "log", "dtick": max(1, round((high - low) / 5))}
    return layout


def _place(scene: TrainedScene, name: str, values: Array) -> float:
    """Where the current value stands on an axis. No penalty at all is at its left end."""
    return float(np.clip(scene.settings[name], values.min(), values.max()))


def _chosen(name: str, value: float) -> dict[str, Any]:
    return {name: value if name == "degree" else rounded(value, 3), "tune": name}


def path_chart(scene: TrainedScene) -> Chart:
    path = scene.studies.path
    if path is None:
        return _waiting("The weights' path", "Working…", "path")
    names, values = scene.term_names, path.values
    weights = standardised(scene, path.weights)
    # Those that outlast the strongest penalties matter most.
    order = np.lexsort((-np.abs(weights).sum(axis=0), -np.count_nonzero(weights, axis=0)))[:MOST_DRAWN]
    span = span_of(np.append(weights[:, order], 0))
    still = [line(values, weights[:, j], faded(GREY, 0.6), width=1, **hover(names[j])) for j in order[MOST_NAMED:]]
    for j, colour in zip(order[:MOST_NAMED], PATH_COLOURS, strict=False):
        short = names[j] if len(names[j]) <= 16 else f"{names[j][:7]}…{names[j][-8:]}"
        still.append(line(values, weights[:, j], colour, short, 2, **hover(names[j])))

    def run(scene: TrainedScene) -> list[Trace]:
        at, own = _place(scene, path.name, values), standardised(scene, scene.model.weights_[None])[0]
        zeros = int((own == 0).sum())
        marks = [line([at, at], span, RUN, f"{zeros:,} of {len(own):,} at zero" if scene.settings["l1"] else "", 1.5)]
        if len(own) == len(names):  # else the degree has moved on, and its path is yet to come
            marks.append(markers(np.full(len(order), at), within(own[order], span), RUN, size=6))
        return marks

    title = "The weights' path" if len(order) == len(names) else f"The path of {len(order)} of {len(names):,} weights"
    layout = _knob_axes(path.name, values, "standardised weight", span)
    return Chart(
        title, layout, still, run, pointer="click", clicked=lambda x, _: _chosen(path.name, x), watch=("path",)
    )


def _nearest(tuning: Tuning, x: float) -> float:
    """The value that a click means. Near the best or the simplest, it is that."""
    scale = (lambda values: values) if tuning.name == "degree" else np.log
    places, at = scale(tuning.values), scale(x)
    marked = min((tuning.best, tuning.simplest), key=lambda value: abs(scale(value) - at))
    near = abs(scale(marked) - at) < 0.025 * np.ptp(places)
    value: float = marked if near else tuning.values[np.abs(places - at).argmin()].item()
    return value


def validation_chart(scene: TrainedScene) -> Chart:
    found, title = (
        scene.studies.validated,
        "Leave-one-out loss" if scene.folds == "loo" else f"{scene.folds}-fold validation",
    )
    if found is None:
        return _waiting(title, "Not possible here" if scene.studies.fault else "Working…", "validated")
    tuning, name = found.tuning, found.tuning.name
    values, best = tuning.values, float(np.nanmin(tuning.losses))
    # A loss far above that of knowing nothing would flatten the valley.
    top = min(
        float(np.nanmax(tuning.losses + np.nan_to_num(tuning.errors))), max(1.15 * scene.problem.baseline, 2 * best)
    )
    span = span_of([min(found.training.min(), best), top])

    def shown(losses: Array) -> Array:
        return within(np.nan_to_num(losses, nan=np.inf, posinf=np.inf), span)

    def mark(value: float, label: str, colour: str, symbol: str, size: float) -> Trace:
        return markers([value], tuning.losses[values == value], colour, f"{label} {figure(value, 2)}", size, symbol)

    band = np.concatenate([shown(tuning.losses + tuning.errors), shown(tuning.losses - tuning.errors)[::-1]])
    still = [
        area(np.concatenate([values, values[::-1]]), band, TEST, 0.18),
        line(values, shown(found.training), RUN, "train", 2, **hover("train")),
        line(values, shown(tuning.losses), TEST, "held out ± error", 2.5, **hover("held out")),
        mark(tuning.simplest, "simplest", TRUTH, "diamond", 12),
        mark(tuning.best, "best", INK, "star", 11),
    ]

    def run(scene: TrainedScene) -> list[Trace]:
        at = _place(scene, name, values)
        return [line([at, at], span, RUN, width=1.5)]

    layout = _knob_axes(name, values, "loss", span)
    return Chart(
        title,
        layout,
        still,
        run,
        pointer="click",
        clicked=lambda x, _: _chosen(name, _nearest(tuning, x)),
        watch=("validated",),
    )
