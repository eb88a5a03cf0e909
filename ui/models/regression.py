"""What the pages of all regressions share."""

from collections.abc import Callable, Sequence
from typing import Any

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.trained import TrainedModel
from linear_playground.ui.figures import regression
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.stage import Json

from . import trained
from .page import PANELS, Controls, StageLayout


def controls(settings: Settings, data: Dataset | None) -> Controls:
    if data is None:
        return trained.controls(settings, ["residuals", "bands", "view"])
    return trained.controls(settings, ["residuals", "bands"] if len(data.encoder.base_names) == 1 else ["view"])


def charts(scene: TrainedScene, sliders: Sequence[Json] = ()) -> StageLayout:
    return trained.layout(
        scene, regression.main_chart, {"score": scene.score_name, "weights": PANELS["weights"]}, sliders
    )


def least_squares(model: TrainedModel, pull: str, target: str) -> str:
    """scikit-learn's fit of `target` by squares that count `pull` times each, with the model's penalty."""
    intercept, strength = f"fit_intercept={model.fit_intercept}", model.l1 / 2 + model.l2
    if model.l1:
        alpha = f"{strength!r}" if pull == "weights" else f"{strength!r} * weights.sum() / ({pull}).sum()"
        call = f"ElasticNet({alpha}, l1_ratio={model.l1 / 2 / strength!r}, {intercept}, tol=1e-12, max_iter=10**6)"
    elif model.l2:
        call = f'Ridge({model.l2!r} * weights.sum(), {intercept}, solver="svd")'
    else:
        call = f"LinearRegression({intercept}, tol=1e-12)"
    return f"linear_model.{call}.fit(Z, {target}, {pull})"


def pictures(scene: TrainedScene) -> list[Callable[[Any], Chart | None]]:
    other_view = regression.by_row if len(scene.columns) > 1 else regression.predicted_against_actual
    found = [other_view, *trained.pictures(scene)]
    return [regression.fitted_plane, *found] if len(scene.columns) == 2 else found
