"""Findings about the way down: a loss that blows up, jumps about or has not arrived.

A fix is tried before it is offered, where that is cheap.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..training.history import History
from ..training.losses import Kind
from ..training.plan import Plan, eta_limit, safe_eta
from ..training.problem import Problem
from ..training.trainer import epoch_work, run, train
from ..words import count, figure, rounded
from .finding import Finding

TRIAL_WORK = 3e8  # the multiplications that trying out one fix may take
MOST_EPOCHS = 2_000  # that a fix asks for


def slack(problem: Problem, best: float) -> float:
    """How far above the best loss still counts as having arrived."""
    baseline = problem.baseline or 1e-6 * float(np.mean(problem.y**2))
    return 0.02 * best + min(max(0.1 * best, 1e-5 * baseline), 1e-3 * baseline)


def blows_up(problem: Problem, plan: Plan, history: History) -> bool:
    """Stopped by the trainer, or on its way there."""
    if history.diverged:
        return True
    if problem.loss.kind != Kind.SQUARED or plan.solver == "adam" or not history.epochs:
        return False
    losses = history.objective
    if losses[-1] > 100 * max(losses[0], problem.baseline) and losses[-1] >= losses[len(losses) // 2]:
        return True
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
    if plan.solver == "descent" or history.epochs < 2 * tail:
        return plan.solver != "descent" and plan.eta <= safe_eta(history.problem, plan.solver, plan.batch_size)
    excess = history.objective - floor
    return bool(excess[-tail:].max() < 0.3 * excess[-2 * tail : -tail].max())


def _calmer(problem: Problem, plan: Plan, history: History, tolerance: float) -> dict[str, Any]:
    """The best of the first kind of change whose run is steady, and ends lower than this one."""
    safe = min(safe_eta(problem, plan.solver, plan.batch_size), rounded(plan.eta / 3))
    affordable = TRIAL_WORK / 4 / epoch_work(problem)
    if plan.epochs > affordable:
        return {"eta": safe}
    bolder = [rounded(3 * safe)] * (3 * safe < min(plan.eta / 2, eta_limit(problem, plan.solver) or np.inf))
    longer = int(min(10 * plan.epochs, max(MOST_EPOCHS, plan.epochs), affordable))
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
    return {"eta": safe} if history.diverged else _exact_solver(problem)


def _exact_solver(problem: Problem) -> dict[str, Any]:
    return {"solver": "closed_form" if problem.loss.kind == Kind.SQUARED else "newton"}


def diverged(problem: Problem, plan: Plan, history: History) -> Finding:
    losses, limit = history.objective, eta_limit(problem, plan.solver)
    if limit and plan.eta > limit:
        cause = (
            f"η = {figure(plan.eta)} is above this data's limit, {figure(limit)}, so each step overshoots the "
            "valley by more than the last"
        )
    else:
        cause = (
            f"η = {figure(plan.eta)} is too large for batches of {count(plan.batch_size, 'row')}, which can be much "
            "steeper than the whole data"
        )
    growth = f"The loss grew from {figure(losses[0])} to {figure(losses[-1])} in {count(history.epochs, 'epoch')}"
    return Finding(
        "diverged",
        f"{growth if history.epochs else 'The loss overflowed in the first epoch'}"
        f"{', and the run was stopped' if history.diverged else ''}. It diverged because {cause}.",
        _calmer(problem, plan, history, slack(problem, losses.min())),
    )


def oscillation(problem: Problem, plan: Plan, history: History, tolerance: float) -> Finding:
    """Overshoot if whole batches would bounce too, and batch noise if they would not."""
    losses = history.objective[-max(5, history.epochs // 4) :]
    low, high = figure(losses.min()), figure(losses.max())
    span = f"stays near {low}" if low == high else f"jumps between {low} and {high}"
    fix = _calmer(problem, plan, history, tolerance)
    if plan.batch_size < problem.n:
        epochs = int(np.clip(TRIAL_WORK / 3 / epoch_work(problem), 12, 120))
        eta = plan.eta / (1 + plan.decay * plan.epochs)
        probe = run(
            problem, replace(plan, start=history.scaled[-1], eta=eta, decay=0, epochs=epochs, batch_size=problem.n)
        )
        if not probe.diverged and (bounce(probe) <= tolerance or rings_down(plan, probe, probe.objective.min())):
            return Finding(
                "batch_noise",
                f"The loss {span} because each step sees only {count(plan.batch_size, 'row')}, and each batch pulls "
                f"its own way. With all {problem.n:,} rows a step, this η is steady. A lower η, decay or a larger "
                "batch averages the noise out.",
                fix,
            )
    limit = eta_limit(problem, plan.solver)
    sure = f" Below {figure(limit)}, full batches are sure to settle." if limit and limit <= plan.eta * 1.01 else ""
    return Finding(
        "overshoot",
        f"The loss {span} because steps of η = {figure(plan.eta)} leap across the valley instead of into it.{sure}",
        fix,
    )


def unfinished(problem: Problem, plan: Plan, history: History, best: float | None) -> Finding:
    loss = history.objective[-1]
    state = "still falling" if best is None else f"still above the best possible, {figure(best)}"
    return Finding(
        "unfinished",
        f"After {count(plan.epochs, 'epoch')} the loss is {figure(loss)}, {state}. The run is heading the right "
        "way, but needs longer steps or more of them.",
        _more_progress(problem, plan, best),
    )


def _more_progress(problem: Problem, plan: Plan, best: float | None) -> dict[str, Any]:
    eta = max(plan.eta, safe_eta(problem, plan.solver, plan.batch_size))
    fix: dict[str, Any] = ({"eta": eta} if eta > plan.eta else {}) | ({"decay": 0.0} if plan.decay else {})
    most = max(MOST_EPOCHS, plan.epochs)
    affordable = min(most, int(TRIAL_WORK / epoch_work(problem)))
    if best is not None and (fix or affordable > plan.epochs):
        trial = replace(plan, eta=eta, decay=0.0, epochs=affordable)
        history = History(problem, plan.start)
        for _ in train(problem, trial, history):
            near = history.objective < best + 0.6 * slack(problem, best)
            # Passing by the optimum, as momentum does, is not arriving.
            arrived = np.flatnonzero(np.convolve(near, np.ones(12))[11 : len(near)] == 12)
            if len(arrived):
                epochs = min(most, int(rounded(1.3 * arrived[0] + 1)))
                if fix or epochs > plan.epochs:
                    return fix | ({"epochs": epochs} if epochs > plan.epochs else {})
    if affordable == most or (not fix and plan.epochs >= most):
        # No rate gets down so long and flat a valley in time.
        return _exact_solver(problem)
    return fix | {"epochs": min(most, max(4 * plan.epochs, 2 * affordable))}
