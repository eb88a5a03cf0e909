"""The page of logistic regression."""

from dataclasses import replace

from linear_playground.core import LeastSquaresClassifier, LogisticRegression
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.figures.classes import main_chart
from linear_playground.ui.figures.colours import TRUTH, WRONG
from linear_playground.ui.figures.readouts import linear_score
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.fitting.runs import Companion, Recipe, as_usual
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.stage.controls import toggle

from . import classifier, trained
from .page import PANELS, Controls, StageLayout
from .trained import DESCENTS, TrainedPage


def controls(settings: Settings, data: Dataset | None) -> Controls:
    picture = [*classifier.slice_controls(data), "show_least_squares"]
    if data is None or len(data.encoder.base_names) == 1:
        picture.append("bands")
    if settings["solver"] != "newton":
        picture.append("show_newton")
    usual = trained.controls(settings, picture, ["threshold"])
    return replace(usual, more=[*usual.more, "class_weight"])


def companions(settings: Settings) -> list[Companion]:
    found = []
    if settings["show_newton"] and settings["solver"] != "newton":
        newton = {**settings, "solver": "newton", "eta": None, "epochs": 1, "batch_size": None}
        found.append(Companion(Text("Newton's method"), TRUTH, LOGISTIC.recipe, newton))
    if settings["show_least_squares"]:
        recipe = Recipe(LeastSquaresClassifier, LOGISTIC.task)
        found.append(Companion(Text("least squares"), WRONG, recipe, as_usual(settings)))
    return found


def charts(scene: TrainedScene) -> StageLayout:
    panels = {"score": Text("Accuracy"), "decisions": PANELS["decisions"]}
    layout = trained.layout(scene, main_chart, panels, classifier.threshold_slider(scene))
    if scene.settings["panel"] != "decisions":
        return layout
    balanced = scene.settings["class_weight"]
    weighing = toggle(
        "class_weight",
        Text("Weigh classes equally"),
        bool(balanced),
        None if balanced else "balanced",
        len(layout.charts) - 1,
    )
    return replace(layout, optional=[*layout.optional, weighing])


def scikit_learn(scene: TrainedScene) -> list[str]:
    model, strength = scene.model, scene.model.l1 + 2 * scene.model.l2
    options = [f"C=1 / ({strength!r} * weights.sum())" if strength else "C=np.inf"]
    options.append(f'l1_ratio={model.l1 / strength!r}, solver="saga"' if model.l1 else 'solver="newton-cg"')
    options += [f"fit_intercept={model.fit_intercept}", f"class_weight={scene.settings['class_weight']!r}"]
    call = f"LogisticRegression({', '.join(options)}, tol=1e-9, max_iter=10**5)"
    return trained.in_scikit_learn(scene, [f"fit = linear_model.{call}.fit(Z, y, weights)"])


def equation(scene: TrainedScene, epoch: int) -> str:
    if not scene.binary:
        return Text("p = softmax(Wx + b), for {n} classes", n=len(scene.data.class_names))
    return f"p = σ({linear_score(scene, scene.history.scaled[epoch])})"


LOGISTIC = TrainedPage(
    path="logistic",
    title=Text("Logistic regression"),
    tab=Text("Logistic", "a model's page"),
    about=Text("Predict a class, and how sure to be."),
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
