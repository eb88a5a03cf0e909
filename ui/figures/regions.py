"""A classifier's scores on a grid, as shaded regions and boundary lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from scipy.special import expit

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import log_odds
from linear_playground.core.lazy import lazy

from .axes import Span
from .colours import class_colour, faded
from .marks import Trace, area, line, pack


@dataclass(frozen=True)
class Grid:
    x: Array
    y: Array

    @classmethod
    def over(cls, x: Span, y: Span, rows: int = 57, detail: int = 1) -> "Grid":
        return cls(np.linspace(*x, 72 * detail + 1), np.linspace(*y, (rows - 1) * detail + 1))

    @lazy
    def mesh(self) -> Array:
        return np.array(np.meshgrid(self.x, self.y))

    @property
    def points(self) -> Array:
        return self.mesh.reshape(2, -1).T

    def _contours(self, values: Array) -> SerialContourGenerator:
        # contourpy's own factory would spend longer on looking for masked values than on the contour.
        x, y = self.mesh
        return SerialContourGenerator(
            x,
            y,
            values.reshape(x.shape),
            np.zeros(x.shape, bool),
            corner_mask=False,
            quad_as_tri=False,
            line_type=LineType.ChunkCombinedNan,
            fill_type=FillType.ChunkCombinedOffset,
            z_interp=ZInterp.Linear,
        )

    def level(self, values: Array, at: float) -> Array:
        """(2, m): the lines on which the values equal `at`, with NaN between them."""
        found = self._contours(values).lines(at)[0][0]
        return np.empty((2, 0)) if found is None else np.asarray(found).T

    def above(self, values: Array, at: float) -> Array:
        """(2, m): the outlines of where the values pass `at`."""
        filled: Any = self._contours(values).filled(at, np.inf)
        (found,), (starts,) = filled
        return np.empty((2, 0)) if found is None else np.insert(found, starts[1:-1].astype(int), np.nan, axis=0).T


def _leads(scores: Array) -> Array:
    """(K, n): by how much each class's score leads the best of the others."""
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    return np.asarray(scores.T - np.where(first == scores.T, second, first))


def shading(grid: Grid, scores: Array, threshold: float, looks: Sequence[int]) -> list[Trace]:
    """Each region has the colour of the class predicted there. With two classes it deepens with the probability."""
    if scores.ndim > 1:
        regions = (grid.above(lead, 0) for lead in _leads(scores))
        return [area(x, y, class_colour(look), 0.13) for look, (x, y) in zip(looks, regions, strict=True)]
    # One coarse, smoothed heat-map draws in half the time of a few filled bands.
    p = expit(scores.reshape(len(grid.y), len(grid.x))[::2, ::2])
    lean = (p - threshold) / np.where(p > threshold, 1 - threshold, threshold)
    places = {"x0": grid.x[0], "dx": grid.x[2] - grid.x[0], "y0": grid.y[0], "dy": grid.y[2] - grid.y[0]}
    no, yes = map(class_colour, looks)
    tint = [[0, faded(no, 0.2)], [0.5, faded(no, 0)], [0.5, faded(yes, 0)], [1, faded(yes, 0.18)]]
    look = {"zmin": -100, "zmax": 100, "zsmooth": "fast", "colorscale": tint, "showscale": False, "hoverinfo": "skip"}
    return [{"type": "heatmap", "z": pack(np.round(100 * lean), "i1"), **places, **look}]


def edges(grid: Grid, scores: Array, threshold: float) -> tuple[Array, Array]:
    """The x and y of the lines on which the predicted class changes."""
    if scores.ndim == 1:
        x, y = grid.level(scores, log_odds(threshold))
    else:  # the last class's edges are all shared with others
        x, y = np.hstack([np.column_stack([grid.level(lead, 0), [np.nan] * 2]) for lead in _leads(scores)[:-1]])
    return x, y


def boundary(
    grid: Grid, scores: Array, threshold: float, colour: str, name: str, width: float, dash: str = "solid"
) -> Trace:
    return line(*edges(grid, scores, threshold), colour, name, width, dash)
