"""Pictures of Fisher's discriminant: the rows dropped onto a direction, and how well it parts them."""

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.words import Text

from .axes import axes, span_of
from .chart import Chart
from .classes import class_dots, held_point, rings
from .colours import GREY, INK, PINS, RUN, class_colour, faded
from .marks import Trace, area, class_markers, hover, line, markers
from .regions import Grid, boundary, shading
from .scenes.fisher import FisherScene, heading_of
from .terms import BOUNDARY, Term, noted

MOST_DROPPED = 50
DIRECTION = Term(Text("direction w"), Text("The line that the rows are dropped onto, each along a thin grey line."))
THIS_DIRECTION = Term("w", Text("The direction that you have chosen."))
FISHERS = Term(Text("Fisher"), Text("The direction with the highest J, which parts the classes best."))
RIVALS = {
    "Means": (Term(Text("means"), Text("The direction from one class's mean to the other's.")), PINS[4]),
    "Principal": (
        Term(Text("principal"), Text("The direction in which the rows spread most, whatever their class.")),
        PINS[5],
    ),
}


def _along(scene: FisherScene, angle: float) -> Array:
    """Each shown row's distance along a direction, from the centre."""
    return np.asarray((scene.plane.places(scene.points.X) - scene.centre) / scene.plane.unit @ heading_of(angle))


def projection(scene: FisherScene) -> Chart:
    plane = scene.plane
    x, y = plane.places(scene.points.X).T
    spans = (
        scene.spans(x, y)
        if scene.data.feature_names == scene.columns and len(scene.columns) == 2
        else (span_of(x), span_of(y))
    )
    reach = 3 * float(np.max(np.diff(spans).ravel() / plane.unit))  # equal scales widen one axis
    ends = np.mean(spans, axis=1)[:, None] + np.outer(plane.unit * reach / 3, [-1, 1])
    grid = Grid.over((ends[0, 0], ends[0, 1]), (ends[1, 0], ends[1, 1]), detail=1 if scene.binary else 2)
    rows = plane.origin + grid.points @ plane.back

    def ray(scene: FisherScene, angle: float, distances: Array) -> Array:
        return np.asarray(scene.centre[:, None] + np.outer(heading_of(angle) * plane.unit, distances))

    def run(scene: FisherScene) -> list[Trace]:
        far = np.array([-reach, reach])
        angle, places, scores = (
            scene.angle,
            plane.places(scene.points.X),
            scene.model.decision_function(rows),
        )
        marks = [
            boundary(grid, o.scene.model.decision_function(rows), o.scene.threshold, o.colour, o.term, 2)
            for o in scene.overlays
            if o.scene.data is scene.data
        ]
        some = slice(None, None, -(-len(places) // MOST_DROPPED))
        along, classes = _along(scene, angle)[some], scene.points.y[some]
        feet, order = ray(scene, angle, along), np.argsort(along)
        path = np.stack([feet[:, order], places[some].T[:, order], feet[:, order]], axis=2).reshape(2, -1)
        projected = Text("{n} rows projected", n=len(along)) if len(along) < len(places) else ""
        landed = [
            class_markers(feet[0, classes == k], feet[1, classes == k], look, size=5)
            for k, look in enumerate(scene.looks)
        ]
        direction = ray(scene, angle, far)
        return [
            *shading(grid, scores, scene.threshold, scene.looks),
            line(path[0], path[1], faded(GREY, 0.4), width=1),
            line(direction[0], direction[1], INK, noted(DIRECTION, projected), 1.5),
            *marks,
            boundary(grid, scores, scene.threshold, RUN, BOUNDARY, 3.5 if scene.binary else 2),
            *landed,
            rings(scene, 0, places[:, 0], places[:, 1]),
            *held_point(scene),
        ]

    still = class_dots(scene, scene.points, x, y)
    if scene.is_turned or scene.settings["lesson"]:  # other directions are in question; the chart of J names them
        for key, (_, colour) in RIVALS.items():
            across, up = ray(scene, scene.angles[key], np.array([-reach, reach]))
            still.append(line(across, up, colour, "", 1.5, "dot"))
    layout = axes(*plane.names, *spans, scaleanchor="x", scaleratio=float(plane.unit[0] / plane.unit[1]))
    return Chart(noted(plane.title, scene.points.note), layout, still, run, under=True, watch=("held",))


def histograms(scene: FisherScene) -> Chart:
    K = len(scene.data.class_names)
    reach = (
        1.05
        * float(np.linalg.norm((scene.plane.places(scene.points.X) - scene.centre) / scene.plane.unit, axis=1).max())
        or 1.0
    )
    edges = np.linspace(-reach, reach, 61 if len(scene.points.y) > 100 else 25)

    def counts(scene: FisherScene, angle: float) -> list[Array]:
        along = _along(scene, angle)
        return [np.histogram(along[scene.points.y == k], edges)[0] for k in range(K)]

    def run(scene: FisherScene) -> list[Trace]:
        bars = counts(scene, scene.angle)
        return [
            area(np.repeat(edges, 2), np.pad(np.repeat(bar, 2), 1), class_colour(look), 0.55)
            for look, bar in zip(scene.looks, bars, strict=True)
        ]

    tallest = max(np.max(counts(scene, angle)) for angle in (*range(0, 180, 15), scene.angles["Fisher"]))
    layout = axes(Text("position along w"), Text("rows"), (-reach, reach), (0, 1.1 * tallest))
    title = Term(
        Text("The projected classes"),
        Text("Where the rows land on w: the less the heaps overlap, the better the direction."),
    )
    return Chart(noted(title, scene.points.note), layout, run=run)


def criterion_curve(scene: FisherScene) -> Chart:
    angles = np.union1d(np.arange(181.0), list(scene.angles.values()))
    values = scene.criterion(angles)
    still = [line(angles, values, GREY, **hover())]
    for key, (label, colour) in ({"Fisher": (FISHERS, INK)} | RIVALS).items():
        at = np.array([scene.angles[key]])
        still.append(markers(at, scene.criterion(at), colour, label, 9, "star" if key == "Fisher" else "diamond"))

    def run(scene: FisherScene) -> list[Trace]:
        at = np.array([scene.angle])
        return [markers(at, scene.criterion(at), faded(RUN, 0.8), THIS_DIRECTION, 14)]

    layout = axes(Text("angle, in degrees"), "J(w)", (-3, 183), (0, 1.15 * float(values.max()) or 1))
    layout["xaxis"]["dtick"] = 30
    title = Term(
        Text("J(w): separation ÷ spread"),
        Text("For each direction, how far apart the classes land, against how wide each one is."),
    )
    return Chart(title, layout, still, run)
