"""The sliders of a model that minimises a loss."""

import numpy as np

from linear_playground.core.solvers.exact import optimum
from linear_playground.core.solvers.plan import eta_limit
from linear_playground.core.words import figure
from linear_playground.ui.figures.trained import TrainedScene
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import even_stops, log_stops, shortcut, slider


def descent_sliders(scene: TrainedScene) -> list[Json]:
    if not scene.iterative:
        return []
    plan, n, epochs = scene.model.plan_, scene.problem.n, scene.settings["epochs"]
    passes = "Passes through the training rows."
    if plan.epochs < epochs:
        passes += f" This model can remember {plan.epochs:,}."
    rows, everything = f"Rows that each step looks at, of {n:,}.", shortcut("All", None, plan.batch_size == n)
    return [
        _eta_slider(scene),
        slider("epochs", epochs, log_stops(1, 2_000, whole=True), hint=passes),
        slider("batch_size", plan.batch_size, log_stops(1, n, whole=True), hint=rows, shortcut=everything),
    ]


def _eta_slider(scene: TrainedScene) -> Json:
    plan, problem = scene.model.plan_, scene.problem
    limit, hints = eta_limit(problem, plan.solver), ["Step size."]
    if limit is not None:
        sharp = not scene.data.class_names and plan.batch_size == problem.n and not plan.decay
        past = figure(limit, 2)
        hints.append(f"Past {past} it diverges." if sharp else f"Past {past} it may not settle.")
    if 1 < plan.batch_size < problem.n:
        hints.append(f"Code that sums a batch: {figure(plan.eta / plan.batch_size, 2)}.")
    auto = scene.settings["eta"] is None
    button = shortcut("Auto", plan.eta if auto else None, auto)
    return slider("eta", plan.eta, log_stops(1e-5, 100), limit=limit, hint=" ".join(hints), shortcut=button)


def hand_sliders(scene: TrainedScene) -> list[Json]:
    """Each reaches twice as far as the best line, or the data's spread, needs."""
    intercept, slope = scene.problem.design.to_user(optimum(scene.problem).weights)
    spread = float(scene.data.y_train.std()) or 1.0
    reaches = {
        "hand_slope": max(spread / (float(scene.data.X_train.std()) or 1.0), abs(slope)),
        "hand_intercept": max(spread, abs(intercept)),
    }
    return [
        slider(name, scene.settings[name], even_stops(-2 * reach, 2 * reach, 10 ** np.floor(np.log10(reach / 15))))
        for name, reach in reaches.items()
    ]
