"""The page of linear regression."""

from linear_playground.core import LinearRegression
from linear_playground.ui.figures.landscape import landscape
from linear_playground.ui.figures.readouts import linear_score
from linear_playground.ui.figures.regression import main_chart
from linear_playground.ui.figures.trained import TrainedScene

from . import regression
from .page import StageLayout
from .sliders import hand_sliders
from .trained import DESCENTS, TrainedPage, scaled_pipeline


def charts(scene: TrainedScene) -> StageLayout:
    return StageLayout([main_chart, landscape], hand_sliders(scene)) if scene.by_hand else regression.charts(scene)


def equation(scene: TrainedScene, epoch: int) -> str:
    return f"ŷ = {linear_score(scene, scene.history.scaled[epoch])}"


def scikit_learn(scene: TrainedScene) -> list[str]:
    model, intercept = scene.model, f"fit_intercept={scene.model.fit_intercept}"
    if model.l2:
        return scaled_pipeline(scene, f'Ridge(alpha={model.l2!r} * len(y), {intercept}, solver="svd")')
    return scaled_pipeline(scene, f"LinearRegression({intercept}, tol=1e-12)")


LINEAR = TrainedPage(
    path="linear",
    title="Linear regression",
    about="Predict a number with a straight line.",
    model=LinearRegression,
    task="regression",
    opens_on="line",
    sample="auto_mpg",
    solvers=(*DESCENTS, "closed_form", "hand"),
    thumbnail={"data": "line", "n": 40, "solver": "closed_form"},
    controls=regression.controls,
    charts=charts,
    equation=equation,
    pictures=regression.pictures,
    scikit_learn=scikit_learn,
)
