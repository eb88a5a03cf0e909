"""Findings about a run that has arrived: does it predict anything, and if not, what holds it back?"""

from typing import Any

import numpy as np

from ..arrays import Array, average, mean_squares
from ..finding import Finding
from ..objectives.problem import Problem
from ..solvers.exact import affordable, optimum
from ..solvers.history import History
from ..words import rounded
from .fits import imbalanced, luck, no_skill
from .symptoms import outlying


def usefulness(problem: Problem, history: History) -> Finding | None:
    loss, classes = float(history.train_loss[-1]), problem.classes is not None
    chance, features = _chance(problem), _features(problem)
    poor = no_skill(loss, problem.baseline, chance, features, classes, outlying(problem))
    if poor and not problem.design.first and loss > 1.02 * problem.baseline:
        message = (
            "The loss, {loss}, is worse than a constant's, {baseline}: without an intercept, the fit must pass through "
            "the origin."
        )
        return Finding("no_skill", message, {"fit_intercept": True}, {"loss": loss, "baseline": problem.baseline})
    if poor and problem.regulariser:
        if _has_signal(problem, chance):
            return _overpenalised(problem, history, chance)
        return poor
    rare = imbalanced(problem.y, history.scaled[-1] @ problem.Z.T, problem.train.repeats) if classes else None
    return rare or poor


def _features(problem: Problem) -> int:
    return (problem.shape[-1] - problem.design.first) * max(1, problem.size // problem.shape[-1] - 1)


def _flat_scores(problem: Problem) -> Array:
    return np.zeros(problem.y.shape) + problem.task.constant


def _chance(problem: Problem) -> float:
    """The loss that a useless feature removes, on average: half its squared slope over its bend."""
    scores, weights = _flat_scores(problem), problem.train.weights
    bend = average(problem.loss.bend(scores, problem.y), weights).sum() or np.mean(problem.loss.steepest(problem.y))
    return float(average(problem.loss.slope(scores, problem.y) ** 2, weights).sum() / bend / 2 / problem.n)


def _has_signal(problem: Problem, chance: float) -> bool:
    """Would the columns, all together or the best one alone, remove more loss than luck does, and enough to matter?"""
    design, weights, scores = problem.design, problem.train.weights, _flat_scores(problem)
    bends = np.atleast_1d(average(problem.loss.bend(scores, problem.y), weights))[:, None]
    if not bends.all():
        return False
    # By the parabola at the best constant, a direction of variance 1 removes slope² / (2·bend).
    slopes, enough = np.atleast_2d(problem.slopes(scores)), 0.01 * (problem.baseline - outlying(problem))
    Z = problem.Z[:, design.first :]
    variances = mean_squares(Z - average(Z.T, weights), weights)
    alone = (slopes @ Z / problem.n) ** 2 / (2 * bends) / np.where(variances > 0, variances, np.inf)
    if alone.max() > max(enough, chance * (2 * np.log(alone.size) + 6)):
        return True
    if not affordable(problem):
        return False
    together = design.projection(np.atleast_2d(problem.loss.slope(scores, problem.y))) ** 2 / (2 * bends)
    return bool(together.sum() * max(len(bends) - 1, 1) / len(bends) > max(enough, luck(chance, _features(problem))))


def _overpenalised(problem: Problem, history: History, chance: float) -> Finding:
    weights = history.scaled[-1][..., problem.design.first :]
    if weights.any():
        evidence = (
            "The penalty holds the weights so near zero that the loss, {loss}, is about a constant's, {baseline}."
        )
    else:
        evidence = "The penalty holds every weight at zero, so the loss is a constant's, {baseline}."
    advice = "These columns do say something about the target: a weaker penalty lets the model use them."
    fields = {"loss": history.train_loss[-1], "baseline": problem.baseline, "nonzero": int(np.count_nonzero(weights))}
    return Finding("overpenalised", f"{evidence} {advice}", _weaker(problem, chance), fields)


def _weaker(problem: Problem, chance: float) -> dict[str, Any]:
    """The penalty, weakened a few times over for as long as that gains more than noise would."""
    penalty, bend = problem.regulariser, float(np.mean(problem.loss.steepest(problem.y)))
    # Beyond these strengths a penalty leaves nothing, so the search begins at them.
    tops = {"l1": problem.largest_l1, "l2": 10 * bend * float(mean_squares(problem.Z, problem.train.weights).max())}
    own = {"l1": penalty.l1, "l2": penalty.l2}
    now = {name: min(strength, tops[name]) for name, strength in own.items() if strength}
    ladder = [{name: rounded(strength / 3**rung) for name, strength in now.items()} for rung in range(1, 16)]
    if not affordable(problem) or problem.n * problem.size**2 > 1e9:
        return ladder[2]
    chosen, loss, near = ladder[0], problem.baseline, None
    for change in ladder:
        best = optimum(problem.penalised(**change), near)
        gain, earned = loss - best.loss, problem.baseline - loss
        skilled = no_skill(loss, problem.baseline, chance, _features(problem), False, outlying(problem)) is None
        if skilled and gain < max(0.1 * earned, chance * _features(problem)):
            break
        chosen, loss, near = change, best.loss, best.weights
    return chosen


def overdispersed(problem: Problem, history: History) -> Finding | None:
    """Where the likelihood fixes a number's variance, as Poisson's does: do the rows scatter more than that?"""
    loss, rows = problem.loss, problem.train
    freedom = rows.count - problem.size
    if not loss.nat or problem.classes is not None or problem.regulariser or freedom < 2:
        return None
    scores = history.scaled[-1] @ problem.Z.T
    pearson = loss.slope(scores, problem.y) ** 2 / np.maximum(loss.bend(scores, problem.y), 1e-100) / loss.nat
    dispersion = float(average(pearson, rows.weights) * rows.count / freedom)
    if dispersion < max(1.5, 1 + 3 * float(pearson.std()) / np.sqrt(rows.count)):
        return None
    return Finding(
        "overdispersed",
        "The counts vary {dispersion} times as much about the fit as this model assumes. The fitted means stand, but "
        "the true standard errors are about {factor:.1f} times those shown, and the p-values are too small.",
        fields={"dispersion": dispersion, "factor": dispersion**0.5},
    )
