"""Findings about the way down: a loss that blows up, jumps about or has not arrived.

These speak of what the solver minimises. The field `measure` names it: "loss", or "penalised loss".
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..finding import Finding
from ..objectives.problem import Optimum, Problem
from ..solvers.descent import epoch_work
from ..solvers.history import History
from ..solvers.plan import Plan, eta_limit
from ..solvers.trainer import run
from ..words import Text, figure, sentences, together
from .fixes import TRIAL_WORK, calmer, more_progress
from .symptoms import bounce, lagging, rings_down, slack

ONWARD = Text("The run is heading the right way, but needs longer steps or more of them.")


def _facts(problem: Problem, plan: Plan, **more: Any) -> dict[str, Any]:
    limit = eta_limit(problem, plan.solver)
    own = {"measure": problem.objective_name, "eta": float(plan.eta), "limit": limit, "batch_size": plan.batch_size}
    return own | more


def diverged(problem: Problem, plan: Plan, history: History) -> Finding:
    losses, limit = history.objective, eta_limit(problem, plan.solver)
    measure, eta, start, end, epochs = problem.objective_name, float(plan.eta), losses[0], losses[-1], history.epochs
    if not epochs:
        growth = Text("The {measure} overflowed in the first epoch, and the run was stopped.", measure=measure)
    elif history.diverged:
        growth = Text(
            "The {measure} grew from {start} to {end} in {epochs:#epoch}, and the run was stopped.",
            measure=measure,
            start=start,
            end=end,
            epochs=epochs,
        )
    else:
        growth = Text(
            "The {measure} grew from {start} to {end} in {epochs:#epoch}.",
            measure=measure,
            start=start,
            end=end,
            epochs=epochs,
        )
    if limit and eta > limit:
        cause = Text(
            "It diverged because η = {eta} is above this data's limit, {limit}, so each step overshoots the valley by "
            "more than the last.",
            eta=eta,
            limit=limit,
        )
    elif plan.batch_size < problem.n:
        cause = Text(
            "It diverged because η = {eta} is too large for batches of {batch_size:#row}, which can be much steeper "
            "than the whole data.",
            eta=eta,
            batch_size=plan.batch_size,
        )
    else:
        cause = Text(
            "It diverged because a step of η = {eta} reached a place where the loss is far steeper than before.",
            eta=eta,
        )
    facts = _facts(problem, plan, start=start, end=end, epochs=epochs)
    fix = calmer(problem, plan, history, slack(problem, losses.min()))
    return Finding("diverged", together(growth, cause), fix, facts)


def oscillation(problem: Problem, plan: Plan, history: History, tolerance: float) -> Finding:
    """Overshoot if whole batches would bounce too, and batch noise if they would not."""
    losses = history.objective[-max(5, history.epochs // 4) :]
    measure, low, high = problem.objective_name, losses.min(), losses.max()
    facts = _facts(problem, plan, low=low, high=high, rows=problem.n)
    if figure(low) == figure(high):
        seen = Text("The {measure} stays near {low}.", measure=measure, low=low)
    elif (np.diff(losses) <= 0).all():
        seen = Text(
            "The {measure} falls at every epoch, lately from {high} to {low}, but the weights zigzag.",
            measure=measure,
            low=low,
            high=high,
        )
    elif (np.diff(losses) >= 0).all():
        seen = Text("The {measure} climbs, lately from {low} to {high}.", measure=measure, low=low, high=high)
    else:
        seen = Text("The {measure} jumps between {low} and {high}.", measure=measure, low=low, high=high)
    fix = calmer(problem, plan, history, tolerance)
    if plan.batch_size < problem.n and _full_batches_settle(problem, plan, history, tolerance):
        cause = Text(
            "Each step sees only {batch_size:#row}, and each batch pulls its own way. With all {rows} rows a step, "
            "this η is steady. A lower η, decay or a larger batch averages the noise out.",
            batch_size=plan.batch_size,
            rows=problem.n,
        )
        return Finding("batch_noise", together(seen, cause), fix, facts)
    said = [seen, Text("Steps of η = {eta} leap across the valley instead of into it.", eta=facts["eta"])]
    if facts["limit"] and facts["limit"] <= plan.eta * 1.01 and problem.loss.curvature < np.inf:
        said.append(Text("Below {limit}, full batches are sure to settle.", limit=facts["limit"]))
    return Finding("overshoot", together(*said), fix, facts)


def _full_batches_settle(problem: Problem, plan: Plan, history: History, tolerance: float) -> bool:
    epochs = int(np.clip(TRIAL_WORK / 3 / epoch_work(problem), 12, 120))
    eta = plan.eta / (1 + plan.decay * plan.epochs)
    probe = run(problem, replace(plan, start=history.scaled[-1], eta=eta, decay=0, epochs=epochs, batch_size=problem.n))
    return not probe.diverged and (bounce(probe) <= tolerance or rings_down(plan, probe, probe.objective.min()))


def unfinished(problem: Problem, plan: Plan, history: History, best: Optimum | None) -> Finding:
    measure, end = problem.objective_name, history.objective[-1]
    if best is None:
        state = Text(
            "After {epochs:#epoch} the {measure} is {end}, still falling.", epochs=plan.epochs, measure=measure, end=end
        )
    else:
        state = Text(
            "After {epochs:#epoch} the {measure} is {end}, still above the best possible, {best}.",
            epochs=plan.epochs,
            measure=measure,
            end=end,
            best=best.objective,
        )
    facts = _facts(problem, plan, best=best and best.objective)
    return Finding("unfinished", together(state, ONWARD), more_progress(problem, plan, best), facts)


def weights_behind(problem: Problem, plan: Plan, history: History, best: Optimum) -> Finding | None:
    """In a flat valley the loss arrives long before the weights. One that jitters about its place has arrived."""
    lags = lagging(problem, best, history.scaled[-1 - history.epochs // 10 :])
    steady = np.maximum(lags.min(axis=0), -lags.max(axis=0))
    if steady.max() <= 1:
        return None
    place = np.unravel_index(steady.argmax(), steady.shape)
    own, exact = (float(problem.coefficients(weights)[place]) for weights in (history.scaled[-1], best.weights))
    state = Text(
        "After {epochs:#epoch} the {measure} is near its best, but the weights are not: {column} has {weight}, where "
        "the exact fit has {exact}.",
        epochs=plan.epochs,
        measure=problem.objective_name,
        column=[problem.design.terms[place[-1]]],
        weight=own,
        exact=exact,
    )
    facts = _facts(problem, plan, end=history.objective[-1], best=best.objective)
    return Finding("unfinished", together(state, ONWARD), more_progress(problem, plan, best, flat=True), facts)


def short_of_overfitting(trouble: Finding, fix: dict[str, Any]) -> Finding:
    """For a run whose exact fit overfits. `fix` is a penalty that does better than the run, if one does."""
    if fix:
        advice = Text("Going all the way would overfit, so it needs a penalty first.")
    else:
        advice = Text(
            "Going all the way would overfit, so stopping short protects it. Use fewer features or a lower degree."
        )
    kept = [said for said in sentences(trouble.message) if said != ONWARD]
    return replace(trouble, message=together(*kept, advice), fix=fix)


def class_order(problem: Problem, plan: Plan, history: History, best: Optimum | None) -> Finding | None:
    """Unshuffled batches of sorted rows, where shuffling them is seen to help."""
    if plan.shuffle or plan.batch_size >= problem.n or history.diverged:
        return None
    y = np.atleast_2d(problem.y)
    y = y - y.mean(axis=1, keepdims=True)
    if not np.vdot(y[:, 1:], y[:, :-1]) > 0.5 * np.vdot(y, y):
        return None
    epochs = int(np.clip(TRIAL_WORK / epoch_work(problem), 1, max(plan.epochs, 1)))
    if epochs > plan.epochs:
        return None
    shuffled = run(problem, replace(plan, shuffle=True, epochs=epochs))
    tail = slice(epochs - epochs // 4, epochs + 1)
    if shuffled.diverged:
        return None
    own, other = history.objective[tail].mean(), shuffled.objective[tail].mean()
    if own - other < 0.3 * (own - (best.objective if best else other)) or own <= other:
        return None
    if problem.classes is None:
        seen = Text(
            "The rows are in order of the target and are not shuffled, so each epoch ends leaning toward the last."
        )
    else:
        seen = Text(
            "The rows are sorted by class and are not shuffled, so each epoch ends leaning toward the last class."
        )
    advice = Text(
        "The {measure} stays near {end}; with the rows shuffled it is {shuffled}.",
        measure=problem.objective_name,
        end=own,
        shuffled=other,
    )
    return Finding("class_order", together(seen, advice), {"shuffle": True}, _facts(problem, plan))
