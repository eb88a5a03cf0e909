"""An exact fit's path of weights, and its cross-validated loss against the degree or a penalty."""

from math import comb
from typing import Any

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.selection.folds import Folds
from linear_playground.core.selection.grids import PENALTIES, grid_of
from linear_playground.core.selection.paths import Path, tracing
from linear_playground.core.selection.steps import Steps, finish, part
from linear_playground.core.selection.tuning import Tuning, tuning
from linear_playground.core.selection.validation import cross_validate
from linear_playground.ui.figures.scenes.studies import Validated
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.settings.table import SETTINGS

from .datasets import PREPARING
from .runs import Request, setting_names
from .studies import Study, study

UNASKED = 2e6  # rows × weights² up to which a stepped fit is cross-validated without being asked
ONE_PASS = 300  # how many times more least squares can take, since one pass over the rows serves every fit
HOPELESS = 10  # times the loss of knowing nothing. Higher degrees are then far off the chart, and the slowest to fit
MOST_TERMS, MOST_CELLS = 300, 4_000_000  # of a degree that is tried


def is_cheap(scene: TrainedScene, times: float = 1) -> bool:
    """To cross-validate at many values; or, `times` as large, at one."""
    problem = scene.problem
    return problem.n * problem.size**2 <= times * UNASKED * (ONE_PASS if problem.loss.quadratic else 1)


def knob_of(scene: TrainedScene) -> str:
    """The setting to tune; none where the side charts show something else."""
    settings = scene.settings
    if scene.iterative or not (settings["panel"] == "tune" or (settings["panel"] == "loss" and is_cheap(scene))):
        return ""
    return _usual_knob(scene)


def _usual_knob(scene: TrainedScene) -> str:
    settings = scene.settings
    curves = top_degree(scene.data) > 1
    if settings["tune"] and (curves or settings["tune"] != "degree"):
        return str(settings["tune"])
    in_force = [name for name in PENALTIES if settings[name]]
    if in_force:
        return in_force[0]
    return "degree" if curves and (settings["degree"] > 1 or len(scene.data.features) <= 2) else "l1"


def top_degree(data: Dataset) -> int:
    """The highest degree that is worth a try: its terms are not many more than the rows."""
    most = min(MOST_TERMS, max(len(data.y_train), 13), MOST_CELLS // len(data.y_train))
    degrees = range(1, int(SETTINGS["degree"].high) + 1) if len(data.encoder.numeric) else ()
    return max((degree for degree in degrees if _terms_at(data, degree) <= most), default=1)


def _terms_at(data: Dataset, degree: int) -> int:
    """Of a polynomial in the numeric columns, with its constant."""
    return comb(len(data.encoder.numeric) + degree, degree)


def _asked(request: Request, *without: str) -> tuple[Any, ...]:
    """All that decides the exact fit, but for some settings."""
    names = [name for name in (*setting_names(request.model), *PREPARING) if name not in without]
    return request.model, *(request.settings[name] for name in names)


def path_study(request: Request, scene: TrainedScene, knob: str) -> Study[Path]:
    settings = request.settings
    name = knob if knob in PENALTIES else "l2" if settings["l2"] and not settings["l1"] else "l1"
    return study(request, "path", (name, _asked(request, name)), lambda: tracing(scene.model, scene.problem, name))


def validation_study(request: Request, scene: TrainedScene, knob: str) -> Study[Validated]:
    folds = scene.folds
    if knob in PENALTIES:
        return study(
            request,
            "tuning",
            (knob, folds, _asked(request, knob)),
            lambda: _by_penalty(scene.model, scene.problem, knob, folds),
        )
    # Losses compare only at one delta, and the automatic one would differ from degree to degree.
    delta = getattr(scene.model, "delta_", None)
    model = scene.model if delta is None else scene.model.unfitted(delta=delta)
    top = max(top_degree(scene.data), scene.settings["degree"])
    asked = knob, folds, top, delta, _asked(request, knob)
    return study(
        request, "tuning", asked, lambda: _by_degree(model, scene.data, top, folds), _terms_at(scene.data, top)
    )


def validated_now(scene: TrainedScene) -> Validated | None:
    """The exact fit's, at once, for a finding to show. None where that would take more than a moment."""
    if not is_cheap(scene, 0.1):
        return None
    exact, knob = scene.model.unfitted(solver=scene.model.exact_solver, init="zeros"), _usual_knob(scene)
    top = max(top_degree(scene.data), scene.settings["degree"])
    try:
        by_degree = knob == "degree" and scene.settings["degree"] > 1
        name = knob if knob in PENALTIES and scene.settings[knob] else "l2"
        return finish(
            _by_degree(exact, scene.data, top, scene.folds)
            if by_degree
            else _by_penalty(exact, scene.problem, name, scene.folds)
        )
    except DataError:
        return None


def _by_penalty(model: TrainedModel, problem: Problem, name: str, folds: Folds) -> Steps[Validated]:
    values = grid_of(problem, name)[:: 1 if model.is_least_squares else 3]
    traced = yield from part(tracing(model, problem, name, values), 0, 1_000)  # a small share
    tuned = yield from tuning(model, problem, name, values, folds)
    return Validated(tuned, traced.losses)


def _by_degree(model: TrainedModel, data: Dataset, top: int, folds: Folds) -> Steps[Validated]:
    y, weights, degrees = data.y_train, data.weights_train, np.arange(1, top + 1)
    losses: list[list[float]] = []
    training, is_hopeless = [], False
    for degree in degrees.tolist():
        X, fit = data.at_degree(degree)[0], model.unfitted()
        for _ in fit.fitting(X, y, None, weights):
            yield (degree - 1) / top
        training.append(fit.history_.train_loss[-1])
        baseline = fit.problem_.baseline
        del fit  # it holds copies of X, and the folds make their own
        if is_hopeless:
            losses.append([np.nan] * len(losses[0]))
            continue
        done = []
        for fold in cross_validate(model, X, y, folds, sample_weight=weights):
            if fold is not None:
                done.append(fold)
            yield (degree - 1) / top
        losses.append([fold.loss for fold in done])
        is_hopeless = not model.is_least_squares and float(np.mean(losses[-1])) > HOPELESS * baseline
    tuned = Tuning.of("degree", degrees, np.transpose(losses), np.array([fold.weight for fold in done]))
    return Validated(tuned, np.array(training))
