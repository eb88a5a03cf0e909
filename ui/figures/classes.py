"""Pictures of any classifier. Which one is honest depends on how many columns and classes there are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import decide, log_odds, log_probabilities
from linear_playground.core.words import Text

from .axes import Span, axes, span_of, ticks
from .chart import Chart
from .colours import GREY, INK, RUN, WRONG, class_colour, faded
from .digits import readings, shows_images
from .marks import Trace, band, chained, class_markers, edged, hover, line, markers, point_size
from .regions import Grid, boundary, edges, shading
from .scenes.base import Points, Scene
from .terms import BOUNDARY, CONFIDENCE, EXACT_FIT, MISTAKES, Term, class_term, noted, probability_of

HOLLOW = Term(Text("hollow: test"), Text("A hollow mark is a test row, which the model never learns from."))
THRESHOLD = Term(Text("threshold"), Text("Above this probability, the model says the positive class."))
PROBABILITY = Term(Text("probability"), Text("How likely the model finds the positive class."))


@dataclass(frozen=True)
class OwnMarks:
    """What a model adds to the pictures: along one column's values, and in the plane of two columns."""

    on_a_line: Callable[[Any, Array], list[Trace]] = lambda scene, x: []
    in_a_plane: Callable[[Any, int, int], list[Trace]] = lambda scene, i, j: []


NO_MARKS = OwnMarks()


def main_chart(scene: Scene, own: OwnMarks = NO_MARKS) -> Chart:
    if shows_images(scene):
        return readings(scene)
    if len(scene.columns) == 1:
        return one_feature(scene, own)
    if len(scene.columns) > 2 and scene.binary and scene.settings["view"] != "slice":
        return along_the_score(scene)
    return plane(scene, own)


def class_dots(scene: Scene, points: Points, x: Array, y: Array, still: bool = True) -> list[Trace]:
    size, traces = point_size(len(x)), []
    keep = scene.unheld(x, y)
    for k, (name, look) in enumerate(zip(scene.data.class_names, scene.looks, strict=True)):
        train, test = (keep & (points.y == k) & part for part in (~points.tested, points.tested))
        told: tuple[Trace, Trace] = (hover(name), hover(Text("{name}, test", name=name))) if still else ({}, {})
        traces.append(class_markers(x[train], y[train], look, class_term(name), size, **told[0]))
        if test.any():
            traces.append(class_markers(x[test], y[test], look, "", size, hollow=True, **told[1]))
    if points.tested.any():
        traces.append(markers([np.nan], [np.nan], GREY, HOLLOW, symbol="circle-open"))
    return [*map(edged, traces)] if still else traces


def rings(scene: Scene, epoch: int, x: Array, y: Array) -> Trace:
    """Around the rows that the whole model gets wrong, whatever the picture leaves out."""
    points = scene.points
    wrong = decide(scene.at(epoch).decision_function(points.X), scene.threshold) != points.y
    return markers(x[wrong], y[wrong], WRONG, MISTAKES, point_size(len(x)) + 7, "circle-open")


def held_point(scene: Scene) -> list[Trace]:
    if scene.held is None:
        return []
    points = scene.points
    classes = points.y[~scene.unheld(points.base[:, 0], points.base[:, 1])]
    return [
        class_markers(scene.held[:1], scene.held[1:2], scene.looks[int(k)], size=point_size(len(points.y)) + 5)
        for k in classes[:1]
    ]


def _other_boundaries(scene: Scene, grid: Grid, base: Array) -> list[Trace]:
    traces = [boundary(grid, o.scene.scores(base), o.scene.threshold, o.colour, o.term, 2) for o in scene.overlays]
    coarse = Grid(grid.x[::2], grid.y[::2])
    thinned = base.reshape(len(grid.y), len(grid.x), -1)[::2, ::2].reshape(-1, base.shape[1])
    if others := [edges(coarse, scores, scene.threshold) for scores in scene.redrawn(thinned)]:
        traces.insert(0, line(*chained(others), faded(RUN, 0.3), scene.redraws_name, 1))
    exact = scene.exact_scores(base)
    return traces + ([] if exact is None else [boundary(grid, exact, scene.threshold, INK, EXACT_FIT, 1.5, "dash")])


def slice_columns(scene: Scene) -> tuple[int, int]:
    """The chosen two, or else the two that tell the classes apart best."""
    if len(scene.columns) == 2:
        return 0, 1
    X, y = scene.points.base, scene.points.y
    between = sum((y == k).mean() * (X[y == k].mean(axis=0) - X.mean(axis=0)) ** 2 for k in np.unique(y))
    merit = between / np.maximum(X.var(axis=0), 1e-300)
    merit[scene.data.encoder.numeric] += 1  # a 0/1 column would stack all points on two lines
    named = [
        scene.columns.index(name)
        for name in (scene.settings["x_axis"], scene.settings["y_axis"])
        if name in scene.columns
    ]
    ranked = [int(j) for j in np.argsort(-merit, kind="stable") if j not in named]
    across = named.pop(0) if scene.settings["x_axis"] in scene.columns else ranked.pop(0)
    return across, next(j for j in (*named, *ranked) if j != across)


def slice_rows(scene: Scene, grid: Grid) -> Array:
    """Base columns for each point of a grid on the slice. The other columns are at their means."""
    base = np.tile(np.asarray(scene.data.base_train.mean(axis=0)), (len(grid.x) * len(grid.y), 1))
    base[:, slice_columns(scene)] = grid.points
    return base


def plane(scene: Scene, own: OwnMarks) -> Chart:
    i, j = slice_columns(scene)
    points, whole = scene.points, len(scene.columns) == 2
    x_span, y_span = scene.spans(points.base[:, i], points.base[:, j])
    grid = Grid.over(x_span, y_span, detail=scene.detail)
    base = slice_rows(scene, grid)

    def run(scene: Scene) -> list[Trace]:
        return _other_boundaries(scene, grid, base) + own.in_a_plane(scene, i, j)

    def now(scene: Scene, epoch: int) -> list[Trace]:
        scores, X = scene.scores(base, epoch), scene.points.base
        edge = boundary(grid, scores, scene.threshold, RUN, BOUNDARY, 3.5 if scene.binary else 2)
        return [
            *shading(grid, scores, scene.threshold, scene.looks),
            edge,
            rings(scene, epoch, X[:, i], X[:, j]),
            *held_point(scene),
        ]

    if not whole:
        others = len(scene.columns) - 2
        title = Term(
            Text("A slice, with {others:#other column|other columns} held still", others=others),
            Text("The shading has the other columns at their means, but the rings mark the whole model's mistakes."),
        )
    else:
        title = Term(
            Text("Predicted class; deeper is surer") if scene.binary else Text("Predicted class"),
            Text("The background has the colour of the class that the model would give a row there."),
        )
    layout = axes(scene.columns[i], scene.columns[j], x_span, y_span)
    still = class_dots(scene, points, points.base[:, i], points.base[:, j])
    return Chart(noted(title, points.note), layout, still, run, now, under=True, watch=("held",))


def _jitter(count: int) -> Array:
    """Evenly scattered offsets in −½ to ½, the same every time."""
    return np.asarray(np.arange(count) * 0.618034 % 1 - 0.5)


def along_the_score(scene: Scene) -> Chart:
    """Many columns, two classes: on the axis of the model's own score, the boundary is exact."""
    reach = max(3.0, 1.1 * float(np.quantile(np.abs(scene.model.decision_function(scene.movers.X)), 0.95)))
    span: Span = (-reach, reach)
    grid = Grid.over(span, (-0.55, 1.55), rows=3)
    across = grid.points[:, 0]
    still = [
        *shading(grid, across, scene.threshold, scene.looks),
        boundary(grid, across, scene.threshold, RUN, BOUNDARY, 3.5),
    ]

    def now(scene: Scene, epoch: int) -> list[Trace]:
        points = scene.movers
        cut = log_odds(scene.threshold)
        scores = np.clip(
            scene.at(epoch).decision_function(points.X), min(-0.98 * reach, cut - 0.01), max(0.98 * reach, cut + 0.01)
        )
        return class_dots(scene, points, scores, points.y + 0.85 * _jitter(len(scores)), still=False)

    layout = axes(
        Text("score (log-odds); far points stop at the edge"),
        Text("true class"),
        span,
        (-0.55, 1.55),
        **ticks(scene.data.class_names),
    )
    title = Term(
        Text("All {n} columns, projected on the model's score", n=len(scene.columns)),
        Text("The model adds up each row's columns to one score, and its side of the boundary decides the class."),
    )
    return Chart(
        noted(title, scene.movers.note),
        layout,
        still,
        now=now,
        watch=("threshold",),
    )


def one_feature(scene: Scene, own: OwnMarks) -> Chart:
    points, K = scene.points, len(scene.data.class_names)
    x_span, y_span = span_of(points.base[:, 0]), (-0.1 if scene.binary else -0.06 - 0.06 * K, 1.1)
    heights = (points.y if scene.binary else -0.06 - 0.06 * points.y) + 0.04 * _jitter(len(points.y))
    grid = Grid(np.linspace(*x_span, 201), np.linspace(*y_span, 3))
    x, both = grid.x, grid.points[:, :1]

    def run(scene: Scene) -> list[Trace]:
        if not scene.binary:
            return own.on_a_line(scene, x)
        curves = [(o.scene.scores(x[:, None]), o.colour, o.term, "solid") for o in scene.overlays]
        if (exact := scene.exact_scores(x[:, None])) is not None:
            curves.append((exact, INK, EXACT_FIT, "dash"))
        others = [
            line(x, np.exp(log_probabilities(s)[:, 1]), colour, name, 1.5, dash) for s, colour, name, dash in curves
        ]
        if draws := [(x[::2], expit(scores)) for scores in scene.redrawn(x[::2, None])]:
            others.insert(0, line(*chained(draws), faded(RUN, 0.3), scene.redraws_name, 1))
        if (ends := scene.band(x[::2, None], "confidence")) is not None and np.isfinite(ends).all():
            others.insert(0, band(x[::2], ends[:, 0], ends[:, 1], RUN, 0.2, CONFIDENCE))
        moved = [o for o in scene.overlays if o.scene.threshold != scene.threshold]
        cuts = [line(x_span, [o.scene.threshold] * 2, o.colour, "", 1.5, "dot") for o in moved]
        cuts.append(line(x_span, [scene.threshold] * 2, GREY, THRESHOLD, 1, "dot"))
        return [*own.on_a_line(scene, x), *others, *cuts]

    def now(scene: Scene, epoch: int) -> list[Trace]:
        scores = scene.scores(both, epoch)
        p = np.exp(scene.log_probabilities(scene.data.encoder.expand(x[:, None]), epoch))
        curves = (
            [line(x, p[:, 1], RUN, PROBABILITY, 3.5)]
            if scene.binary
            else [line(x, p[:, k], class_colour(look)) for k, look in enumerate(scene.looks)]
        )
        return [
            *shading(grid, scores, scene.threshold, scene.looks),
            *curves,
            rings(scene, epoch, points.base[:, 0], heights),
        ]

    layout = axes(
        scene.columns[0],
        probability_of(scene.data.class_names),
        x_span,
        y_span,
        tickvals=[0, 0.25, 0.5, 0.75, 1],
    )
    still = class_dots(scene, points, points.base[:, 0], heights)
    title = Term(
        Text("The probability along the one feature"),
        Text("How sure the model is of a class, at each value of the feature."),
    )
    return Chart(noted(title, points.note), layout, still, run, now, under=True)


def on_the_sigmoid(scene: Scene) -> Chart:
    points = scene.points
    scores = scene.model.decision_function(points.X)
    grid = np.union1d(np.linspace(*span_of(np.append(scores, [-6, 6])), 100), np.linspace(-6, 6, 100))
    curve, heights = (np.exp(log_probabilities(values)[:, 1]) for values in (grid, scores))
    sigmoid = Term(Text("σ(score)"), Text("The sigmoid turns any score into a probability between 0 and 1."))
    still = [line(grid, curve, RUN, sigmoid, 2), *class_dots(scene, points, scores, heights)]
    title = Term(
        Text("Each row on the sigmoid"),
        Text("Each row stands at its score, and as high as the probability that it is given."),
    )
    return Chart(
        noted(title, points.note),
        axes(Text("score w·x + b"), probability_of(scene.data.class_names)),
        still,
    )
