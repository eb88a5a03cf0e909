"""Further pictures of the finished run."""

from collections.abc import Callable

from linear_playground.core import GaussianClassifier
from linear_playground.ui import stage
from linear_playground.ui.figures import classes, digits, regression
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.curves import weights_chart
from linear_playground.ui.figures.landscape_3d import landscape_3d
from linear_playground.ui.figures.scene import Scene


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
        found += [weights_chart, *[landscape_3d] * (scene.history.problem.size > 1)]
    return found


def show(scene: Scene) -> None:
    stage.figures("pictures", [chart.frozen(scene) for build in builders(scene) if (chart := build(scene))], height=24)
