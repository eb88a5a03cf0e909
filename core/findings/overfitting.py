"""A model that is too free or too tightly held, and the penalty or degree that cross-validation prefers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array, average, mean_squares
from ..finding import Cure, Evidence, Finding, fix_as_cures
from ..lazy import lazy
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem
from ..solvers.descent import epoch_work
from ..solvers.plan import Plan
from ..words import Text, rounded, together
from .fixes import TRIAL_WORK, under_penalty
from .samples import Fit, exact_weights
from .skill import chance, free_weights, luck
from .trials import Trials

L2_RUNGS = (10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 1e-4)
L1_RUNGS = (0.6, 0.35, 0.2, 0.1, 0.05, 0.02)  # as shares of the l1 that leaves no weight


@dataclass(frozen=True)
class Option:
    change: dict[str, Any]
    scores: Array  # of the held rows
    loss: float


def _l2_unit(problem: Problem) -> float:
    """Where the loss bends more with larger targets, as on counts, the penalty has to keep up."""
    return float(np.mean(problem.loss.steepest(problem.y))) / 2 if problem.loss.curvature == np.inf else 1.0


def _tried(trials: Trials, changes: list[dict[str, Any]]) -> list[Option]:
    """From the strongest penalty down, until the loss is clearly past its lowest."""
    options: list[Option] = []
    penalties = [replace(trials.problem.regulariser, **change) for change in changes]
    for change, scores in zip(changes, trials.penalised(penalties), strict=True):
        options.append(Option(change, scores, trials.loss(scores)))
        if len(options) > 4 and min(o.loss for o in options[-2:]) > 1.1 * min(o.loss for o in options):
            break
    return options


def _best(options: list[Option]) -> Option | None:
    return min(options, key=lambda option: option.loss, default=None)


@dataclass(frozen=True, eq=False)
class Freedom:
    """How a run, its exact fit and some tamer models do on rows that they have not seen."""

    fit: Fit
    plan: Plan

    @lazy
    def trials(self) -> Trials:
        return Trials(self.fit.problem if self.fit.tallied else self.fit.whole)

    @lazy
    def crowded(self) -> bool:
        """With ten rows for each weight, or five of the rarer classes, there is little chance to learn noise."""
        problem, rows = self.fit.whole, self.fit.observations
        if problem.classes is not None:
            rows *= min(1, 2 * (1 - np.bincount(problem.train.codes).max() / problem.n))
        fewest = 2 if problem.classes is None else 4
        return bool(free_weights(problem) >= fewest and rows < 10 * free_weights(problem) and self.trials.possible)

    @lazy
    def ridges(self) -> list[Option]:
        problem = self.trials.problem
        rungs = [rounded(_l2_unit(problem) * l2) for l2 in L2_RUNGS[0 if problem.classes is None else 2 :]]
        return _tried(self.trials, [{"l2": l2} for l2 in rungs if l2 > problem.regulariser.l2])

    @lazy
    def tamed(self) -> Option | None:
        """More of the penalty in use. L1 also gets its turn where there are many columns to choose among."""
        problem, l1 = self.trials.problem, self.trials.problem.regulariser.l1
        ridge = None if l1 else _best(self.ridges)
        if not l1 and (problem.regulariser or problem.shape[-1] <= 20):
            return ridge
        rungs = [rounded(share * problem.largest_l1) for share in L1_RUNGS]
        lasso = _best(_tried(self.trials, [{"l1": rung} for rung in rungs if rung > l1]))
        return ridge if ridge and (not lasso or ridge.loss < 1.05 * lasso.loss) else lasso

    @lazy
    def lowered(self) -> Option | None:
        """The lowest degree that does about as well as any."""
        options: list[Option] = []
        for columns in self.fit.terms.degree_ends[:-1]:
            scores = self.trials.narrowed(columns)
            options.append(Option({"columns": columns}, scores, self.trials.loss(scores)))
            if options[-1].loss > 5 * min(option.loss for option in options):
                break
        least = min((option.loss for option in options), default=0.0)
        return next((option for option in options if option.loss <= 1.1 * least), None)

    @lazy
    def as_run(self) -> Array | None:
        """The held rows' scores from runs like this one, where these are cheap enough."""
        if not self.plan.iterative:
            return self.trials.exact
        cheap = self.plan.epochs * epoch_work(self.trials.problem) <= 3 * TRIAL_WORK
        return self.trials.by_descent(self.plan) if cheap else None

    def overfits(self, scores: Array, train_loss: float) -> bool:
        """Is the loss on unseen rows well above the train loss, and well above a tamer model's?"""
        trials, loss = self.trials, self.trials.loss(scores)
        if loss < 1.5 * train_loss or loss < 1e-9 * trials.problem.baseline:
            return False
        best = _best([option for option in (self.tamed, self.lowered) if option])
        if best and best.loss < 0.7 * loss and loss - best.loss > 0.01 * trials.problem.baseline:
            return loss > 3 * best.loss or trials.surety(scores, best.scores) > 1.5
        # A fit that meets its own rows and misses all others is overfitted, whether or not anything helps.
        return loss > 20 * train_loss and loss > 0.7 * trials.loss(trials.constant)

    def fix_for(self, scores: Array) -> dict[str, Any]:
        """The best penalty, if it beats these scores and does not merely silence a model that a lower degree saves."""
        trials, tamed, lowered = self.trials, self.tamed, self.lowered
        if tamed is None or tamed.loss > 0.97 * trials.loss(scores):
            return {}
        if lowered and lowered.loss < 0.9 * tamed.loss and tamed.loss > 0.8 * trials.loss(trials.constant):
            return {}
        return under_penalty(self.fit.whole, self.plan, tamed.change)

    def finite_fix(self) -> dict[str, Any]:
        """For separable classes: the strongest L2 that costs next to nothing on unseen rows."""
        if self.fit.whole.n < 10:  # too few to hold any out, and too few for the choice to matter
            return under_penalty(self.fit.whole, self.plan, {"l2": 0.01})
        trials = self.trials
        if not trials.possible or (now := self.as_run) is None:
            return {}
        if self.crowded and (fix := self.fix_for(now)):
            return fix
        little, options = (
            0.03 * trials.problem.baseline,
            [option for option in self.ridges if option.change["l2"] >= 0.001],
        )
        enough = min(trials.loss(now) + 2 * little, min((option.loss for option in options), default=0) + little)
        sound = (option for option in options if option.loss <= enough)
        # Two rows either way are chance.
        chosen = next((o for o in sound if trials.skill(o.scores) >= trials.skill(now) - 2.5 / len(trials.held)), None)
        return under_penalty(self.fit.whole, self.plan, chosen.change) if chosen else {}


def overfit(freedom: Freedom, scores: Array | None, train_loss: float) -> Finding | None:
    """`scores` are the held rows'."""
    if scores is None or not freedom.overfits(scores, train_loss):
        return None
    problem = freedom.fit.whole
    message = Text(
        "With {weights:#weight} for {rows:#row}, the model has learnt noise: its loss is {loss} on its own rows, but "
        "{held_loss} on rows held out in cross-validation.",
        weights=problem.size,
        rows=problem.n,
        loss=train_loss,
        held_loss=freedom.trials.loss(scores),
    )
    return _overfit(freedom, scores, message)


def fails_its_test(freedom: Freedom, train_loss: float) -> Finding | None:
    """Test rows can show what cross-validation misses, such as a polynomial that goes wild past its last row."""
    problem, weights = freedom.fit.whole, freedom.fit.weights
    if not freedom.crowded or len(problem.Z_test) < 2:
        return None
    losses = problem.loss.rows(weights @ problem.Z_test.T, problem.y_test)
    test_loss = float(average(losses, problem.test.weights))
    # Few rows give a noisy mean, so the gap must be far beyond what their number explains.
    if test_loss < max((3 + 20 / len(losses)) * train_loss, problem.baseline / 2):
        return None
    message = Text(
        "With {weights:#weight} for {rows:#row}, the model fits its own rows (loss {loss}) far better than the test "
        "rows ({test_loss}).",
        weights=problem.size,
        rows=problem.n,
        loss=train_loss,
        test_loss=test_loss,
    )
    return _overfit(freedom, freedom.trials.exact, message)


def _overfit(freedom: Freedom, scores: Array, message: Text) -> Finding:
    loss = freedom.trials.loss(scores)
    fix, lowered, tamed = freedom.fix_for(scores), freedom.lowered, freedom.tamed
    cures, cured = fix_as_cures(fix), tamed.loss if tamed and fix else np.inf
    advice = Text("With a stronger penalty, cross-validation gives {cured}.", cured=cured)
    if lowered and lowered.loss < loss:
        lower = Cure("lower_degree", value=lowered.change["columns"])
        if cured < 0.9 * lowered.loss:
            cures = (*cures, lower)
        else:
            cures, advice = (
                (lower, *cures),
                Text("With a lower degree, cross-validation gives {cured}.", cured=lowered.loss),
            )
    if not cures:
        advice = Text("No penalty helps: it needs more rows, or fewer features.")
    facts = {"held_loss": loss, "cured": loss}  # the advice's own number wins
    return Finding("overfit", together(message, advice), fix, facts, cures, Evidence("validation"))


def overpenalised(fit: Fit, plan: Plan, loss: float) -> Finding | None:
    problem = fit.problem
    if not problem.regulariser or not problem.baseline:
        return None
    ladder, trials = _weaker(fit.whole), Trials(problem)
    own = problem.mean_loss(fit.weights @ problem.Z.T)
    if not trials.possible:
        return None
    # One fit settles most cases: what a weak penalty cannot gain on its own rows, it will not gain on others.
    least = problem.mean_loss(exact_weights(problem.penalised(**ladder[-1]), fit.weights) @ problem.Z.T)
    if not _costly(own, least, problem.baseline, problem.baseline):
        return None
    now, options = trials.loss(trials.exact), _tried(trials, ladder)
    best, constant = min(options, key=lambda option: option.loss), trials.loss(trials.constant)
    plain = own - least > 3 * luck(chance(problem), free_weights(problem))
    sure = plain or trials.surety(trials.exact, best.scores) > 2.5
    if not sure or not _costly(now, best.loss, constant, problem.baseline):
        return None
    chosen = next(option for option in options if option.loss <= best.loss + 0.02 * min(now - best.loss, constant))
    weights = fit.weights[..., problem.design.first :]
    if weights.any():
        seen = Text("The penalty holds the weights too near zero.")
    else:
        seen = Text("The penalty holds every weight at zero, though these columns do say something about the target.")
    advice = Text(
        "In cross-validation the loss is {held_loss}, and a weaker penalty brings it down to {cured}.",
        held_loss=now,
        cured=chosen.loss,
    )
    facts = {"loss": loss, "nonzero": int(np.count_nonzero(weights))}
    fix = under_penalty(fit.whole, plan, chosen.change)
    return Finding("overpenalised", together(seen, advice), fix, facts, fix_as_cures(fix), Evidence("validation"))


def _costly(loss: float, least: float, constant: float, baseline: float) -> bool:
    """Does the penalty add a fifth to the loss, or take away most of what the columns could give?"""
    cost = loss - least
    return cost > max(0.2 * least, 0.08 * baseline) or cost > max(0.6 * (constant - least), 0.02 * baseline)


def _weaker(problem: Problem) -> list[dict[str, Any]]:
    penalty: Penalty = problem.regulariser
    bend = float(np.mean(problem.loss.steepest(problem.y)))
    # Beyond these strengths a penalty leaves nothing, so the search begins at them.
    tops = {"l1": problem.largest_l1, "l2": 10 * bend * float(mean_squares(problem.Z, problem.train.weights).max())}
    now = {name: min(strength, tops[name]) for name, strength in (("l1", penalty.l1), ("l2", penalty.l2)) if strength}
    return [{name: rounded(strength / 4**rung) for name, strength in now.items()} for rung in range(1, 8)]
