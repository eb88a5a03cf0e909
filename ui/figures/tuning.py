"""Choosing a model: its weights as a penalty grows, and its loss on held-out rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.selection.paths import Path
from linear_playground.core.selection.tuning import Tuning
from linear_playground.core.words import Text, figure, rounded

from .axes import Span, axes, no_axes, span_of, within
from .chart import Chart
from .colours import CLASS_COLOURS, GREY, INK, RUN, TEST, faded
from .curves import TRAIN_CURVE
from .marks import Trace, band, hover, labels, line, markers, plain, shortened
from .scenes.trained import TrainedScene
from .terms import LOSS, Term
from .weights import STANDARDISED, standardised

MOST_NAMED, MOST_DRAWN = 6, 40  # weights on a path
NAMES = {"degree": Text("degree"), "l1": Text("L1 penalty"), "l2": Text("L2 penalty")}
PATH = Term(
    Text("The weights' path"),
    Text("Each line is one weight, as the penalty or the degree grows: click to choose a value."),
)
VALIDATION = Text("The loss on training rows that were held out of the fit, part by part: the lowest is best.")
HELD_OUT = Term(
    Text("held out ± error"), Text("The loss on rows that the fit has not seen, with a band for how uncertain that is.")
)
BEST = Text("The value with the lowest loss on held-out rows.")
SIMPLEST = Text("The simplest model that is within one standard error of the best.")
WORKING = Text("Working…")
PATH_COLOURS = [colour for colour in CLASS_COLOURS if colour not in (RUN, GREY)]


def _waiting(title: str, words: str, watch: str) -> Chart:
    return Chart(title, no_axes((0, 1), (0, 1)), [labels([0.5], [0.5], [plain(words, 60)])], watch=(watch,))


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
        name = Term(shortened(names[j], 22), Text("The weight of “{name}”.", name=names[j]))
        still.append(line(path.values, weights[:, j], colour, name, 2, **hover(names[j])))
    title = PATH
    if len(order) < len(names):
        title = Term(Text("The path of {shown} of {total} weights", shown=len(order), total=len(names)), PATH.meaning)
    return Chart(title, _knob_axes(path.name, path.values, y_title, span_of(np.append(weights[:, order], 0))), still)


def path_chart(scene: TrainedScene) -> Chart:
    path = scene.studies.path
    if path is None:
        return _waiting(PATH, WORKING, "path")
    names = scene.term_names
    chart = path_curves(path, standardised(scene, path.weights), names, STANDARDISED)
    span = chart.layout["yaxis"]["range"]

    def run(scene: TrainedScene) -> list[Trace]:
        at, own = _place(scene, path.name, path.values), standardised(scene, scene.model.weights_[None])[0]
        zeros = Term(
            Text("{zeros} of {total} at zero", zeros=int((own == 0).sum()), total=len(own)),
            Text("So many columns have dropped out of the model at your penalty."),
        )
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

    def mark(value: float, name: Term, colour: str, symbol: str) -> Trace:
        return markers([value], losses[values == value][:1], colour, name, 12, symbol)

    simplest = Term(Text("simplest {value}", value=figure(tuning.simplest, 2)), SIMPLEST)
    lowest = Term(Text("best {value}", value=figure(tuning.best, 2)), BEST)

    still = [
        band(values, shown(losses - errors), shown(losses + errors), TEST, 0.18),
        *([] if training is None else [line(values, shown(training), RUN, TRAIN_CURVE, 2, **hover(TRAIN_CURVE))]),
        line(values, shown(losses), TEST, HELD_OUT, 2.5, **hover(Text("held out"))),
        mark(tuning.simplest, simplest, TEST, "diamond"),
        mark(tuning.best, lowest, INK, "star"),
    ]
    return Chart(Term(Text("Cross-validated loss"), VALIDATION), _knob_axes(tuning.name, values, LOSS, span), still)


def validation_chart(scene: TrainedScene) -> Chart:
    words = Text("Leave-one-out loss") if scene.folds == "loo" else Text("{folds}-fold validation", folds=scene.folds)
    found, title = scene.studies.validated, Term(words, VALIDATION)
    if found is None:
        return _waiting(title, Text("Not possible here") if scene.studies.fault else WORKING, "validated")
    tuning, chart = found.tuning, validation_curves(found.tuning, found.training, scene.problem.baseline)

    def run(scene: TrainedScene) -> list[Trace]:
        at = _place(scene, tuning.name, tuning.values)
        return [line([at, at], chart.layout["yaxis"]["range"], RUN, width=1.5)]

    def clicked(x: float, _: float) -> dict[str, Any]:
        return _chosen(tuning.name, _nearest(tuning, x))

    return replace(chart, title=title, run=run, pointer="click", clicked=clicked, watch=("validated",))
