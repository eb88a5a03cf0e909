"""What the pages of all models that minimise a loss share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from linear_playground.core.evaluation.inference import coefficient_table
from linear_playground.core.solvers.exact import affordable
from linear_playground.core.solvers.plan import exact_solver
from linear_playground.core.words import figure
from linear_playground.ui.figures import curves
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.landscape import landscape
from linear_playground.ui.figures.landscape_3d import landscape_3d
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.figures.trained import TrainedScene
from linear_playground.ui.figures.weights import weights_chart
from linear_playground.ui.fitting import trained as fitting
from linear_playground.ui.fitting.jobs import Job
from linear_playground.ui.fitting.runs import Request, Run
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import switch

from . import classifier
from .maths import trained as maths
from .page import Builder, Coefficients, Controls, ModelPage, StageLayout, Verdict
from .sliders import descent_sliders

DESCENTS = ("descent", "momentum", "adam")


def controls(settings: Settings, picture: Sequence[str], stage: Sequence[str] = ()) -> Controls:
    """Only those that do something for the chosen solver."""
    solver, more = settings["solver"], ["degree", "l2", "scale"]
    if solver in DESCENTS:
        more += ["init", "decay", "shuffle", "fit_intercept", "seed"]
        return Controls(["solver"], more, [*picture, "show_exact"], ["eta", "epochs", "batch_size", "panel", *stage])
    if solver == "hand":
        return Controls(
            ["solver"], [*more, "fit_intercept"], [*picture, "show_exact"], ["hand_slope", "hand_intercept"]
        )
    if solver == "newton":
        more += ["init", "seed"] if settings["init"] == "uniform" else ["init"]
    return Controls(["solver"], [*more, "fit_intercept"], picture, ["panel", *stage])


def layout(scene: TrainedScene, main: Builder, panels: dict[str, str], sliders: Sequence[Json] = ()) -> StageLayout:
    """`panels` names each choice of side charts."""
    panel = scene.settings["panel"] if scene.settings["panel"] in panels else "loss"
    top: dict[str, Builder] = {"loss": curves.loss_curves, "score": curves.score_curves, "weights": weights_chart}
    side = classifier.decision_charts(scene) if panel == "decisions" else [top[panel], landscape]
    return StageLayout(
        [main, *side],
        [*descent_sliders(scene), *sliders],
        [switch("panel", panel, panels.items(), 1)],
        status="Diverged" if scene.history.diverged else "",
        timeline={"unit": scene.step_name, "total": scene.planned},
    )


def pictures(scene: TrainedScene) -> list[Callable[[Any], Chart | None]]:
    return [weights_chart, landscape_3d] if scene.problem.size > 1 else [weights_chart]


def verdict(scene: TrainedScene) -> Verdict:
    if not scene.by_hand:
        healthy = scene.model.diagnosis_.verdict or "Healthy at this threshold."
        return Verdict(healthy, findings=classifier.at_threshold(scene))
    loss, objective = scene.history.train_loss[0], scene.history.objective[0]
    sentences = [f"Your line's loss, the mean area of its squares, is {figure(loss)}."]
    if objective != loss:
        sentences.append(f"With the penalty it is {figure(objective)}.")
    sentences.append(
        f"The lowest possible is {figure(scene.best.objective)}." if scene.best else "Can you make it lower?"
    )
    return Verdict(" ".join(sentences), "info")


def coefficients(scene: TrainedScene) -> Coefficients:
    """With descent, the exact fit stands beside the run, since standard errors belong to it alone."""
    model, problem, best = scene.model, scene.problem, scene.problem.optimum
    table: pd.DataFrame
    if scene.iterative:
        own = coefficient_table(problem, model.weights_, exact=False, errors=False)
        table = own[["coef"]].rename(columns={"coef": "this run"})
        if best is not None and best.finite:
            exact = coefficient_table(problem, best.weights, exact=True).rename(columns={"coef": "exact fit"})
            table = table.assign(**{str(name): values.to_numpy() for name, values in exact.items()})
    else:
        table = model.summary()
    table = table.dropna(axis=1, how="all").reset_index()
    if "class" in table:
        table["class"] = [scene.data.class_names[k] for k in table["class"]]

    remarks = []
    if "std_err" not in table:
        remarks.append(
            "Standard errors and p-values are valid only for an exact, unpenalised fit that has a finite optimum and "
            "rows to spare."
        )
    elif table["std_err"].isna().any():
        remarks.append(
            "A dash marks a term that is redundant, or that separates the classes: the data does not pin it down."
        )
    textbook = {"solver": exact_solver(problem), "l2": 0.0}
    return Coefficients(
        table, remarks, exactly={n: value for n, value in textbook.items() if value != scene.settings[n]}
    )


def exact_summary(scene: TrainedScene) -> list[str]:
    if not scene.iterative or scene.model.l2 or not affordable(scene.problem):
        return []
    exact = f"{type(scene.model).__name__}(fit_intercept={scene.model.fit_intercept})"
    return ["# Standard errors and p-values belong to the exact fit.", f"exact = {exact}.fit(X, y)", "show(exact)"]


def scaled_pipeline(scene: TrainedScene, estimator: str) -> list[str]:
    """scikit-learn's `estimator`, behind the scaling that it needs to find the same fit."""
    if scene.model.l2:
        scaling = [
            "# The penalty is on the scaled weights, so the columns are scaled as they were here.",
            "scale = preprocessing.FunctionTransformer(lambda X: (X - model.design_.centre) / model.design_.unit)",
        ]
    else:
        scaling = [
            "# Scaling does not move the optimum, but without it scikit-learn may lose a column to rounding.",
            f"scale = preprocessing.StandardScaler(with_mean={scene.model.fit_intercept})",
        ]
    imports = "from sklearn import linear_model, pipeline, preprocessing"
    return [imports, "", *scaling, f"return pipeline.make_pipeline(scale, linear_model.{estimator}).fit(X, y)"]


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainedPage(ModelPage[TrainedScene]):
    """These parts follow from the model's loss, so its page need not name them."""

    fit: Callable[[Request], Run] = fitting.fit
    study: Callable[[Request, TrainedScene], tuple[Scene, list[Job]]] = fitting.study
    verdict: Callable[[TrainedScene], Verdict] = verdict
    coefficients: Callable[[TrainedScene], Coefficients] = coefficients
    maths: Callable[[Any], None] = maths.show
    after_fit: Callable[[TrainedScene], list[str]] = exact_summary
