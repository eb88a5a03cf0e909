"""Findings about the way down: a loss that blows up, jumps about or has not arrived.

These speak of what the solver minimises. The field `measure` names it: "loss", or "penalised loss".
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..finding import Finding
from ..objectives.problem import Problem
from ..solvers.descent import epoch_work
from ..solvers.history import History
from ..solvers.plan import Plan, eta_limit
from ..solvers.trainer import run
from ..words import figure
from .fixes import TRIAL_WORK, calmer, more_progress
from .symptoms import bounce, rings_down, slack


def _fields(problem: Problem, plan: Plan, **more: Any) -> dict[str, Any]:
    limit = eta_limit(problem, plan.solver)
    own = {"measure": problem.objective_name, "eta": float(plan.eta), "limit": limit, "batch_size": plan.batch_size}
    return own | more


def diverged(problem: Problem, plan: Plan, history: History) -> Finding:
    losses, limit = history.objective, eta_limit(problem, plan.solver)
    if not history.epochs:
        growth = "The {measure} overflowed in the first epoch, and the run was stopped."
    elif history.diverged:
        growth = "The {measure} grew from {start} to {end} in {epochs:#epoch}, and the run was stopped."
    else:
        growth = "The {measure} grew from {start} to {end} in {epochs:#epoch}."
    if limit and plan.eta > limit:
        cause = (
            "It diverged because η = {eta} is above this data's limit, {limit}, so each step overshoots the valley by "
            "more than the last."
        )
    elif plan.batch_size < problem.n:
        cause = (
            "It diverged because η = {eta} is too large for batches of {batch_size:#row}, which can be much steeper "
            "than the whole data."
        )
    else:
        cause = "It diverged because a step of η = {eta} reached a place where the loss is far steeper than before."
    fields = _fields(problem, plan, start=losses[0], end=losses[-1], epochs=history.epochs)
    fix = calmer(problem, plan, history, slack(problem, losses.min()))
    return Finding("diverged", f"{growth} {cause}", fix, fields)


def oscillation(problem: Problem, plan: Plan, history: History, tolerance: float) -> Finding:
    """Overshoot if whole batches would bounce too, and batch noise if they would not."""
    losses = history.objective[-max(5, history.epochs // 4) :]
    fields = _fields(problem, plan, low=losses.min(), high=losses.max(), rows=problem.n)
    level = figure(losses.min()) == figure(losses.max())
    seen = "The {measure} stays near {low}." if level else "The {measure} jumps between {low} and {high}."
    fix = calmer(problem, plan, history, tolerance)
    if plan.batch_size < problem.n and _full_batches_settle(problem, plan, history, tolerance):
        cause = (
            "Each step sees only {batch_size:#row}, and each batch pulls its own way. With all {rows} rows a step, "
            "this η is steady. A lower η, decay or a larger batch averages the noise out."
        )
        return Finding("batch_noise", f"{seen} {cause}", fix, fields)
    sentences = [seen, "Steps of η = {eta} leap across the valley instead of into it."]
    if fields["limit"] and fields["limit"] <= plan.eta * 1.01 and problem.loss.curvature < np.inf:
        sentences.append("Below {limit}, full batches are sure to settle.")
    return Finding("overshoot", " ".join(sentences), fix, fields)


def _full_batches_settle(problem: Problem, plan: Plan, history: History, tolerance: float) -> bool:
    epochs = int(np.clip(TRIAL_WORK / 3 / epoch_work(problem), 12, 120))
    eta = plan.eta / (1 + plan.decay * plan.epochs)
    probe = run(problem, replace(plan, start=history.scaled[-1], eta=eta, decay=0, epochs=epochs, batch_size=problem.n))
    return not probe.diverged and (bounce(probe) <= tolerance or rings_down(plan, probe, probe.objective.min()))


def unfinished(problem: Problem, plan: Plan, history: History, best: float | None) -> Finding:
    if best is None:
        state = "After {epochs:#epoch} the {measure} is {end}, still falling."
    else:
        state = "After {epochs:#epoch} the {measure} is {end}, still above the best possible, {best}."
    advice = "The run is heading the right way, but needs longer steps or more of them."
    fields = _fields(problem, plan, epochs=plan.epochs, end=history.objective[-1], best=best)
    return Finding("unfinished", f"{state} {advice}", more_progress(problem, plan, best), fields)
