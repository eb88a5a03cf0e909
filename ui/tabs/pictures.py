"""Further pictures of the finished run."""

from collections.abc import Callable

from core import GaussianClassifier

from .. import stage
from ..figures import classes, digits, landscape, regression
from ..figures.chart import Chart
from ..figures.curves import weights_chart
from ..figures.scene import Scene


def builders(scene: Scene) -> list[Callable[[Scene], Chart | None]]:
    found: list[Callable[[Scene], Chart | None]] = []
    if not scene.data.class_names:
        found += [regression.fitted_plane] * (len(scene.columns) == 2)
        found += [
            regression.residuals_against_fitted,
            regression.by_row if len(scene.columns) > 1 else regression.predicted_against_actual,
        ]
    elif digits.is_pixels(scene):
        linear = not isinstance(scene.model, GaussianClassifier) or scene.model.covariance == "shared"
        found += [*[digits.weight_images] * linear, digits.worst_mistakes]
    if scene.binary:
        found.append(classes.on_the_sigmoid)
    if scene.history:
        found += [weights_chart, *[landscape.landscape_3d] * (scene.history.problem.size > 1)]
    return found


def show(scene: Scene) -> None:
    stage.figures("pictures", [chart.frozen(scene) for build in builders(scene) if (chart := build(scene))], height=24)
