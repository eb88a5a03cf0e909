"""What the pages of all models that minimise a loss share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from linear_playground.core.solvers.exact import affordable
from linear_playground.core.words import Text, together
from linear_playground.ui.figures import curves
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.digits import shows_images
from linear_playground.ui.figures.landscape import landscape
from linear_playground.ui.figures.landscape_3d import landscape_3d
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.figures.tuning import path_chart, validation_chart
from linear_playground.ui.figures.weights import weights_chart
from linear_playground.ui.fitting import trained as fitting
from linear_playground.ui.fitting.jobs import Job
from linear_playground.ui.fitting.runs import Request, Run
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import switch

from . import classifier
from .coefficients import coefficients
from .maths import trained as maths
from .page import PANELS, Builder, Coefficients, Controls, ModelPage, StageLayout
from .sliders import can_curve, descent_sliders, tuning_sliders

DESCENTS = ("descent", "momentum", "adam")


def controls(settings: Settings, picture: Sequence[str], stage: Sequence[str] = ()) -> Controls:
    """Only those that do something for the chosen solver."""
    solver, fit, picture = settings["solver"], ["degree", "l1", "l2"], [*picture, "show_exact"]
    if solver == "hand":
        return Controls(["solver"], [*fit, "scale", "fit_intercept"], picture, ["hand_slope", "hand_intercept"])
    if solver in DESCENTS:
        more = [*fit, "scale", "init", "decay", "shuffle", "fit_intercept", "seed"]
        return Controls(["solver"], more, picture, ["eta", "epochs", "batch_size", "panel", "draw", *stage])
    more = ["folds", "scale", "fit_intercept"]
    if solver == "newton":
        more += ["init", "seed"] if settings["init"] == "uniform" else ["init"]
    return Controls(["solver"], more, picture, [*fit, "panel", "tune", "draw", *stage])


def _panels(scene: TrainedScene, own: dict[str, str]) -> dict[str, str]:
    """The choices of side charts. An exact fit has no run to speak of, so its charts are for choosing a model."""
    if scene.iterative:
        return {"loss": PANELS["loss"], **own}
    names = ["tune", "steps", "weights"] if scene.settings["solver"] == "newton" else ["tune", "weights"]
    if "decisions" in own:
        names.append("decisions")
    return {name: PANELS[name] for name in names}


def layout(scene: TrainedScene, main: Builder, own: dict[str, str], sliders: Sequence[Json] = ()) -> StageLayout:
    """`own` names the page's other choices of side charts."""
    panels, knob, wanted = _panels(scene, own), scene.studies.knob, scene.settings["panel"]
    panel = "tune" if knob else wanted if wanted in panels else next(name for name in panels if name != "tune")
    sides: dict[str, list[Builder]] = {
        "loss": [curves.loss_curves, landscape],
        "steps": [curves.loss_curves, landscape],
        "score": [curves.score_curves, landscape],
        "weights": [weights_chart, landscape],
        "tune": [path_chart, validation_chart],
        "decisions": classifier.decision_charts(scene),
    }
    switches = [switch("panel", panel, panels.items(), 1)]
    if knob:
        knobs = [
            (name, label) for name, label in SETTINGS["tune"].options.items() if name != "degree" or can_curve(scene)
        ]
        switches.append(switch("tune", knob, knobs, 2))
    stepped = scene.iterative or scene.settings["solver"] == "newton"
    return StageLayout(
        [main, *sides[panel]],
        [*(descent_sliders(scene) if scene.iterative else tuning_sliders(scene)), *sliders],
        switches,
        optional=_draw_again(scene, panel),
        status=Text("Diverged") if scene.history.diverged else "",
        timeline={"unit": scene.step_name, "total": scene.planned} if stepped else None,
    )


def _draw_again(scene: TrainedScene, panel: str) -> list[Json]:
    """Above the first chart that can show the other fits."""
    columns, draw = len(scene.columns), scene.settings["draw"]
    if not scene.data.class_names:
        on_main = columns == 1
    else:
        on_main = (columns <= 2 or scene.settings["view"] == "slice") if scene.binary else columns > 1
        on_main = on_main and not shows_images(scene)
    if not (on_main or draw or panel == "weights"):
        return []
    options = [(draw + 1, Text("Draw again"))]
    if draw:
        options.append((0, Text("Hide")))
    return [switch("draw", draw, options, 1 if panel == "weights" and not on_main else 0)]


def pictures(scene: TrainedScene) -> list[Callable[[Any], Chart | None]]:
    return [weights_chart, landscape_3d] if scene.problem.size > 1 else [weights_chart]


def remark(scene: TrainedScene) -> str:
    if not scene.by_hand:
        return ""
    loss, objective = scene.history.train_loss[0], scene.history.objective[0]
    if scene.is_weighted or not scene.problem.loss.quadratic:
        sentences = [Text("Your line's loss is {loss}.", loss=loss)]
    else:
        sentences = [Text("Your line's loss, the mean area of its squares, is {loss}.", loss=loss)]
    if objective != loss:
        sentences.append(Text("With the penalty it is {loss}.", loss=objective))
    if scene.best:
        return together(*sentences, Text("The lowest possible is {loss}.", loss=scene.best.objective))
    return together(*sentences, Text("Can you make it lower?"))


def exact_summary(scene: TrainedScene) -> list[str]:
    if not scene.iterative or scene.problem.regulariser or not affordable(scene.problem):
        return []
    return [
        "# Standard errors and p-values belong to the exact fit.",
        f"show(model.unfitted(solver={scene.model.exact_solver!r}).fit(X, y, sample_weight=data.weights_train))",
    ]


def in_scikit_learn(scene: TrainedScene, fitting: Sequence[str]) -> list[str]:
    """Around lines that make `fit` from `Z`, `y` and `weights`: the scaling that it needs to find the same optimum."""
    if scene.problem.regulariser:
        scaling = [
            "# The penalty is on the scaled weights, so the columns are scaled as they were here.",
            "scale = preprocessing.FunctionTransformer(lambda X: (X - model.design_.centre) / model.design_.unit)",
        ]
    else:
        scaling = [
            "# Scaling does not move the optimum, but without it scikit-learn may lose a column to rounding.",
            f"scale = preprocessing.StandardScaler(with_mean={scene.model.fit_intercept})",
        ]
    return [
        "import numpy as np",
        "from sklearn import linear_model, pipeline, preprocessing",
        "",
        *scaling,
        "Z = scale.fit_transform(X)",
        "weights = np.ones(len(y))" if scene.data.weights_train is None else "weights = data.weights_train",
        *fitting,
        "return pipeline.make_pipeline(scale, fit)",
    ]


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainedPage(ModelPage[TrainedScene]):
    """These parts follow from the model's loss, so its page need not name them."""

    fit: Callable[[Request], Run] = fitting.fit
    study: Callable[[Request, TrainedScene], tuple[Scene, list[Job]]] = fitting.study
    remark: Callable[[TrainedScene], str] = remark
    coefficients: Callable[[TrainedScene], Coefficients] = coefficients
    maths: Callable[[Any], None] = maths.show
    after_fit: Callable[[TrainedScene], list[str]] = exact_summary
