"""What each model page puts on the stage. The frame does the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.solvers.exact import optimum
from linear_playground.core.solvers.plan import eta_limit
from linear_playground.core.words import figure, rounded
from linear_playground.ui.figures import classes, curves, decisions, landscape, lda, regression
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.fitting.runs import by_hand
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import even_stops, log_stops, shortcut, slider, switch

Builder = Callable[[Scene], Chart]


@dataclass(frozen=True)
class Cast:
    """The main chart first, then those beside it."""

    charts: Sequence[Builder]
    sliders: Sequence[Json] = ()
    switches: Sequence[Json] = ()


def _descent_sliders(scene: Scene) -> list[Json]:
    plan, problem, settings = scene.model.plan_, scene.model.problem_, scene.settings
    if not plan.iterative:
        return []
    limit = eta_limit(problem, plan.solver)
    exact = not scene.data.class_names and plan.batch_size == problem.n and not plan.decay
    warning = (
        ""
        if limit is None
        else f" Past {figure(limit, 2)} it diverges."
        if exact
        else f" Past {figure(limit, 2)} it may not settle."
    )
    summed = f" Code that sums a batch: {figure(plan.eta / plan.batch_size, 2)}." * (1 < plan.batch_size < problem.n)
    auto, whole = settings["eta"] is None, plan.batch_size == problem.n
    cut = f" This model can remember {plan.epochs:,}." * (plan.epochs < settings["epochs"])
    return [
        slider(
            "eta",
            plan.eta,
            log_stops(1e-5, 100),
            limit=limit,
            hint=f"Step size.{warning}{summed}",
            shortcut=shortcut("Auto", plan.eta if auto else None, auto),
        ),
        slider(
            "epochs",
            settings["epochs"],
            log_stops(1, 2_000, whole=True),
            hint=f"Passes through the training rows.{cut}",
        ),
        slider(
            "batch_size",
            plan.batch_size,
            log_stops(1, problem.n, whole=True),
            hint=f"Rows that each step looks at, of {problem.n:,}.",
            shortcut=shortcut("All", None, whole),
        ),
    ]


def _hand_sliders(scene: Scene) -> list[Json]:
    best = scene.model.design_.to_user(optimum(scene.model.problem_).weights)
    spread = float(scene.data.y_train.std()) or 1.0
    reaches = max(spread, abs(best[0])), max(spread / (float(scene.data.X_train.std()) or 1.0), abs(best[1]))
    steps = [10 ** np.floor(np.log10(reach / 15)) for reach in reaches]
    return [
        slider(name, scene.settings[name], even_stops(-2 * reaches[j], 2 * reaches[j], steps[j]))
        for name, j in (("hand_slope", 1), ("hand_intercept", 0))
    ]


def class_prior(data: Dataset) -> float:
    return rounded(float(data.y_train.mean()), 3)


def _threshold_slider(scene: Scene) -> list[Json]:
    if not scene.binary:
        return []
    prior = class_prior(scene.data)
    on = scene.threshold == prior
    hint = f"Say “{scene.data.class_names[1]}” above this probability."
    return [
        slider(
            "threshold",
            scene.threshold,
            even_stops(0.01, 0.99, 0.01),
            hint=hint,
            shortcut=shortcut("Class prior", 0.5 if on else prior, on),
        )
    ]


def _decisions(scene: Scene) -> list[Builder]:
    return [decisions.confusion_chart, decisions.live_roc] if scene.binary else [decisions.confusion_chart]


def _trained(scene: Scene, main: Builder, panels: dict[str, str], sliders: list[Json]) -> Cast:
    panel = scene.settings["panel"] if scene.settings["panel"] in panels else "loss"
    top = {"loss": curves.loss_curves, "score": curves.score_curves, "weights": curves.weights_chart}
    side = _decisions(scene) if panel == "decisions" else [top[panel], landscape.landscape]
    return Cast([main, *side], _descent_sliders(scene) + sliders, [switch("panel", panel, panels.items(), 1)])


def linear(scene: Scene) -> Cast:
    if by_hand(scene.settings, scene.model.problem_):
        return Cast([regression.main_chart, landscape.landscape], _hand_sliders(scene))
    return _trained(scene, regression.main_chart, {"loss": "Loss", "score": "R²", "weights": "Weights"}, [])


def logistic(scene: Scene) -> Cast:
    panels = {"loss": "Loss", "score": "Accuracy", "decisions": "Decisions"}
    return _trained(scene, classes.main_chart, panels, _threshold_slider(scene))


def gaussian(scene: Scene) -> Cast:
    useful = scene.settings["covariance"] != "diagonal" and len(scene.data.feature_names) > 1
    shrinkage = [slider("shrinkage", scene.settings["shrinkage"], even_stops(0, 1, 0.01))] * useful
    return Cast([classes.main_chart, *_decisions(scene)], _threshold_slider(scene) + shrinkage)


def fisher(scene: Scene) -> Cast:
    if not lda.has_plane(scene):
        return Cast([classes.main_chart, *_decisions(scene)], _threshold_slider(scene))
    shape, chosen = lda.geometry(scene), scene.settings["angle"]
    sliders = [
        slider(
            "angle",
            round(lda.angle_of(scene, shape), 1),
            range(181),
            shortcut=shortcut("Fisher's", None, chosen is None),
        )
    ]
    panel = "decisions" if scene.settings["panel"] == "decisions" else "loss"
    switches = [switch("panel", panel, {"loss": "Projection", "decisions": "Decisions"}.items(), 1)]
    if panel == "decisions":
        return Cast([lda.projection, *_decisions(scene)], sliders + _threshold_slider(scene), switches)
    switches.append(
        switch("angle", chosen, [(round(shape.angles[name], 1), name) for name in ("Means", "Principal")], 2)
    )
    return Cast([lda.projection, lda.histograms, lda.criterion_curve], sliders + _threshold_slider(scene), switches)


@dataclass(frozen=True)
class View:
    title: str
    cast: Callable[[Scene], Cast]
    adjust: Callable[[Scene], Scene] = lambda scene: scene  # what the stage's own controls do to the model


VIEWS = {
    "linear": View("Linear regression", linear),
    "logistic": View("Logistic regression", logistic),
    "gaussian": View("Gaussian classifier", gaussian),
    "lda": View("Fisher's LDA", fisher, lda.turned),
}
