"""The settings that cure a descent. A fix is tried before it is offered, where that is cheap."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..linalg.design import Design
from ..objectives.problem import Optimum, Problem
from ..solvers.descent import epoch_work
from ..solvers.exact import affordable, optimum
from ..solvers.history import History
from ..solvers.plan import Plan, eta_limit, exact_solver, safe_eta
from ..solvers.trainer import run, train
from ..words import rounded
from .symptoms import blows_up, bounce, lagging, slack, well_begun

TRIAL_WORK = 3e8  # the multiplications that trying out one fix may take
MOST_EPOCHS = 2_000  # that a fix asks for


def calmer(problem: Problem, plan: Plan, history: History, tolerance: float) -> dict[str, Any]:
    """The best of the first kind of change whose run is steady, and ends lower than this one."""
    safe = min(safe_eta(problem, plan.solver, plan.batch_size, plan.start), rounded(plan.eta / 3))
    most = TRIAL_WORK / 4 / epoch_work(problem)
    if plan.epochs > most:
        return {"eta": safe}
    bolder = [rounded(3 * safe)] if 3 * safe < min(plan.eta / 2, eta_limit(problem, plan.solver) or np.inf) else []
    longer = int(min(10 * plan.epochs, max(MOST_EPOCHS, plan.epochs), most))
    kinds: list[list[dict[str, Any]]] = [
        [{"eta": eta} for eta in (*bolder, safe)],
        [{"eta": rounded(safe / 4)}, {"eta": safe, "decay": max(0.1, 4 * plan.decay)}],
        [{"eta": rounded(safe / slower), "epochs": longer} for slower in (1, 4, 20)],
    ]
    for changes in kinds:
        outcomes = []
        for change in changes:
            trial = replace(plan, **change)
            tried = run(problem, trial)
            if not blows_up(problem, trial, tried) and bounce(tried) < 0.7 * tolerance:
                outcomes.append((tried.objective[-1], change))
        loss, change = min(outcomes, key=lambda outcome: outcome[0], default=(np.inf, {}))
        if loss < history.objective[-1] or (change and history.diverged):
            return change
    # Where there is no optimum, wild steps can end lower than steady ones, and no exact solver can help.
    if history.diverged or (problem.optimum and not problem.optimum.finite):
        return {"eta": safe} if history.diverged else {"eta": safe, "epochs": longer}
    return {"solver": exact_solver(problem)}


def more_progress(problem: Problem, plan: Plan, best: Optimum | None, flat: bool = False) -> dict[str, Any]:
    """`flat` says that only the weights are behind, where a guess at more epochs seldom suffices."""
    eta = max(plan.eta, safe_eta(problem, plan.solver, plan.batch_size, plan.start))
    fix: dict[str, Any] = ({"eta": eta} if eta > plan.eta else {}) | ({"decay": 0.0} if plan.decay else {})
    most = max(MOST_EPOCHS, plan.epochs)
    cheap = min(most, int(TRIAL_WORK / epoch_work(problem)))
    if best is not None and (fix or cheap > plan.epochs):
        trial = replace(plan, eta=eta, decay=0.0, epochs=cheap)
        history = History(problem, plan.start)
        for _ in train(problem, trial, history):
            near = _near(problem, history, best)
            # Passing by the optimum, as momentum does, is not arriving.
            arrived = np.flatnonzero(np.convolve(near, np.ones(12))[11 : len(near)] == 12)
            if len(arrived):
                epochs = min(most, int(rounded(1.3 * arrived[0] + 1)))
                if fix or epochs > plan.epochs:
                    return fix | ({"epochs": epochs} if epochs > plan.epochs else {})
    if flat or cheap == most or (not fix and plan.epochs >= most):
        # No rate gets down so long and flat a valley in time.
        return {"solver": exact_solver(problem)}
    return fix | {"epochs": min(most, max(4 * plan.epochs, 2 * cheap))}


def standardised(problem: Problem, plan: Plan, history: History) -> dict[str, Any]:
    """Scaling with Auto's rate, and more epochs where that gentler rate would otherwise end higher than this run."""
    fix: dict[str, Any] = {"scale": "standard", "eta": None}
    if history.diverged or max(plan.epochs, problem.size) * epoch_work(problem) > TRIAL_WORK / 4:
        return fix
    first = problem.design.first
    design = Design(problem.Z[:, first:], "standard", bool(first), problem.train.weights)
    test = replace(problem.test, Z=design.transform(problem.Z_test[:, first:]))
    scaled = replace(
        problem, task=replace(problem.task, design=design, train=replace(problem.train, Z=design.Z), test=test)
    )
    trial = replace(plan, eta=safe_eta(scaled, plan.solver, plan.batch_size, plan.start))
    if run(scaled, trial).objective[-1] < history.objective[-1]:
        return fix
    return fix | more_progress(scaled, trial, optimum(scaled))


def _near(problem: Problem, history: History, best: Optimum) -> Array:
    """For each epoch: has the run arrived, with room to spare?"""
    if not best.finite:
        return np.asarray(history.objective < (best.objective + well_begun(problem, best)) / 2)
    near = history.objective < best.objective + 0.6 * slack(problem, best.objective)
    if near.any():
        near &= np.abs(lagging(problem, best, history.scaled)).reshape(len(near), -1).max(axis=1) < 0.8
    return np.asarray(near)


def under_penalty(problem: Problem, plan: Plan, change: dict[str, Any]) -> dict[str, Any]:
    """Another penalty, with whatever a descent then needs to arrive: L2 steepens the loss, and less flattens it."""
    if not plan.iterative:
        return change
    tamed = problem.penalised(**change)
    if plan.eta > 0.95 * (eta_limit(tamed, plan.solver) or np.inf):
        plan = replace(plan, eta=safe_eta(tamed, plan.solver, plan.batch_size, plan.start))
        change = change | {"eta": plan.eta}
    if not affordable(tamed) or plan.epochs * epoch_work(tamed) > TRIAL_WORK:
        return change
    best = optimum(tamed)
    return change if _near(tamed, run(tamed, plan), best)[-1] else change | more_progress(tamed, plan, best)
