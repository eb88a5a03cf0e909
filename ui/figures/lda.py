"""Pictures of Fisher's discriminant: a plane, a direction in it, and the rows dropped onto that direction."""

from dataclasses import dataclass, replace

import numpy as np

from linear_playground.core import FisherLDA, GaussianClassifier
from linear_playground.core.arrays import Array

from .chart import (
    GREY,
    INK,
    PINS,
    RUN,
    Chart,
    Trace,
    area,
    axes,
    class_colour,
    class_markers,
    faded,
    hover,
    line,
    markers,
    span_of,
)
from .classes import class_dots, held_point, rings
from .regions import Grid, boundary, shading
from .scene import Scene

MOST_DROPPED = 50
_RIVALS = (("Means", "line of the means", PINS[0]), ("Principal", "principal (widest) direction", PINS[2]))


@dataclass(frozen=True)
class Plane:
    """Where a chart's two axes lie among the columns of X. Angles are measured with `unit` as equal lengths."""

    across: Array  # (d, 2): a row's place is (x − origin) @ across
    back: Array  # (2, d): a place's row is origin + place @ back
    origin: Array
    unit: Array
    names: tuple[str, str]
    title: str

    def places(self, X: Array) -> Array:
        return np.asarray((X - self.origin) @ self.across)

    def weights(self, angle: float) -> Array:
        """The w, in the units of X, that projects on a direction."""
        return np.asarray(self.across @ (_heading(angle) / self.unit))

    def angle(self, heading: Array) -> float:
        return round(float(np.degrees(np.arctan2(heading[1], heading[0]))), 6) % 180


def _heading(angle: float) -> Array:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


def fisher_of(scene: Scene) -> FisherLDA:
    model: FisherLDA = scene.model.fisher if isinstance(scene.model, Turned) else scene.model
    return model


def plane_of(scene: Scene) -> Plane:
    model = fisher_of(scene)
    d, names = len(scene.data.feature_names), scene.data.feature_names
    spread = np.where(np.isinf(model.design_.unit), 1.0, model.design_.unit)
    if d == 2:
        sizes = spread if scene.spans is None else np.diff(scene.spans).ravel()
        alike = sizes.max() < 4 * sizes.min()
        title = "Rows projected on a direction" + " (each axis scaled by its spread)" * (not alike)
        return Plane(np.eye(2), np.eye(2), np.zeros(2), np.ones(2) if alike else sizes, (names[0], names[1]), title)
    w = model.scalings_ * spread[:, None]
    if w.shape[1] > 1:
        back, hidden = np.linalg.pinv(w)[:2] * spread, w.shape[1] > 2
        title = "A projection on the first two discriminants" + ". Rings mark the full model's mistakes" * hidden
        return Plane(
            model.scalings_[:, :2], back, model.design_.centre, np.ones(2), ("discriminant 1", "discriminant 2"), title
        )
    # With two classes: the plane that holds both Fisher's direction and the line between the means.
    E = np.linalg.qr(np.column_stack([w, (model.means_[1] - model.means_[0]) / spread]))[0]
    E *= np.sign(E[:, 0] @ w[:, 0]) or 1
    title = f"A projection of all {d:,} standardised columns on a plane"
    return Plane(
        E / spread[:, None], E.T * spread, model.design_.centre, np.ones(2), ("Fisher's direction", "across it"), title
    )


class Turned:
    """Bayes' rule on the projection on a direction of the visitor's own."""

    def __init__(self, scene: Scene, angle: float) -> None:
        self.fisher, self.w = scene.model, plane_of(scene).weights(angle)
        self.rule = GaussianClassifier().fit(np.asarray(scene.data.X_train) @ self.w, scene.data.y_train)

    def decision_function(self, X: Array) -> Array:
        return self.rule.decision_function(np.asarray(X) @ self.w)


def turned(scene: Scene) -> Scene:
    """The scene as the angle slider has it."""
    angle = scene.settings["angle"]
    return scene if angle is None or not has_plane(scene) else replace(scene, model=Turned(scene, angle))


def has_plane(scene: Scene) -> bool:
    model = fisher_of(scene)
    return isinstance(model, FisherLDA) and len(scene.data.feature_names) > 1 and bool(model.criterion_.size)


@dataclass(frozen=True)
class Geometry:
    """S_w and S_b within the plane, and the directions worth naming."""

    plane: Plane
    within: Array
    between: Array
    centre: Array
    angles: dict[str, float]

    def criterion(self, angles: Array) -> Array:
        w = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
        return np.asarray(
            ((self.between @ w) * w).sum(axis=0)
            / np.maximum(((self.within @ w) * w).sum(axis=0), 1e-9 * np.trace(self.within + self.between) or 1)
        )


def geometry(scene: Scene) -> Geometry:
    return scene.once(_geometry)


def _geometry(scene: Scene) -> Geometry:
    model = fisher_of(scene)
    plane = plane_of(scene)
    B = plane.across / plane.unit
    means = (model.means_ - plane.origin) @ B
    principal = np.linalg.eigh(np.cov((scene.points.X @ B).T))[1][:, -1]
    angles = {
        "Fisher": plane.angle(plane.back @ model.scalings_[:, 0] * plane.unit),
        "Means": plane.angle(means[-1] - means[0]),
        "Principal": plane.angle(principal),
    }
    return Geometry(
        plane, B.T @ model.within_ @ B, B.T @ model.between_ @ B, plane.places(model.design_.centre), angles
    )


def angle_of(scene: Scene, shape: Geometry) -> float:
    return float(shape.angles["Fisher"] if scene.settings["angle"] is None else scene.settings["angle"])


def _along(scene: Scene, shape: Geometry, angle: float) -> Array:
    """Each shown row's distance along a direction, from the centre."""
    return np.asarray((shape.plane.places(scene.points.X) - shape.centre) / shape.plane.unit @ _heading(angle))


def projection(scene: Scene) -> Chart:
    plane = plane_of(scene)
    x, y = plane.places(scene.points.X).T
    raw = scene.spans if plane.across.shape == (2, 2) else None
    spans = raw or (span_of(x), span_of(y))
    reach = 3 * float(np.max(np.diff(spans).ravel() / plane.unit))  # equal scales widen one axis
    ends = np.mean(spans, axis=1)[:, None] + np.outer(plane.unit * reach / 3, [-1, 1])
    grid = Grid.over((ends[0, 0], ends[0, 1]), (ends[1, 0], ends[1, 1]))
    rows = plane.origin + grid.points @ plane.back

    def ray(shape: Geometry, angle: float, distances: Array) -> Array:
        return np.asarray(shape.centre[:, None] + np.outer(_heading(angle) * plane.unit, distances))

    def run(scene: Scene) -> list[Trace]:
        shape, far = geometry(scene), np.array([-reach, reach])
        angle, places, scores = (
            angle_of(scene, shape),
            plane.places(scene.points.X),
            scene.model.decision_function(rows),
        )
        marks = [
            boundary(grid, o.scene.model.decision_function(rows), scene.threshold, o.colour, o.label, 2)
            for o in scene.overlays
            if o.scene.data is scene.data
        ]
        some = slice(None, None, -(-len(places) // MOST_DROPPED))
        along, classes = _along(scene, shape, angle)[some], scene.points.y[some]
        feet, order = ray(shape, angle, along), np.argsort(along)
        path = np.stack([feet[:, order], places[some].T[:, order], feet[:, order]], axis=2).reshape(2, -1)
        drops = line(
            path[0], path[1], faded(GREY, 0.45), "projection" + f" of {len(along)} rows" * (len(along) < len(places)), 1
        )
        landed = [
            class_markers(feet[0, classes == k], feet[1, classes == k], k, size=5)
            for k in range(len(scene.data.class_names))
        ]
        direction = ray(shape, angle, far)
        return [
            *shading(grid, scores, scene.threshold),
            drops,
            line(direction[0], direction[1], RUN, "direction w", 3),
            *marks,
            boundary(grid, scores, scene.threshold, INK, "boundary", 1.5),
            *landed,
            rings(scene, 0, places[:, 0], places[:, 1]),
            *held_point(scene),
        ]

    rivals = [
        (label, colour, ray(geometry(scene), geometry(scene).angles[key], np.array([-reach, reach])))
        for key, label, colour in _RIVALS
    ]
    still = [
        *class_dots(scene, scene.points, x, y),
        *(line(r[0], r[1], colour, label, 1.5, "dot") for label, colour, r in rivals),
    ]
    layout = axes(*plane.names, *spans, scaleanchor="x", scaleratio=float(plane.unit[0] / plane.unit[1]))
    return Chart(plane.title + scene.points.note, layout, still, run, under=True, watch=("held",))


def histograms(scene: Scene) -> Chart:
    shape, K = geometry(scene), len(scene.data.class_names)
    reach = (
        1.05
        * float(np.linalg.norm((shape.plane.places(scene.points.X) - shape.centre) / shape.plane.unit, axis=1).max())
        or 1.0
    )
    edges = np.linspace(-reach, reach, 61 if len(scene.points.y) > 100 else 25)

    def counts(scene: Scene, shape: Geometry, angle: float) -> list[Array]:
        along = _along(scene, shape, angle)
        return [np.histogram(along[scene.points.y == k], edges)[0] for k in range(K)]

    def run(scene: Scene) -> list[Trace]:
        shape = geometry(scene)
        bars = counts(scene, shape, angle_of(scene, shape))
        return [
            area(np.repeat(edges, 2), np.pad(np.repeat(bar, 2), 1), class_colour(k), 0.55) for k, bar in enumerate(bars)
        ]

    tallest = max(np.max(counts(scene, shape, angle)) for angle in (*range(0, 180, 15), shape.angles["Fisher"]))
    layout = axes("position along w", "rows", (-reach, reach), (0, 1.1 * tallest))
    return Chart(f"The projected classes{scene.points.note}", layout, run=run)


def criterion_curve(scene: Scene) -> Chart:
    shape = geometry(scene)
    angles = np.union1d(np.arange(181.0), list(shape.angles.values()))
    values = shape.criterion(angles)
    still = [line(angles, values, GREY, **hover())]
    for key, label, colour in (("Fisher", "Fisher", INK), *((key, key.lower(), colour) for key, _, colour in _RIVALS)):
        at = np.array([shape.angles[key]])
        still.append(markers(at, shape.criterion(at), colour, label, 9, "star" if key == "Fisher" else "diamond"))

    def run(scene: Scene) -> list[Trace]:
        shape = geometry(scene)
        at = np.array([angle_of(scene, shape)])
        return [markers(at, shape.criterion(at), faded(RUN, 0.8), "w", 14)]

    layout = axes("angle, in degrees", "J(w)", (-3, 183), (0, 1.15 * float(values.max()) or 1))
    layout["xaxis"]["dtick"] = 30
    return Chart("J(w): separation ÷ spread", layout, still, run)
