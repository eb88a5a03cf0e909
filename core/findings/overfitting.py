"""A run that has learnt noise, and the penalty that stops it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Array, weighed
from ..finding import Finding
from ..objectives.problem import Problem
from ..solvers.descent import epoch_work
from ..solvers.history import History
from ..solvers.plan import Plan, eta_limit
from ..solvers.trainer import run
from ..words import rounded
from .fits import stands_above
from .fixes import TRIAL_WORK

L2_RUNGS = (0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0)
L1_RUNGS = (0.001, 0.01, 0.03, 0.1, 0.2, 0.35, 0.6)  # as shares of the l1 that leaves no weight


def overfit(problem: Problem, plan: Plan, history: History) -> Finding | None:
    evidence = _evidence(problem, plan, history)
    if evidence is None:
        return None
    if plan.iterative:
        advice = "A stronger penalty, fewer features, a lower degree or fewer epochs will rein it in."
    else:
        advice = "A stronger penalty, fewer features or a lower degree will rein it in."
    return replace(evidence, template=f"{evidence.template} {advice}", fix=_cure(problem, plan, history))


def _row_losses(problem: Problem, weights: Array) -> list[Array]:
    """Of the training rows and of the test rows, each times its weight."""
    return [
        weighed(problem.loss.rows(weights @ rows.Z.T, rows.y), rows.weights) for rows in (problem.train, problem.test)
    ]


def _evidence(problem: Problem, plan: Plan, history: History) -> Finding | None:
    if len(problem.Z_test) < 2:
        return None
    train, test = _row_losses(problem, history.scaled[-1])
    fields = {"loss": train.mean(), "test_loss": test.mean()}
    if stands_above(train, test, problem.size, problem.baseline):
        message = (
            "The test loss, {test_loss}, stands well above the train loss, {loss}: with {weights} weights for {rows} "
            "rows, the model has learnt noise."
        )
        return Finding("overfit", message, fields=fields | {"weights": problem.size, "rows": problem.n})
    turn = int(history.test_loss.argmin()) if plan.iterative and problem.size * 50 >= problem.n else 0
    if turn and history.train_loss[turn] > train.mean() and test.mean() > 1.1 * history.test_loss[turn]:
        rise = test - _row_losses(problem, history.scaled[turn])[1]
        if rise.mean() > max(2.5 * rise.std(ddof=1) / np.sqrt(len(rise)), 0.02 * problem.baseline):
            message = (
                "The test loss was lowest at epoch {epoch} ({lowest}) and has risen to {test_loss} while the train "
                "loss fell: since then the model has been learning noise."
            )
            return Finding("overfit", message, fields=fields | {"epoch": turn, "lowest": history.test_loss[turn]})
    return None


def _stronger(problem: Problem) -> list[dict[str, float]]:
    """More of the penalty that is in use: L1 if there is any, and else L2."""
    penalty = problem.regulariser
    if penalty.l1:
        rungs = [rounded(share * problem.largest_l1) for share in L1_RUNGS]
        return [{"l1": l1} for l1 in rungs if l1 > penalty.l1] or [{"l1": rounded(1.3 * penalty.l1)}]
    # Where the loss bends more with larger targets, as on counts, the penalty has to keep up.
    size = float(np.mean(problem.loss.steepest(problem.y))) / 2 if problem.loss.curvature == np.inf else 1.0
    rungs = [rounded(size * l2) for l2 in L2_RUNGS]
    return [{"l2": l2} for l2 in rungs if l2 > penalty.l2] or [{"l2": 10 * penalty.l2}]


def _cure(problem: Problem, plan: Plan, history: History) -> dict[str, Any]:
    """Of a few stronger penalties, the one with the lowest test loss among those that end the overfitting."""
    changes = _stronger(problem)
    passes = plan.epochs if plan.iterative else problem.size / 4
    if len(changes) * passes * epoch_work(problem) > 3 * TRIAL_WORK:
        return changes[min(1, len(changes) - 1)]
    outcomes = []
    for change in changes:
        tamed, eta = problem.penalised(**change), plan.eta
        # L2 steepens the loss, so a rate that was safe may no longer be.
        if "l2" in change and eta_limit(problem, plan.solver) and eta * (problem.curvature + 2 * change["l2"]) > 1.9:
            eta = rounded(min(eta, 1 / tamed.curvature))
            change = change | {"eta": eta}
        trial = run(tamed, replace(plan, eta=eta))
        worse = trial.test_loss[-1] >= history.test_loss[-1]
        outcomes.append((worse, _evidence(tamed, plan, trial) is not None, trial.test_loss[-1], change))
    worse, _, _, fix = min(outcomes, key=lambda outcome: outcome[:3])
    if not worse:
        return fix
    turn = int(history.test_loss.argmin())
    return {"epochs": turn} if plan.iterative and 0 < turn < history.epochs else {}
