"""Models side by side."""

from collections.abc import Mapping, Sequence

import numpy as np

from linear_playground.core.evaluation.metrics import decide, ranking
from linear_playground.core.words import Text

from . import classes
from .axes import axes, ticks
from .chart import Chart
from .colours import DASHES, RIVALS, TEST, WRONG
from .decisions import CHANCE, ROC, curve, part_name, roc_layout
from .marks import Trace, area, error_bars, hover, markers
from .regions import Grid
from .scenes.base import Scene
from .terms import MISTAKES, Term, meaning_of
from .tuning import VALIDATION


def _smaller(trace: Trace) -> Trace:
    marker = trace.get("marker")
    return trace | {"marker": marker | {"size": 0.65 * marker["size"]}} if marker else trace


def small(name: str, chart: Chart, scene: Scene) -> Chart:
    """A model's main chart among others, with smaller marks and only the legend that it cannot do without."""
    kept, traces = [*scene.data.class_names, MISTAKES], chart.frozen(scene).still
    traces = [_smaller(trace) | ({} if trace.get("name") in kept else {"name": ""}) for trace in traces]
    return Chart(Term(name, meaning_of(name) or meaning_of(chart.title)), chart.layout, traces)


def disagreement(scenes: Sequence[Scene]) -> Chart:
    """Where classifiers of many classes do not all say the same, on the slice that their own charts show."""
    first = scenes[0]
    i, j = classes.slice_columns(first)
    x, y = first.points.X[:, i], first.points.X[:, j]
    spans = first.spans(x, y)
    grid = Grid(np.linspace(*spans[0], 180), np.linspace(*spans[1], 140))
    said = np.array([decide(scene.scores(classes.slice_rows(first, grid))) for scene in scenes])
    across, up = grid.above(np.ptp(said, axis=0).clip(max=1).astype(float), 0.5)
    marks = [area(across, up, WRONG, 0.3), *classes.class_dots(first, first.points, x, y)]
    chart = Chart("", axes(first.columns[i], first.columns[j], *spans), marks)
    title = Term(
        Text("Where softmax, one-vs-rest and one-vs-one disagree (shaded)"),
        Text("In the shaded places, three ways to choose among many classes give different answers."),
    )
    return small(title, chart, first)


def validated_errors(errors: Mapping[str, tuple[float, float]]) -> Chart:
    """Each model's mean squared error on held-out rows, with its standard error."""
    places, (means, reach) = np.arange(len(errors)), np.transpose(list(errors.values()))
    layout = axes("", Text("mean squared error"), (-0.6, len(places) - 0.4))
    layout["xaxis"] |= ticks(list(errors))
    marks = [
        error_bars(
            places,
            means - reach,
            means + reach,
            TEST,
            Term(Text("± standard error"), Text("Models whose bars overlap may differ only by luck.")),
        ),
        markers(places, means, TEST, size=10),
    ]
    return Chart(Term(Text("Cross-validated error"), VALIDATION), layout, marks)


def roc_curves(scenes: Mapping[str, Scene]) -> Chart:
    traces, tested = [CHANCE], False
    for (name, scene), colour, dash in zip(scenes.items(), RIVALS, DASHES, strict=False):
        tested = scene.has_test
        y, scores, _ = scene.outcomes(tested)
        if ranked := ranking(y == 1, scores):
            style = {"line": {"color": colour, "width": 2, "dash": dash}} | hover(name)
            traces.append(
                curve(
                    ranked.false_positive_rate, ranked.recall, colour, Term(name, Text("This model's curve.")), **style
                )
            )
    return Chart(Term(Text("ROC curves, {rows}", rows=part_name(tested)), ROC), roc_layout(), traces)
