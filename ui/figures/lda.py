"""Pictures of Fisher's discriminant: the rows dropped onto a direction, and how well it parts them."""

import numpy as np

from linear_playground.core.arrays import Array

from .axes import axes, span_of
from .chart import Chart
from .classes import class_dots, held_point, rings
from .colours import GREY, INK, RUN, TEST, WRONG, class_colour, faded
from .fisher import FisherScene, heading_of
from .marks import Trace, area, class_markers, hover, line, markers
from .regions import Grid, boundary, shading

MOST_DROPPED = 50
_RIVALS = (("Means", "line of the means", TEST), ("Principal", "principal (widest) direction", WRONG))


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
            boundary(grid, o.scene.model.decision_function(rows), o.scene.threshold, o.colour, o.label, 2)
            for o in scene.overlays
            if o.scene.data is scene.data
        ]
        some = slice(None, None, -(-len(places) // MOST_DROPPED))
        along, classes = _along(scene, angle)[some], scene.points.y[some]
        feet, order = ray(scene, angle, along), np.argsort(along)
        path = np.stack([feet[:, order], places[some].T[:, order], feet[:, order]], axis=2).reshape(2, -1)
        drops = line(
            path[0],
            path[1],
            faded(GREY, 0.45),
            f"projection of {len(along)} rows" if len(along) < len(places) else "projection",
            1,
        )
        landed = [
            class_markers(feet[0, classes == k], feet[1, classes == k], look, size=5)
            for k, look in enumerate(scene.looks)
        ]
        direction = ray(scene, angle, far)
        return [
            *shading(grid, scores, scene.threshold, scene.looks),
            drops,
            line(direction[0], direction[1], RUN, "direction w", 3),
            *marks,
            boundary(grid, scores, scene.threshold, INK, "boundary", 1.5),
            *landed,
            rings(scene, 0, places[:, 0], places[:, 1]),
            *held_point(scene),
        ]

    rivals = [
        (label, colour, ray(scene, scene.angles[key], np.array([-reach, reach]))) for key, label, colour in _RIVALS
    ]
    still = [
        *class_dots(scene, scene.points, x, y),
        *(line(r[0], r[1], colour, label, 1.5, "dot") for label, colour, r in rivals),
    ]
    layout = axes(*plane.names, *spans, scaleanchor="x", scaleratio=float(plane.unit[0] / plane.unit[1]))
    return Chart(plane.title + scene.points.note, layout, still, run, under=True, watch=("held",))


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
    layout = axes("position along w", "rows", (-reach, reach), (0, 1.1 * tallest))
    return Chart(f"The projected classes{scene.points.note}", layout, run=run)


def criterion_curve(scene: FisherScene) -> Chart:
    angles = np.union1d(np.arange(181.0), list(scene.angles.values()))
    values = scene.criterion(angles)
    still = [line(angles, values, GREY, **hover())]
    for key, label, colour in (("Fisher", "Fisher", INK), *((key, key.lower(), colour) for key, _, colour in _RIVALS)):
        at = np.array([scene.angles[key]])
        still.append(markers(at, scene.criterion(at), colour, label, 9, "star" if key == "Fisher" else "diamond"))

    def run(scene: FisherScene) -> list[Trace]:
        at = np.array([scene.angle])
        return [markers(at, scene.criterion(at), faded(RUN, 0.8), "w", 14)]

    layout = axes("angle, in degrees", "J(w)", (-3, 183), (0, 1.15 * float(values.max()) or 1))
    layout["xaxis"]["dtick"] = 30
    return Chart("J(w): separation ÷ spread", layout, still, run)
