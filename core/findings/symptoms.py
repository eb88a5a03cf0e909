"""Measurements of a loss curve: is it blowing up, going to and fro, or close enough to the best?"""

import numpy as np

from ..arrays import Array, average
from ..objectives.problem import Optimum, Problem
from ..solvers.descent import can_run_away
from ..solvers.history import History
from ..solvers.plan import Plan, eta_limit, safe_eta


def outlying(problem: Problem) -> float:
    """The part of any loss that is owed to a few far rows, where the loss lets no row pull the fit toward it.

    It would make all other differences between losses look small.
    """
    if not problem.loss.bounded_slope or problem.classes is not None or not problem.baseline:
        return 0.0
    losses = problem.loss.rows(problem.task.constant, problem.y)
    cap = 10 * np.quantile(losses[losses > 0], 0.75, method="lower")
    return float(average(np.maximum(losses - cap, 0), problem.train.weights))


def slack(problem: Problem, best: float) -> float:
    """How far above the best loss still counts as having arrived."""
    far = outlying(problem)
    best, baseline = max(best - far, 0.0), problem.baseline - far or 1e-6 * float(np.mean(problem.y**2))
    return 0.02 * best + min(max(0.1 * best, 1e-5 * baseline), 1e-3 * baseline)


def blows_up(problem: Problem, plan: Plan, history: History) -> bool:
    """Stopped by the trainer, or on its way there."""
    if history.diverged:
        return True
    if not plan.iterative or not history.epochs or not can_run_away(problem, plan):
        return False
    losses = history.objective
    if losses[-1] > 100 * max(losses[0], problem.baseline) and losses[-1] >= losses[len(losses) // 2]:
        return True
    if not problem.loss.quadratic:  # only a parabola is as steep everywhere
        return False
    limit = eta_limit(problem, plan.solver) or np.inf
    last_eta = plan.eta / (1 + plan.decay * plan.epochs)
    return bool(last_eta > limit * (1 + 1e-9) and losses[-1] > losses[-2] * (1 + 1e-9))


def bounce(history: History) -> float:
    """How much loss the last epochs waste by going to and fro. About 0 on a steady way down."""
    losses, problem = history.objective, history.problem
    tail = min(history.epochs, max(5, history.epochs // 4))
    if not tail:
        return 0.0
    setbacks = (losses - np.minimum.accumulate(losses))[-tail:].mean()
    # Leaping across the valley can leave the loss level. The point halfway is then lower than both ends.
    weights, ends = history.scaled[-min(tail, 8) - 1 :], losses[-min(tail, 8) - 1 :]
    halfway = (weights[1:] + weights[:-1]) / 2
    gains = np.minimum(ends[1:], ends[:-1]) - problem.measure(halfway)[0] - problem.penalty(halfway)
    return float(max(setbacks, np.maximum(gains, 0).mean()))


def rings_down(plan: Plan, history: History, floor: float) -> bool:
    """Momentum and Adam swing past the optimum by design. Swings that are dying away need only time."""
    tail = max(5, history.epochs // 4)
    if not plan.rule.swings:
        return False
    # One swing can take dozens of epochs, so a short run cannot show them dying. At a safe rate they will.
    if history.epochs < 80 and plan.eta <= safe_eta(history.problem, plan.solver, plan.batch_size, plan.start):
        return True
    excess = history.objective - floor
    return history.epochs >= 2 * tail and bool(excess[-tail:].max() < 0.3 * excess[-2 * tail : -tail].max())


def well_begun(problem: Problem, best: Optimum) -> float:
    """Where there is no optimum: the loss of a run that has come most of the way."""
    return best.objective + 0.3 * (problem.baseline - best.objective)


def within_reach(problem: Problem, weights: Array) -> float:
    """How much one well-chosen step downhill would gain, for when the optimum is too costly to know."""
    scores, gradient = weights @ problem.Z.T, problem.gradient(weights)
    change, now = gradient @ problem.Z.T, problem.mean_loss(scores) + float(problem.penalty(weights))
    lengths = 4.0 ** np.arange(4) / problem.curvature
    ends = [problem.mean_loss(scores - t * change) + float(problem.penalty(weights - t * gradient)) for t in lengths]
    return now - min(ends)


def lagging(problem: Problem, best: Optimum, stack: Array) -> Array:
    """For each set of weights, by how many allowances each weight misses the exact fit's, with its sign.

    A weight may miss by a fifth of itself, a twentieth of the largest effect, or two standard errors.
    """
    design, first = problem.design, problem.design.first
    spreads = np.sqrt(np.maximum(design.gram.diagonal() - first * design.gram[0] ** 2, 0))
    exact, gaps = best.weights, stack - best.weights
    if len(problem.shape) == 2:  # what all classes share changes nothing
        exact, gaps = exact - exact.mean(axis=0), gaps - gaps.mean(axis=-2, keepdims=True)
    known = ~np.atleast_2d(best.free).any(axis=0) & ~design.basis.redundant & (np.arange(len(spreads)) >= first)
    effects = np.abs(exact) * spreads * known
    if best.spread is None:  # the error that a weight would have if its column were unrelated to the others
        bend = np.mean(problem.loss.steepest(problem.y))
        errors = 2 * np.sqrt(problem.noise(best.weights @ problem.Z.T) / bend / problem.n)
    else:
        errors = np.sqrt(np.square(best.spread).sum(axis=0)) * spreads
    allowed = np.maximum(np.maximum(0.2 * effects, 0.05 * effects.max()), 2 * errors)
    return np.asarray(gaps * spreads * known / np.where(effects.any(), allowed, np.inf))
