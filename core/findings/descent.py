"""Findings about the way down: a loss that blows up, jumps about or has not arrived."""

from dataclasses import replace

import numpy as np

from ..finding import Finding
from ..objectives.problem import Problem
from ..solvers.history import History
from ..solvers.plan import Plan, eta_limit
from ..solvers.trainer import epoch_work, run
from ..words import count, figure
from .fixes import TRIAL_WORK, calmer, more_progress
from .symptoms import bounce, rings_down, slack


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
        calmer(problem, plan, history, slack(problem, losses.min())),
    )


def oscillation(problem: Problem, plan: Plan, history: History, tolerance: float) -> Finding:
    """Overshoot if whole batches would bounce too, and batch noise if they would not."""
    losses = history.objective[-max(5, history.epochs // 4) :]
    low, high = figure(losses.min()), figure(losses.max())
    span = f"stays near {low}" if low == high else f"jumps between {low} and {high}"
    fix = calmer(problem, plan, history, tolerance)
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
        more_progress(problem, plan, best),
    )
