"""Whether a fitted scene meets a step's goal."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linear_playground.core.evaluation.metrics import class_report
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.settings.goals import MEASURES, Bounds, Goal
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.table import SETTINGS


@dataclass(frozen=True)
class Judgement:
    met: bool
    readings: dict[str, float]  # of the goal's measures; NaN for one that this fit does not have
    strayed: list[str]  # settings that the lesson fixes and the scene has otherwise. With any, the goal is not met


def judge(lesson: Lesson, number: int, scene: Scene) -> Judgement:
    """For a step that has a goal, counted from 1, and a run that has finished."""
    goal = lesson.goals[number]
    readings = {name: reading(name, scene) for name in goal.measures}
    strayed = lesson.strayed(number, scene.settings)
    within = all(bounds.hold(readings[name]) for name, bounds in goal.measures.items())
    return Judgement(not strayed and within and _is_set(goal, scene) and _has_findings(goal, scene), readings, strayed)


def reading(name: str, scene: Scene) -> float:
    """One of MEASURES, as the stage shows it at the end of the run."""
    test = MEASURES[name].test
    if test and not scene.has_test:
        return np.nan
    if name == "weights":
        weights = getattr(scene.model, "coef_", None)
        return np.nan if weights is None else int(np.count_nonzero(weights))
    if name in ("recall", "precision"):  # of the positive class, or of the class that does worst
        by_class = class_report(scene.outcomes(scene.has_test)[2])[name]
        return float(by_class[1] if scene.binary else by_class.min())
    loss, score = scene.measures(test)
    return loss if name.endswith("loss") else score


def _is_set(goal: Goal, scene: Scene) -> bool:
    def holds(name: str, wanted: Any) -> bool:
        value = scene.settings[name]
        if isinstance(wanted, Bounds):
            return wanted.hold(value)
        if SETTINGS[name].many and SETTINGS[name].kind is str:  # columns may be picked in any order
            return set(value or ()) == set(wanted or ())
        return bool(value == wanted)

    return all(holds(name, wanted) for name, wanted in goal.settings.items())


def _has_findings(goal: Goal, scene: Scene) -> bool:
    if not goal.findings:  # they can take longer than the fit
        return True
    kinds = {finding.kind for finding in scene.model.diagnose(scene.threshold).findings}
    return all((kind in kinds) == wanted for kind, wanted in goal.findings.items())
