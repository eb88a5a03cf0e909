"""The page of logistic regression."""

from linear_playground.core import LeastSquaresClassifier, LogisticRegression
from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.figures.classes import main_chart
from linear_playground.ui.figures.colours import TRUTH, WRONG
from linear_playground.ui.figures.readouts import linear_score
from linear_playground.ui.figures.trained import TrainedScene
from linear_playground.ui.fitting.runs import Companion, Recipe, as_usual
from linear_playground.ui.settings.values import Settings

from . import classifier, trained
from .page import Controls, StageLayout
from .trained import DESCENTS, TrainedPage


def controls(settings: Settings, data: Dataset | None) -> Controls:
    picture = [*classifier.slice_controls(data), "show_least_squares"]
    if settings["solver"] != "newton":
        picture.append("show_newton")
    return trained.controls(settings, picture, ["threshold"])


def companions(settings: Settings) -> list[Companion]:
    found = []
    if settings["show_newton"] and settings["solver"] != "newton":
        newton = {**settings, "solver": "newton", "eta": None, "epochs": 1, "batch_size": None}
        found.append(Companion("Newton's method", TRUTH, LOGISTIC.recipe, newton))
    if settings["show_least_squares"]:
        recipe = Recipe(LeastSquaresClassifier, LOGISTIC.task)
        found.append(Companion("least squares", WRONG, recipe, as_usual(settings)))
    return found


def charts(scene: TrainedScene) -> StageLayout:
    panels = {"loss": "Loss", "score": "Accuracy", "decisions": "Decisions"}
    return trained.layout(scene, main_chart, panels, classifier.threshold_slider(scene))


def equation(scene: TrainedScene, epoch: int) -> str:
    if not scene.binary:
        return f"p = softmax(Wx + b), for {len(scene.data.class_names)} classes"
    return f"p = σ({linear_score(scene, scene.history.scaled[epoch])})"


def scikit_learn(scene: TrainedScene) -> list[str]:
    model = scene.model
    inverse = f"1 / (2 * {model.l2!r} * len(y))" if model.l2 else 'float("inf")'
    options = f'fit_intercept={model.fit_intercept}, solver="newton-cg", tol=1e-10, max_iter=1000'
    return trained.scaled_pipeline(scene, f"LogisticRegression(C={inverse}, {options})")


LOGISTIC = TrainedPage(
    path="logistic",
    title="Logistic regression",
    about="Predict a class, and how sure to be.",
    model=LogisticRegression,
    task="classification",
    solvers=(*DESCENTS, "newton"),
    thumbnail={"data": "blobs", "n": 90, "solver": "newton"},
    controls=controls,
    companions=companions,
    charts=charts,
    equation=equation,
    pictures=lambda scene: [*classifier.pictures(scene), *trained.pictures(scene)],
    scikit_learn=scikit_learn,
)
