"""Does a model predict anything, beyond what luck would give?"""

from dataclasses import replace

import numpy as np

from ..arrays import Array, average
from ..finding import Evidence, Finding, fix_as_cures
from ..objectives.problem import Problem
from ..words import Text
from .symptoms import outlying


def free_weights(problem: Problem) -> int:
    """The weights that are free to fit the target, without the intercepts."""
    return (problem.shape[-1] - problem.design.first) * max(1, problem.size // problem.shape[-1] - 1)


def chance(problem: Problem) -> float:
    """The loss that a useless feature removes, on average: half its squared slope over its bend."""
    scores, weights = np.zeros(problem.y.shape) + problem.task.constant, problem.train.weights
    bend = average(problem.loss.bend(scores, problem.y), weights).sum() or np.mean(problem.loss.steepest(problem.y))
    return float(average(problem.loss.slope(scores, problem.y) ** 2, weights).sum() / bend / 2 / problem.n)


def luck(chance: float, parameters: float) -> float:
    """The most loss that useless features are likely to remove. `chance` is what one removes, on average."""
    return float(chance * (parameters + 2.5 * np.sqrt(2 * parameters)))


def no_skill(
    loss: float, baseline: float, chance: float, parameters: float, classes: bool, outlying: float = 0.0
) -> Finding | None:
    """`outlying` is the part of both losses that no fit could remove."""
    gain, room, lucky = baseline - loss, baseline - outlying, luck(chance, parameters)
    if not baseline or gain > max(0.01 * room, min(lucky, 0.1 * room + chance * parameters)) or gain > room / 2:
        return None
    slight, loss = bool(gain > lucky), float(loss)
    guess = Text("the classes' shares") if classes else Text("the same number")
    if slight:
        message = Text(
            "The loss, {loss}, is less than 1% better than always predicting {guess} ({baseline}).",
            loss=loss,
            guess=guess,
            baseline=baseline,
        )
    else:
        message = Text(
            "The loss, {loss}, is no better, beyond what luck gives, than always predicting {guess} ({baseline}).",
            loss=loss,
            guess=guess,
            baseline=baseline,
        )
    evidence = Evidence("confusion" if classes else "residuals")
    return Finding("no_skill", message, facts={"beyond_luck": slight}, evidence=evidence)


def _free(problem: Problem, weights: Array) -> float:
    """How many useless features would fit as much noise as these weights do under their penalty."""
    penalty, first, share = problem.regulariser, problem.design.first, 1.0
    if penalty.l1:
        share = np.count_nonzero(weights[..., first:]) / weights[..., first:].size
    elif penalty.l2:
        bends = np.mean(problem.loss.steepest(problem.y)) * np.linalg.eigvalsh(problem.design.gram[first:, first:])
        share = float(np.mean(np.abs(bends) / (np.abs(bends) + penalty.curvature)))
    return min(1.0, 2 * share) * free_weights(problem)  # a shrunken weight still takes most of what it could


def unskilled(problem: Problem, weights: Array, loss: float, observations: float) -> Finding | None:
    if loss < problem.baseline / 2:
        return None
    each = chance(problem) * problem.n / observations
    poor = no_skill(
        loss, problem.baseline, each, _free(problem, weights), problem.classes is not None, outlying(problem)
    )
    if poor and not problem.design.first and loss > 1.02 * problem.baseline:
        message = Text(
            "The loss, {loss}, is worse than a constant's, {baseline}: without an intercept, the fit must pass through "
            "the origin.",
            loss=float(loss),
            baseline=problem.baseline,
        )
        fix = {"fit_intercept": True}
        return replace(poor, message=message, fix=fix, cures=fix_as_cures(fix))
    return poor


def explained(poor: Finding | None, shapes: list[Finding]) -> list[Finding]:
    """A curve or an interaction in the residuals says why a straight model has no skill."""
    if poor is None:
        return shapes
    if poor.fix:
        return [poor]
    if not shapes:
        return [poor.adding(Text("These columns say little about the target: it needs other features, or more rows."))]
    told, cause = poor.adding(Text("The columns do say something, but not in a straight line.")), shapes[0]
    return [*shapes, replace(told, fix=cause.fix, cures=cause.cures, evidence=cause.evidence)]
