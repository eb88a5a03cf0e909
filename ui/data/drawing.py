"""Points that a visitor places by hand. A drawing never changes; each edit gives a new one."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.lazy import lazy

from .sources import Rows

MOST_POINTS = 600
REACH = 16  # pixels within which a click finds a point
Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Drawing:
    """Regression predicts y from x; a classifier predicts the class from both."""

    points: Array = field(default_factory=lambda: np.empty((0, 4)))  # x, y, class, and 1 for a test row
    names: tuple[str, str, str] = ("x", "y", "class")
    classes: tuple[str, ...] = ("A", "B", "C")
    spans: tuple[Span, Span] = ((0.0, 10.0), (0.0, 10.0))

    @lazy
    def rows(self) -> Rows:
        x, y, k, tested = self.points.T
        frame = pd.DataFrame(dict(zip(self.names, (x, y, np.array(self.classes)[k.astype(int)]), strict=True)))
        return Rows(frame[tested == 0], frame[tested == 1]) if tested.any() else Rows(frame)

    def nearest(self, x: float, y: float, pixel: Span) -> int | None:
        """`pixel` is a pixel's width and height in the data's units."""
        distances = np.hypot(*((self.points[:, :2] - (x, y)) / pixel).T)
        return int(distances.argmin()) if len(distances) and distances.min() <= REACH else None

    def added(self, x: float, y: float, k: int) -> "Drawing":
        return replace(self, points=np.vstack([self.points, (x, y, k, 0)]))

    def moved(self, row: int, x: float, y: float) -> "Drawing":
        points = self.points.copy()
        points[row, :2] = x, y
        return replace(self, points=points)

    def without(self, row: int) -> "Drawing":
        return replace(self, points=np.delete(self.points, row, axis=0))


def has_own_axes(data: Dataset) -> bool:
    """Does this data set fit on a canvas as it is?"""
    axes = 2 if data.class_names else 1
    if data.formula and not data.encoder.straight:  # a drawing has no formula, so an edit would change the model
        return False
    return len(data.class_names) <= 6 and len(data.encoder.numeric) == len(data.encoder.base_names) == axes


def copy_of(data: Dataset, spans: tuple[Span, Span]) -> Drawing:
    """The same points, split and names, ready to be edited."""
    X, y = np.vstack([data.X_train, data.X_test]), np.append(data.y_train, data.y_test)
    tested, (first, *others) = np.arange(len(y)) >= len(data.y_train), data.encoder.base_names
    if data.class_names:
        return Drawing(
            np.column_stack([X[:, :2], y, tested]), (first, others[0], data.target.name), tuple(data.class_names), spans
        )
    label = next(name for name in ("class", "group", "kind") if name not in (first, data.target.name))
    return Drawing(
        np.column_stack([X[:, 0], y, np.zeros(len(y)), tested]), (first, data.target.name, label), spans=spans
    )
