"""The page of linear regression."""

from dataclasses import replace

from linear_playground.core import LinearRegression
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.figures.colours import WRONG
from linear_playground.ui.figures.landscape import landscape
from linear_playground.ui.figures.readouts import linear_score
from linear_playground.ui.figures.regression import main_chart
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.fitting.runs import Companion, Recipe, as_usual
from linear_playground.ui.settings.values import Settings

from . import regression
from .page import Controls, StageLayout
from .sliders import delta_slider, hand_sliders
from .trained import DESCENTS, TrainedPage, in_scikit_learn


def controls(settings: Settings, data: Dataset | None) -> Controls:
    usual = regression.controls(settings, data)
    stage = [*usual.stage, "delta"] if settings["loss"] == "huber" else usual.stage
    return replace(usual, more=["loss", *usual.more], stage=stage)


def companions(settings: Settings) -> list[Companion]:
    """Huber's fit is best seen beside the one that outliers do pull."""
    if settings["loss"] != "huber" or not settings["show_exact"]:
        return []
    squared = as_usual(settings) | {name: settings[name] for name in ("l1", "l2", "scale", "fit_intercept")}
    return [
        Companion(
            Text("least squares"), WRONG, Recipe(LinearRegression, LINEAR.task), squared | {"solver": "closed_form"}
        )
    ]


def charts(scene: TrainedScene) -> StageLayout:
    delta = getattr(scene.model, "delta_", None)
    huber = [] if delta is None else [delta_slider(scene, delta)]
    if scene.by_hand:
        return StageLayout([main_chart, landscape], [*hand_sliders(scene), *huber])
    return regression.charts(scene, huber)


def scikit_learn(scene: TrainedScene) -> list[str]:
    lines = [f"fit = {regression.least_squares(scene.model, 'weights', 'y')}"]
    if scene.settings["loss"] == "huber":
        lines += [
            "# HuberRegressor fits a scale as well. With delta fixed, Huber's fit is least squares, reweighted.",
            "for _ in range(300):",
            "    pull = weights * model.delta_ / np.maximum(np.abs(y - fit.predict(Z)), model.delta_)",
            f"    fit = {regression.least_squares(scene.model, 'pull', 'y')}",
        ]
    return in_scikit_learn(scene, lines)


def equation(scene: TrainedScene, epoch: int) -> str:
    predicted = scene.data.target.name if scene.data.target.transform else "ŷ"
    return f"{predicted} = {linear_score(scene, scene.history.scaled[epoch])}"


LINEAR = TrainedPage(
    path="linear",
    title=Text("Linear regression"),
    tab=Text("Linear", "a model's page"),
    about=Text("Predict a number with a straight line."),
    model=LinearRegression,
    task="regression",
    opens_on="line",
    sample="auto_mpg",
    solvers=(*DESCENTS, "closed_form", "hand"),
    thumbnail={"data": "line", "n": 40, "solver": "closed_form"},
    controls=controls,
    companions=companions,
    charts=charts,
    equation=equation,
    pictures=regression.pictures,
    scikit_learn=scikit_learn,
)
