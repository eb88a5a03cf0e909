"""The sliders of a model that minimises a loss."""

from collections.abc import Sequence

import numpy as np

from linear_playground.core.selection.grids import grid_of
from linear_playground.core.solvers.exact import optimum
from linear_playground.core.solvers.plan import eta_limit
from linear_playground.core.words import Text, figure, rounded, together
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.fitting.tuning import top_degree
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import even_stops, log_stops, shortcut, slider


def descent_sliders(scene: TrainedScene) -> list[Json]:
    plan, n, epochs = scene.model.plan_, scene.problem.n, scene.settings["epochs"]
    passes = Text("Passes through the training rows.")
    if plan.epochs < epochs:
        passes = together(passes, Text("This model can remember {epochs}.", epochs=plan.epochs))
    rows = Text("Rows that each step looks at, of {n}.", n=n)
    everything = shortcut(Text("All", "rows in a batch"), None, plan.batch_size == n)
    return [
        _eta_slider(scene),
        slider("epochs", epochs, log_stops(1, 2_000, whole=True), hint=passes),
        slider("batch_size", plan.batch_size, log_stops(1, n, whole=True), hint=rows, shortcut=everything),
    ]


def _eta_slider(scene: TrainedScene) -> Json:
    plan, problem = scene.model.plan_, scene.problem
    limit, hints = eta_limit(problem, plan.solver), [Text("Step size.")]
    if limit is not None:
        sharp = (
            problem.loss.quadratic and not problem.regulariser.l1 and plan.batch_size == problem.n and not plan.decay
        )
        past = figure(limit, 2)
        hints.append(
            Text("Past {eta} it diverges.", eta=past) if sharp else Text("Past {eta} it may not settle.", eta=past)
        )
    if 1 < plan.batch_size < problem.n:
        hints.append(Text("Code that sums a batch: {eta}.", eta=figure(plan.eta / plan.batch_size, 2)))
    auto = scene.settings["eta"] is None
    button = shortcut(Text("Auto"), plan.eta if auto else None, auto)
    return slider("eta", plan.eta, log_stops(1e-5, 100), limit=limit, hint=together(*hints), shortcut=button)


def can_curve(scene: TrainedScene) -> bool:
    return max(top_degree(scene.data), scene.settings["degree"]) > 1


def tuning_sliders(scene: TrainedScene) -> list[Json]:
    """For an exact fit. The one that is being tuned has a button for its best value."""
    validated, settings = scene.studies.validated, scene.settings

    def knob(name: str, stops: Sequence[float], hint: str) -> Json:
        button = None
        if validated is not None and validated.tuning.name == name:
            best = validated.tuning.best if name == "degree" else rounded(validated.tuning.best, 3)
            button = shortcut(Text("Best"), best, best == settings[name])
        return slider(name, settings[name], stops, hint=hint, shortcut=button)

    def strengths(name: str) -> list[float]:
        weakest, strongest = np.sort(grid_of(scene.problem, name)[[0, -1]])
        return [0, *log_stops(rounded(weakest, 1), rounded(1.2 * strongest))]

    sliders = [
        knob("l1", strengths("l1"), Text("The lasso: sets weights to exactly zero.")),
        knob("l2", strengths("l2"), Text("Ridge: shrinks all the weights.")),
    ]
    if not can_curve(scene):
        return sliders
    degrees = range(1, max(top_degree(scene.data), settings["degree"]) + 1)
    return [knob("degree", degrees, Text("How much the fit may curve.")), *sliders]


def delta_slider(scene: TrainedScene, delta: float) -> Json:
    """From a hundredth of the target's spread to where every miss counts by its square."""
    spread, auto = float(scene.data.y_train.std()) or 1.0, scene.settings["delta"] is None
    stops, shown = log_stops(rounded(spread / 100, 1), rounded(10 * spread, 1)), rounded(delta, 3)
    button = shortcut(Text("Auto"), shown if auto else None, auto)
    return slider(
        "delta", shown if auto else delta, stops, hint=Text("Misses beyond this pull no harder."), shortcut=button
    )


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
