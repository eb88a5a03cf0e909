"""Pinned models side by side: their criteria, their cross-validated loss, and a test where one holds another."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.evaluation.comparison import Comparison, compare, incomparable
from linear_playground.core.evaluation.statistics import statistics
from linear_playground.core.models.base import Model
from linear_playground.core.selection.validation import cross_validate, overall
from linear_playground.core.words import Text, together
from linear_playground.ui.figures.scenes.base import Scene

from .tuning import is_cheap

_validated: WeakKeyDictionary[object, float] = WeakKeyDictionary()  # by what decides the best fit


@dataclass(frozen=True)
class Standing:
    """A number is NaN where it is not valid, or cannot be set beside the current model's."""

    terms: int
    adjusted_r2: float = np.nan
    aic: float = np.nan
    validated: float = np.nan
    test: Comparison | None = None
    remark: str = ""  # why there is no test


def obstacle(scene: Scene, current: Scene) -> str:
    """Why the two models' losses do not compare."""
    own, other = scene.data, current.data
    if own.target.name != other.target.name or own.class_names != other.class_names:
        return Text("It predicts another target, {target}.", target=own.target.name)
    if own.identity != other.identity:
        return Text("It is fitted on other rows, or weighs them otherwise.")
    run, main = scene.as_run(), current.as_run()
    return incomparable(run.problem, main.problem) if run and main else ""


def is_other_model(scene: Scene, current: Scene) -> bool:
    """Or only another way to the same optimum?"""
    run, main = scene.as_run(), current.as_run()
    return run.problem is not main.problem if run and main else scene.model is not current.model


def standing(scene: Scene, current: Scene) -> Standing:
    """Of the exact fit, where a run is only on its way there."""
    terms, run, main = len(scene.data.feature_names), scene.as_run(), current.as_run()
    if reason := obstacle(scene, current):
        return Standing(terms, remark=together(Text("Not comparable."), reason))
    if run is None or main is None:
        return Standing(terms, validated=_cross_validated(scene, scene.model, scene.model))
    found, exact = (
        statistics(run.problem, run.inferred),
        run.model.unfitted(solver=run.model.exact_solver, init="zeros"),
    )
    validated = _cross_validated(scene, exact, run.problem) if is_cheap(run, 30) else np.nan
    test = None if scene is current else compare(run.problem, run.inferred, main.problem, main.inferred)
    remark = "" if test is None else test.reason
    return Standing(terms, found["adj_r2"], found["aic"], validated, None if remark else test, remark)


def _cross_validated(scene: Scene, model: Model, key: object) -> float:
    data, folds = scene.data, min(10, len(scene.data.y_train))
    if scene.settings["angle"] is not None or data.X_train.size * len(data.feature_names) > 1e9:
        return np.nan
    if key not in _validated:
        try:
            steps = cross_validate(model, data.X_train, data.y_train, folds, sample_weight=data.weights_train)
            _validated[key] = overall(model, [fold for fold in steps if fold is not None]).loss
        except DataError:
            _validated[key] = np.nan
    return _validated[key]
