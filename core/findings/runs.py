"""The diagnosis of a run that minimises a loss: causes first, then symptoms, then notes."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..finding import Finding
from ..objectives.problem import Optimum, Problem
from ..solvers.exact import Method, affordable, method_of, optimum
from ..solvers.history import History
from ..solvers.plan import Plan
from ..words import Text, together
from . import columns, descent, fixes, model, symptoms
from .diagnosis import Diagnosis, Part, notes_last
from .overfitting import Freedom
from .samples import Fit


def diagnose(problem: Problem, plan: Plan, history: History) -> Diagnosis:
    known = affordable(problem) or not plan.iterative
    best = optimum(problem, None if plan.iterative else history.scaled[-1]) if known else None
    losses, weights, loss = history.objective, history.scaled[-1], float(history.train_loss[-1])
    floor = losses.min() if best is None else min(best.objective, losses.min())
    tolerance = symptoms.slack(problem, floor)
    trouble = _descent_trouble(problem, plan, history, best, tolerance) if plan.iterative else None
    # A run that has arrived is judged by the exact fit, whose residuals hold none of the run's own jitter.
    freedom = Freedom(Fit(problem, best.weights if best and best.finite else weights), plan)
    separation = columns.separation(problem, best) if best else None
    if trouble:
        return _of_troubled(freedom, history, best, trouble, separation)
    decisions = model.decisions_of(problem, weights)
    if separation and not separation.is_note:
        training = Part([replace(separation, fix=freedom.finite_fix())], "")
        return Diagnosis(training, model.of_separable(freedom, loss), None, decisions)
    epoch = _convergence(losses, floor, tolerance)
    training = Part(notes_last([separation]), _arrival(plan, history, best, epoch))
    return Diagnosis(training, model.of_arrived(freedom, loss), epoch, decisions)


def _of_troubled(
    freedom: Freedom, history: History, best: Optimum | None, trouble: Finding, separation: Finding | None
) -> Diagnosis:
    problem, plan, loss = history.problem, freedom.plan, float(history.train_loss[-1])
    unscaled = columns.unscaled(problem.design, trouble.kind)
    unscaled = unscaled and replace(unscaled, fix=fixes.standardised(problem, plan, history))
    unfinished = trouble.kind == "unfinished"
    if order := descent.class_order(problem, plan, history, best):
        trouble, unfinished = order, False
    # Getting nearer to a fit that overfits is no cure.
    arrives = unfinished or "solver" in trouble.fix
    doomed = bool(arrives and best and freedom.crowded and freedom.overfits(freedom.trials.exact, best.loss))
    if doomed:
        trouble = descent.short_of_overfitting(
            trouble, {} if freedom.as_run is None else freedom.fix_for(freedom.as_run)
        )
    part = model.of_unfinished(freedom, loss, doomed) if unfinished else model.of_unsettled(problem)
    return Diagnosis(Part(notes_last([unscaled, trouble, separation]), ""), part)


def _descent_trouble(
    problem: Problem, plan: Plan, history: History, best: Optimum | None, tolerance: float
) -> Finding | None:
    if symptoms.blows_up(problem, plan, history):
        return descent.diverged(problem, plan, history)
    losses = history.objective
    if symptoms.bounce(history) > tolerance and not symptoms.rings_down(
        plan, history, best.objective if best else losses.min()
    ):
        return descent.oscillation(problem, plan, history, tolerance)
    if best is None:
        fallen = losses[-1 - max(1, history.epochs // 4)] - losses[-1] if history.epochs else np.inf
        behind = fallen > tolerance or symptoms.within_reach(problem, history.scaled[-1]) > 2 * tolerance
    elif best.finite:
        behind = losses[-max(1, min(5, history.epochs // 10)) :].mean() > best.objective + tolerance
        if plan.batch_size < problem.n and losses[:-5].min(initial=np.inf) < best.objective + tolerance / 2:
            behind = False  # it had arrived, and batch noise within the slack has only nudged it away
    else:  # no run reaches an optimum that does not exist, but it can have barely begun
        behind = losses[-1] > symptoms.well_begun(problem, best)
    if not behind:
        return descent.weights_behind(problem, plan, history, best) if best and best.finite else None
    if losses[-1] > losses[0] + tolerance:  # thrown far by its first steps, and still crawling back
        return descent.oscillation(problem, plan, history, tolerance)
    return descent.unfinished(problem, plan, history, best)


def _convergence(losses: Array, floor: float, tolerance: float) -> int:
    """The first epoch that comes as close to the best as the run's end does, or within a tenth of the slack."""
    close = max(losses[-max(1, len(losses) // 10) :].mean() + tolerance / 20, floor + tolerance / 10)
    return int(np.argmax(losses <= close))


def _arrival(plan: Plan, history: History, best: Optimum | None, epoch: int) -> str:
    problem, method = history.problem, method_of(history.problem)
    measure, end = problem.objective_name, history.objective[-1]
    if plan.iterative and best is None:
        said = [
            Text("The run converged by epoch {epoch}. Its {measure} is {end}.", epoch=epoch, measure=measure, end=end)
        ]
    elif plan.iterative and best is not None:
        said = [
            Text(
                "The run converged by epoch {epoch}. Its {measure} is {end}; the best possible is {best}.",
                epoch=epoch,
                measure=measure,
                end=end,
                best=best.objective,
            )
        ]
    elif method is Method.NORMAL_EQUATIONS:
        said = [
            Text("The closed form reaches the lowest possible {measure}, {end}, in one step.", measure=measure, end=end)
        ]
    elif method is Method.COORDINATE_DESCENT:
        said = [Text("Coordinate descent reaches the lowest possible {measure}, {end}.", measure=measure, end=end)]
    else:
        said = [
            Text(
                "Newton's method was close by step {epoch}, and exact by step {steps}. Its {measure} is {end}.",
                epoch=epoch,
                steps=history.epochs,
                measure=measure,
                end=end,
            )
        ]
    if problem.regulariser:
        said.append(Text("Without the penalty, the loss is {loss}.", loss=history.train_loss[-1]))
    weights = history.scaled[-1][..., problem.design.first :]
    if not problem.regulariser.smooth:
        said.append(
            Text(
                "L1 keeps {nonzero} of {weights:#weight}.", nonzero=int(np.count_nonzero(weights)), weights=weights.size
            )
        )
    if plan.iterative and best is not None and _apart(problem, history.scaled[-1], best):
        said.append(Text("The valley is flat, so some weights still differ from the exact fit's: quote those."))
    return together(*said)


def _apart(problem: Problem, weights: Array, best: Optimum) -> bool:
    """Do the weights that have a best value differ much from it?"""
    own, exact = (np.where(best.free, 0, w)[..., problem.design.first :] for w in (weights, best.weights))
    return bool(np.linalg.norm(own - exact) > 0.25 * np.linalg.norm(exact))
