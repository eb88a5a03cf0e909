"""The scene of Fisher's discriminant: a plane among the columns, and directions in it."""

from dataclasses import dataclass

import numpy as np

from linear_playground.core import FisherLDA
from linear_playground.core.arrays import Array
from linear_playground.core.lazy import lazy
from linear_playground.core.words import Text

from ..terms import Term, noted
from .base import Scene

ON_A_DIRECTION = Term(
    Text("Rows projected on a direction"),
    Text("Each row is dropped onto the line w, and its place there decides its class."),
)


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

    def weights(self, angle: float | Array) -> Array:
        """The w, in the units of X, that projects on a direction; a row for each, given several."""
        return np.asarray(heading_of(angle).T / self.unit @ self.across.T)

    def angle(self, heading: Array) -> float:
        return round(float(np.degrees(np.arctan2(heading[1], heading[0]))), 6) % 180


def heading_of(angle: float | Array) -> Array:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


@dataclass(frozen=True, eq=False, kw_only=True)
class FisherScene(Scene):
    model: FisherLDA  # turned to the angle, where one is set
    fisher: FisherLDA  # as it was fitted

    @property
    def has_plane(self) -> bool:
        return len(self.data.feature_names) > 1 and bool(self.fisher.criterion_.size)

    @property
    def is_turned(self) -> bool:
        return self.model is not self.fisher

    @property
    def angle(self) -> float:
        return float(self.settings["angle"]) if self.is_turned else self.angles["Fisher"]

    @lazy
    def centre(self) -> Array:
        return self.plane.places(self.fisher.design_.centre)

    @lazy
    def angles(self) -> dict[str, float]:
        """The directions worth naming."""
        plane = self.plane
        across = plane.across / plane.unit
        means = (self.fisher.means_ - plane.origin) @ across
        return {
            "Fisher": plane.angle(plane.back @ self.fisher.scalings_[:, 0] * plane.unit),
            "Means": plane.angle(means[-1] - means[0]),
            "Principal": plane.angle(np.linalg.eigh(np.cov((self.points.X @ across).T))[1][:, -1]),
        }

    def criterion(self, angles: Array) -> Array:
        return self.fisher.criterion(self.plane.weights(angles))

    @lazy
    def plane(self) -> Plane:
        model, names, unit = self.fisher, self.data.feature_names, np.ones(2)
        spread, centre = np.where(np.isinf(model.design_.unit), 1.0, model.design_.unit), model.design_.centre
        if len(names) == 2:
            sizes = spread if self.canvas is None else np.diff(self.canvas).ravel()
            title: str = ON_A_DIRECTION
            if sizes.max() >= 4 * sizes.min():
                unit, title = sizes, noted(title, Text("each axis scaled by its spread"))
            return Plane(np.eye(2), np.eye(2), np.zeros(2), unit, (names[0], names[1]), title)
        w = model.scalings_ * spread[:, None]
        if w.shape[1] > 1:
            title = Term(
                Text("A projection on the first two discriminants"),
                Text("The two directions that part the classes best; the rings mark the whole model's mistakes."),
            )
            back = np.linalg.pinv(w)[:2] * spread
            first, second = (Text("discriminant {n}", n=n) for n in (1, 2))
            return Plane(model.scalings_[:, :2], back, centre, unit, (first, second), title)
        # With two classes: the plane that holds both Fisher's direction and the line between the means.
        E = np.linalg.qr(np.column_stack([w, (model.means_[1] - model.means_[0]) / spread]))[0]
        E *= np.sign(E[:, 0] @ w[:, 0]) or 1
        title = Term(
            Text("A projection of all {n} standardised columns on a plane", n=len(names)),
            Text("The plane that holds both Fisher's direction and the line between the classes' means."),
        )
        return Plane(
            E / spread[:, None], E.T * spread, centre, unit, (Text("Fisher's direction"), Text("across it")), title
        )
