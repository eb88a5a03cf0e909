"""The diagnosis of a linear or logistic run: causes first, then symptoms, then notes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..finding import Finding
from ..objectives.losses import Kind
from ..objectives.problem import Optimum, Problem
from ..solvers.exact import affordable, optimum
from ..solvers.history import History
from ..solvers.plan import Plan
from ..solvers.trainer import epoch_work, run
from ..words import figure, rounded
from . import columns, descent, fits, fixes, symptoms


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
        None if wild else _overfit(problem, plan, history),
        None if wild else trouble,  # training longer is no advice for a run that is learning noise
        None if trouble else _usefulness(problem, history),
        columns.collinear(problem.design),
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
    loss = figure(history.train_loss[-1])
    if plan.solver == "closed_form":
        return f"Healthy: the closed form reaches the lowest possible loss, {loss}, in one step."
    if plan.solver == "newton":
        return (
            f"Healthy: Newton's method was close by step {epoch}, and exact by step "
            f"{history.epochs}. Its loss is {loss}."
        )
    verdict = f"Healthy: the run converged by epoch {epoch:,}. Its loss is {loss}"
    if best is None:
        return verdict + "."
    firm = np.where(best.free, 0, 1)[..., history.problem.design.first :]
    own, exact = (firm * weights[..., history.problem.design.first :] for weights in (history.scaled[-1], best.weights))
    apart = np.linalg.norm(own - exact) > 0.25 * np.linalg.norm(exact)
    flat = " The valley is flat, so some weights still differ from the exact fit's: quote those." * bool(apart)
    return f"{verdict}; the best possible is {figure(best.loss)}.{flat}"


def _row_losses(problem: Problem, weights: Array) -> tuple[Array, Array]:
    rows = problem.loss.rows
    return rows(weights @ problem.Z.T, problem.y), rows(weights @ problem.Z_test.T, problem.y_test)


def _overfit_evidence(problem: Problem, plan: Plan, history: History) -> str | None:
    if len(problem.Z_test) < 2:
        return None
    train, test = _row_losses(problem, history.scaled[-1])
    if fits.stands_above(train, test, problem.size, problem.baseline):
        return fits.gap_sentence(train, test, problem.size)
    turn = int(history.test_loss.argmin()) if plan.iterative and problem.size * 50 >= problem.n else 0
    if turn and history.train_loss[turn] > train.mean() and test.mean() > 1.1 * history.test_loss[turn]:
        rise = test - _row_losses(problem, history.scaled[turn])[1]
        if rise.mean() > max(2.5 * rise.std(ddof=1) / np.sqrt(len(rise)), 0.02 * problem.baseline):
            return (
                f"The test loss was lowest at epoch {turn:,} ({figure(history.test_loss[turn])}) and has risen to "
                f"{figure(test.mean())} while the train loss fell: since then the model has been learning noise."
            )
    return None


def _overfit(problem: Problem, plan: Plan, history: History) -> Finding | None:
    evidence = _overfit_evidence(problem, plan, history)
    if evidence is None:
        return None
    cures = "L2, fewer features or a lower degree" + (", or fewer epochs," if plan.iterative else "")
    return Finding("overfit", f"{evidence} {cures} will rein it in.", _penalty(problem, plan, history))


def _penalty(problem: Problem, plan: Plan, history: History) -> dict[str, Any]:
    """Of a few stronger penalties, the one with the lowest test loss among those that end the overfitting."""
    stronger = [l2 for l2 in (0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0) if l2 > problem.l2] or [10 * problem.l2]
    passes = plan.epochs if plan.iterative else problem.size / 4
    if len(stronger) * passes * epoch_work(problem) > 3 * fixes.TRIAL_WORK:
        return {"l2": max(0.01, 10 * problem.l2)}
    outcomes = []
    for l2 in stronger:
        tamed = problem.penalised(l2)
        # The penalty steepens the loss, so a rate that was safe may no longer be.
        slower = plan.solver in ("descent", "momentum") and plan.eta * (problem.curvature + 2 * l2) > 1.9
        change = {"eta": rounded(min(plan.eta, 1 / tamed.curvature))} if slower else {}
        trial = run(tamed, replace(plan, eta=change.get("eta", plan.eta)))
        worse = trial.test_loss[-1] >= history.test_loss[-1]
        outcomes.append(
            (worse, _overfit_evidence(tamed, plan, trial) is not None, trial.test_loss[-1], {"l2": l2} | change)
        )
    worse, _, _, fix = min(outcomes, key=lambda outcome: outcome[:3])
    turn = int(history.test_loss.argmin())
    return fix if not worse else {"epochs": turn} if plan.iterative and 0 < turn < history.epochs else {}


def _usefulness(problem: Problem, history: History) -> Finding | None:
    squared = problem.loss.kind == Kind.SQUARED
    if problem.loss.kind == Kind.LOGISTIC and (found := fits.imbalanced(problem.y, history.scaled[-1] @ problem.Z.T)):
        return found
    features = (problem.shape[-1] - problem.design.first) * max(1, problem.size // problem.shape[-1] - 1)
    chance = (problem.baseline if squared else 0.5) / problem.n
    found = fits.no_skill(history.train_loss[-1], problem.baseline, chance, features, classes=not squared)
    if found and not problem.design.first and history.train_loss[-1] > 1.02 * problem.baseline:
        cause = f"The loss, {figure(history.train_loss[-1])}, is worse than a constant's, {figure(problem.baseline)}"
        return Finding(
            "no_skill", f"{cause}: without an intercept, the fit must pass through the origin.", {"fit_intercept": True}
        )
    return found
