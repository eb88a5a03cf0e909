"""The page of the Gaussian classifier."""

from dataclasses import replace

import numpy as np

from linear_playground.core import GaussianClassifier, LogisticRegression
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.export.scikit_learn import gaussian_lines
from linear_playground.ui.figures.colours import TRUTH
from linear_playground.ui.figures.gaussian import GaussianScene, main_chart
from linear_playground.ui.figures.readouts import linear_score
from linear_playground.ui.fitting.generative import learnt, scoring
from linear_playground.ui.fitting.runs import Companion, Request, Run, as_usual
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.stage.controls import even_stops, slider

from . import classifier
from .logistic import LOGISTIC
from .maths import gaussian as maths
from .page import Coefficients, Controls, Matrix, ModelPage, StageLayout, headings

RIVAL = Text("logistic regression")
QUICK = 1e9  # rows × weights² of a logistic regression that is fitted without being asked for


def fit(request: Request) -> Run:
    priors, classes, notes = request.settings["priors"], len(request.data.class_names), []
    if priors and len(priors) != classes:
        notes.append(
            Text(
                "The priors are for {given} classes, but there are {classes}, so their shares are used.",
                given=len(priors),
                classes=classes,
            )
        )
    model = learnt(request, priors=None if notes else priors or None)
    scene = GaussianScene(settings=request.settings, data=request.data, model=model)
    return Run(scene, scoring(scene, model.row_work()), notes)


def controls(settings: Settings, data: Dataset | None) -> Controls:
    picture = [*classifier.slice_controls(data), "show_logistic"]
    stage = ["threshold"] if settings["covariance"] == "diagonal" else ["threshold", "shrinkage"]
    return Controls(["covariance"], ["degree", "unbiased", "priors"], picture, stage)


def companions(settings: Settings) -> list[Companion]:
    newton = as_usual(settings) | {"solver": "newton"}
    return [Companion(RIVAL, TRUTH, LOGISTIC.recipe, newton)] if settings["show_logistic"] else []


def charts(scene: GaussianScene) -> StageLayout:
    sliders = classifier.threshold_slider(scene)
    if scene.model.covariance != "diagonal" and len(scene.data.feature_names) > 1:
        sliders.append(slider("shrinkage", scene.settings["shrinkage"], even_stops(0, 1, 0.01)))
    return StageLayout([main_chart, *classifier.decision_charts(scene)], sliders)


def equation(scene: GaussianScene, epoch: int) -> str:
    if scene.model.weights_ is None or not scene.binary:
        return Text("p(class | x) ∝ prior × N(x; μ, Σ)")
    return f"p = σ({linear_score(scene, scene.model.weights_)})"


def coefficients(scene: GaussianScene) -> Coefficients:
    model, data, names = scene.model, scene.data, scene.data.feature_names
    means, beside = classifier.class_means(scene, model), Text("logistic regression's")
    table = means.table
    if "coef" in table and len(data.y_train) * len(table) ** 2 < QUICK:
        rival = LogisticRegression().fit(data.X_train, data.y_train)
        table.insert(2, beside, np.append(rival.intercept_, rival.coef_))
    matrices, covariance = (
        [Matrix(Text("Priors"), model.priors_[:, None], data.class_names, [Text("prior")])],
        model.covariance_,
    )
    if covariance.ndim == 2:
        matrices.append(Matrix(Text("Σ, shared"), covariance, names, names))
    else:
        matrices += [
            Matrix(Text("Σ of {name}", name=name), own, names, names)
            for name, own in zip(data.class_names, covariance, strict=True)
        ]
    return replace(means, matrices=matrices, headings={**means.headings, **headings(beside)})


GAUSSIAN = ModelPage[GaussianScene](
    path="gaussian",
    title=Text("Gaussian classifier"),
    tab=Text("Gaussian", "a model's page"),
    about=Text("Describe each class as a bell, then compare."),
    model=GaussianClassifier,
    task="classification",
    thumbnail={"data": "unequal", "n": 90, "covariance": "per_class"},
    fit=fit,
    controls=controls,
    companions=companions,
    charts=charts,
    equation=equation,
    coefficients=coefficients,
    pictures=classifier.pictures,
    maths=maths.show,
    scikit_learn=lambda scene: gaussian_lines(scene.model),
)
