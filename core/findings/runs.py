"""The diagnosis of a run that minimises a loss: causes first, then symptoms, then notes."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..finding import Finding, sentence
from ..objectives.problem import Optimum, Problem
from ..solvers.exact import Method, affordable, method_of, optimum
from ..solvers.history import History
from ..solvers.plan import Plan
from . import columns, descent, fixes, symptoms
from .overfitting import overfit
from .usefulness import overdispersed, usefulness


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    converged_epoch: int | None  # from which the loss stayed at its best
    verdict: str  # on a healthy run; empty otherwise


def diagnose(problem: Problem, plan: Plan, history: History) -> Diagnosis:
    known = affordable(problem) or not plan.iterative
    best = optimum(problem, None if plan.iterative else history.scaled[-1]) if known else None
    losses = history.objective
    floor = losses.min() if best is None else min(best.objective, losses.min())
    tolerance = symptoms.slack(problem, floor)

    trouble = _descent_trouble(problem, plan, history, best, tolerance) if plan.iterative else None
    wild = trouble is not None and trouble.kind != "unfinished"
    unscaled = columns.unscaled(problem.design, trouble.kind) if trouble else None
    found = [
        replace(unscaled, fix=fixes.standardised(problem, plan, history)) if unscaled else None,
        trouble if wild else None,
        columns.separation(problem, best) if best else None,
        None if wild else overfit(problem, plan, history),
        None if wild else trouble,  # training longer is no advice for a run that is learning noise
        None if trouble else usefulness(problem, history),
        None if trouble else overdispersed(problem, history),
        columns.collinear(problem.design, sparse=not problem.regulariser.smooth),
    ]
    findings = sorted((finding for finding in found if finding), key=lambda finding: finding.is_note)
    settled = not trouble and (best is None or best.finite)
    epoch = _convergence(losses, floor, tolerance) if settled else None
    healthy = epoch is not None and all(finding.is_note for finding in findings)
    return Diagnosis(findings, epoch, _verdict(plan, history, best, epoch or 0) if healthy else "")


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
        behind = losses[-1 - max(1, history.epochs // 4)] - losses[-1] > tolerance if history.epochs else True
    elif best.finite:
        behind = losses[-max(1, min(5, history.epochs // 10)) :].mean() > best.objective + tolerance
    else:  # no run reaches an optimum that does not exist, but it can have barely begun
        behind = losses[-1] > (best.objective + problem.baseline) / 2
    if not behind:
        return None
    if (
        plan.batch_size < problem.n
        and best
        and best.finite
        and losses[:-5].min(initial=np.inf) < best.objective + tolerance / 2
    ):
        return None  # it had arrived, and batch noise within the slack has only nudged it away
    if losses[-1] > losses[0] + tolerance:  # thrown far by its first steps, and still crawling back
        return descent.oscillation(problem, plan, history, tolerance)
    return descent.unfinished(problem, plan, history, best.objective if best else None)


def _convergence(losses: Array, floor: float, tolerance: float) -> int:
    """The first epoch that comes as close to the best as the run's end does, or within a tenth of the slack."""
    close = max(losses[-max(1, len(losses) // 10) :].mean() + tolerance / 20, floor + tolerance / 10)
    return int(np.argmax(losses <= close))


def _verdict(plan: Plan, history: History, best: Optimum | None, epoch: int) -> str:
    problem, method = history.problem, method_of(history.problem)
    if plan.iterative and best is None:
        sentences = ["Healthy: the run converged by epoch {epoch}. Its {measure} is {end}."]
    elif plan.iterative:
        sentences = [
            "Healthy: the run converged by epoch {epoch}. Its {measure} is {end}; the best possible is {best}."
        ]
    elif method is Method.NORMAL_EQUATIONS:
        sentences = ["Healthy: the closed form reaches the lowest possible {measure}, {end}, in one step."]
    elif method is Method.COORDINATE_DESCENT:
        sentences = ["Healthy: coordinate descent reaches the lowest possible {measure}, {end}."]
    else:
        sentences = [
            "Healthy: Newton's method was close by step {epoch}, and exact by step {steps}. Its {measure} is {end}."
        ]
    if problem.regulariser:
        sentences.append("Without the penalty, the loss is {loss}.")
    weights = history.scaled[-1][..., problem.design.first :]
    if not problem.regulariser.smooth:
        sentences.append("L1 keeps {nonzero} of {weights:#weight}.")
    if plan.iterative and best is not None and _apart(problem, history.scaled[-1], best):
        sentences.append("The valley is flat, so some weights still differ from the exact fit's: quote those.")
    return sentence(
        " ".join(sentences),
        measure=problem.objective_name,
        epoch=epoch,
        steps=history.epochs,
        end=history.objective[-1],
        best=None if best is None else best.objective,
        loss=history.train_loss[-1],
        nonzero=int(np.count_nonzero(weights)),
        weights=weights.size,
    )


def _apart(problem: Problem, weights: Array, best: Optimum) -> bool:
    """Do the weights that have a best value differ much from it?"""
    own, exact = (np.where(best.free, 0, w)[..., problem.design.first :] for w in (weights, best.weights))
    return bool(np.linalg.norm(own - exact) > 0.25 * np.linalg.norm(exact))
