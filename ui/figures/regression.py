"""Pictures of a regression."""

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.words import Text
from linear_playground.ui.settings.presets import true_mean

from .axes import Span, axes, curve_within, span_of, within
from .chart import Chart
from .colours import GREY, INK, POINT, RUN, TEST, TRUTH, WRONG, faded
from .marks import Trace, band, chained, edged, hover, line, markers, pack, plain, point_size
from .scenes.base import Points, Scene
from .terms import CONFIDENCE, EXACT_FIT, TEST_ROWS, THIS_RUN, TRAINING_ROWS, Term, noted

MOST_RESIDUALS, MOST_SQUARES, MOST_ROWS = 300, 120, 60
TRUE_LINE = Term(Text("true line"), Text("The line that these made-up points were scattered around."))
PREDICTION = Term(Text("95% prediction"), Text("Where 19 of 20 new points should fall."))
PERFECT = Term(Text("perfect prediction"), Text("A row on this line is predicted exactly."))
RESIDUALS = Term(Text("residuals"), Text("By how much the fit misses each training row."))
SQUARES = Term(Text("squared residuals"), Text("Each miss as a square: the loss is their mean area."))


def main_chart(scene: Scene) -> Chart:
    if len(scene.columns) == 1:
        return fitted_curve(scene)
    return by_row(scene) if scene.settings["view"] == "rows" else predicted_against_actual(scene)


def _dots(x: Array, y: Array, tested: Array, size: float) -> list[Trace]:
    train = markers(x[~tested], y[~tested], POINT, TRAINING_ROWS, size, **hover(TRAINING_ROWS))
    if not tested.any():
        return [train]
    return [train, markers(x[tested], y[tested], TEST, TEST_ROWS, size, "circle-open", **hover(TEST_ROWS))]


def fitted_curve(scene: Scene) -> Chart:
    points, style = scene.points, scene.settings["residuals"]
    x, y, size = points.base[:, 0], points.y, point_size(len(points.y))
    x_span, y_span = scene.spans(x, y, 0.1)
    # Squares only look square if a unit of y and `ratio` units of x are equally long.
    ratio = 0.75 * (x_span[1] - x_span[0]) / (y_span[1] - y_span[0])
    layout = axes(scene.columns[0], scene.data.target.name, x_span, y_span)
    if style == "squares":
        layout["yaxis"] |= {"scaleanchor": "x", "scaleratio": ratio, "constrain": "domain"}
        layout["xaxis"] |= {"constrain": "domain"}
    grid = np.linspace(*x_span, 161)
    if not scene.data.encoder.straight:  # such as a logarithm, which stops at zero
        grid = grid[scene.data.encoder.defined(grid[:, None])]
    grid = grid if len(grid) > 1 else np.sort(x)
    keep = scene.unheld(x, y)
    still = [edged(dots) for dots in _dots(x[keep], y[keep], points.tested[keep], size)]
    if scene.truth is not None:
        mean = true_mean(scene.settings["data"], scene.truth[0] + scene.truth[1] * grid)
        still.append(line(grid, mean, TRUTH, TRUE_LINE, 2, "dot"))

    def run(scene: Scene) -> list[Trace]:
        traces = [
            line(*curve_within(grid, o.scene.scores(grid[:, None]), y_span), o.colour, o.term, 2)
            for o in scene.overlays
        ]
        if others := [curve_within(grid[::2], fit, y_span) for fit in scene.redrawn(grid[::2, None])]:
            traces.insert(0, line(*chained(others), faded(RUN, 0.3), scene.redraws_name, 1))
        for kind, name, alpha in (("confidence", CONFIDENCE, 0.2), ("prediction", PREDICTION, 0.08)):
            if (ends := scene.band(grid[::2, None], kind)) is not None and np.isfinite(ends).all():
                low, high = within(ends, y_span).T
                traces.insert(0, band(grid[::2], low, high, RUN, alpha, name))
        if (exact := scene.exact_scores(grid[:, None])) is not None:
            traces.append(line(*curve_within(grid, exact, y_span), INK, EXACT_FIT, 1.5, "dash"))
        return traces

    def now(scene: Scene, epoch: int) -> list[Trace]:
        curve = curve_within(grid, scene.scores(grid[:, None], epoch), y_span)
        held = [] if scene.held is None else [markers(scene.held[:1], scene.held[1:2], POINT, size=size + 5)]
        return [*_residuals(scene, epoch, curve, y_span, ratio), line(*curve, RUN, THIS_RUN, 3.5), *held]

    title = Term(
        Text("The data and the fit"), Text("Each dot is a row, and the purple line is what the model predicts.")
    )
    return Chart(noted(title, points.note), layout, still, run, now, under=True, watch=("held",))


def _residuals(scene: Scene, epoch: int, curve: tuple[Array, Array], y_span: Span, ratio: float) -> list[Trace]:
    style, train = scene.settings["residuals"], ~scene.points.tested
    if style == "none":
        return []
    most = MOST_SQUARES if style == "squares" else MOST_RESIDUALS
    some = slice(None, None, -(-int(train.sum()) // most))
    x, y = scene.points.base[train, 0][some], scene.points.y[train][some]
    name = noted(SQUARES if style == "squares" else RESIDUALS, Text("{n} of them", n=len(x)) if some.step > 1 else "")
    fit = within(scene.scores(x[:, None], epoch), y_span)
    if style == "squares":
        side, gap = x - ratio * (y - fit), np.full(len(x), np.nan)
        corners = (
            np.column_stack([x, side, side, x, x, gap]).ravel(),
            np.column_stack([fit, fit, y, y, fit, gap]).ravel(),
        )
        return [line(*corners, faded(WRONG, 0.7), name, 1, fill="toself", fillcolor=faded(WRONG, 0.1))]
    # One unbroken path, along the fit and out to each point and back, draws far faster than many short ones.
    xs, ys = np.append(np.repeat(x, 3), curve[0]), np.append(np.column_stack([fit, y, fit]), curve[1])
    order = np.argsort(xs, kind="stable")
    return [line(xs[order], ys[order], faded(GREY, 0.6), name, 1)]


def predicted_against_actual(scene: Scene) -> Chart:
    span, target = span_of(scene.movers.y, 0.12), scene.data.target.name

    def now(scene: Scene, epoch: int) -> list[Trace]:
        points = scene.movers
        predicted = within(scene.predictions(points.X, epoch), span)
        size = point_size(len(predicted))
        return [*_dots(points.y, predicted, points.tested, size), *_beyond(points.y, predicted, span, size)]

    layout = axes(Text("actual {name}", name=target), Text("predicted {name}", name=target), span, span)
    still = [line(span, span, INK, PERFECT, 1.5, "dot")]
    title = Term(
        Text("Predicted against actual"),
        Text(
            "The nearer a row lies to the diagonal, the better it is predicted. Arrowheads point to rows off the chart."
        ),
    )
    return Chart(noted(title, scene.movers.note), layout, still, now=now)


def _beyond(x: Array, y: Array, span: Span, size: float) -> list[Trace]:
    """Arrowheads at the edges, for the dots beyond them. Early in a run that may be all, which would leave it blank."""
    inset = 0.015 * (span[1] - span[0])
    sides = (y < span[0], span[0] + inset, "triangle-down"), (y > span[1], span[1] - inset, "triangle-up")
    return [markers(x[far], np.full(far.sum(), edge), POINT, "", size, shape) for far, edge, shape in sides]


def by_row(scene: Scene) -> Chart:
    n = len(scene.data.y_train)
    base, y = np.asarray(scene.data.base_train[:MOST_ROWS]), scene.data.y_train[:MOST_ROWS]
    rows, span, size = np.arange(1, len(y) + 1), span_of(y, 0.2), point_size(2 * len(y))

    def run(scene: Scene) -> list[Trace]:
        exact = scene.exact_scores(base)
        return [] if exact is None else [line(rows, exact, INK, EXACT_FIT, 1.5, "dash")]

    title = Term(Text("Row by row"), Text("Each row's true value is a dot, and the line joins the predictions."))
    return Chart(
        noted(title, Text("the first {shown} of {total} training rows", shown=len(y), total=n) if n > len(y) else ""),
        axes(Text("training row"), scene.data.target.name, span_of(rows), span),
        [markers(rows, y, POINT, Term(Text("data"), Text("The true value of each row.")), size, **hover())],
        run,
        lambda scene, epoch: [line(*curve_within(rows, scene.scores(base, epoch), span), RUN, THIS_RUN)],
        under=True,
    )


def fitted_plane(scene: Scene) -> Chart:
    """For two features."""
    points: Points = scene.points
    x, y = (np.linspace(*span_of(points.base[:, j]), 20) for j in (0, 1))
    z = scene.scores(np.column_stack([grid.ravel() for grid in np.meshgrid(x, y)])).reshape(20, 20)
    surface = {
        "type": "surface",
        "x": pack(x),
        "y": pack(y),
        "z": pack(z),
        "opacity": 0.55,
        "showscale": False,
        "colorscale": [[0, "#c5b2f5"], [1, RUN]],
    }
    dots = markers(points.base[:, 0], points.base[:, 1], POINT, size=3, z=pack(points.y)) | {"type": "scatter3d"}
    titles = {
        f"{axis}axis": {"title": {"text": plain(name)}}
        for axis, name in zip("xyz", (*scene.columns, scene.data.target.name), strict=True)
    }
    title = Term(
        Text("The fit in 3-D; drag to turn it"), Text("With two features, the fit is a sheet through a cloud of rows.")
    )
    return Chart(noted(title, points.note), {"scene": titles}, [surface, dots])
