"""The Gaussian classifier's bells."""

from dataclasses import dataclass

import numpy as np

from linear_playground.core import GaussianClassifier
from linear_playground.core.arrays import Array
from linear_playground.core.words import Text

from . import classes
from .chart import Chart
from .colours import class_colour
from .marks import Trace, area, line
from .scenes.base import Scene
from .terms import Term

RINGS = Term(Text("1 and 2 standard deviations"), Text("The bell that describes each class, seen from above."))
BELLS = Term(
    Text("prior × density, scaled"), Text("Each class's bell, times how common the class is: the higher one wins.")
)
_TURN = np.linspace(0, 2 * np.pi, 61)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, eq=False, kw_only=True)
class GaussianScene(Scene):
    model: GaussianClassifier


def main_chart(scene: GaussianScene) -> Chart:
    """A bell over terms that a formula has made cannot be drawn in the table's own columns."""
    own = scene.data.feature_names[: len(scene.columns)] == scene.columns
    return classes.main_chart(scene, classes.OwnMarks(_densities, _ellipses) if own else classes.NO_MARKS)


def _bells(model: GaussianClassifier, columns: list[int]) -> list[tuple[Array, Array]]:
    """Each class's mean and covariance over some of the columns."""
    covariances = model.covariance_[..., columns, :][..., columns]
    shape = len(model.classes_), len(columns), len(columns)
    return list(zip(model.means_[:, columns], np.broadcast_to(covariances, shape), strict=True))


def _ellipses(scene: GaussianScene, i: int, j: int) -> list[Trace]:
    """One and two standard deviations from each mean."""
    traces = []
    for k, (mean, covariance) in enumerate(_bells(scene.model, [i, j])):
        variances, directions = np.linalg.eigh(covariance)
        ring = directions * np.sqrt(np.maximum(variances, 0)) @ _CIRCLE
        x, y = mean[:, None] + np.hstack([ring, np.full((2, 1), np.nan), 2 * ring])
        traces.append(line(x, y, class_colour(scene.looks[k]), "" if k else RINGS, 2))
    return traces


def _densities(scene: GaussianScene, x: Array) -> list[Trace]:
    """Prior × density, which Bayes' rule compares, scaled together to fit under the probabilities."""
    curves = []
    for prior, (mean, covariance) in zip(scene.model.priors_, _bells(scene.model, [0]), strict=True):
        spread = max(float(np.sqrt(covariance[0, 0])), x[1] - x[0])
        curves.append(prior / spread * np.exp(-(((x - mean[0]) / spread) ** 2) / 2))
    outline, scale = np.concatenate([x[:1], x, x[-1:]]), 0.7 / (np.max(curves) or 1)
    return [
        area(
            outline,
            np.pad(curve * scale, 1),
            class_colour(scene.looks[k]),
            0.35,
            "" if k else BELLS,
        )
        for k, curve in enumerate(curves)
    ]
