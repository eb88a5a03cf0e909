"""What the pages of all regressions share."""

from collections.abc import Callable
from typing import Any

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.figures import regression
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.trained import TrainedScene
from linear_playground.ui.settings.values import Settings

from . import trained
from .page import Controls, StageLayout


def controls(settings: Settings, data: Dataset | None) -> Controls:
    if data is None:
        return trained.controls(settings, ["residuals", "view"])
    return trained.controls(settings, ["residuals" if len(data.encoder.base_names) == 1 else "view"])


def charts(scene: TrainedScene) -> StageLayout:
    return trained.layout(scene, regression.main_chart, {"loss": "Loss", "score": "R²", "weights": "Weights"})


def pictures(scene: TrainedScene) -> list[Callable[[Any], Chart | None]]:
    other_view = regression.by_row if len(scene.columns) > 1 else regression.predicted_against_actual
    found = [regression.residuals_against_fitted, other_view, *trained.pictures(scene)]
    return [regression.fitted_plane, *found] if len(scene.columns) == 2 else found
