"""The verdict on a classifier with no solver to blame: the Gaussian classifier and LDA."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array, average, spread_out
from ..evaluation.metrics import decide, row_log_losses
from ..finding import Cure, Evidence, Finding, fix_as_cures
from ..lazy import lazy
from ..linalg.design import Design
from ..objectives.losses import CrossEntropy, SoftmaxCrossEntropy
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem, Task
from ..objectives.rows import Rows
from ..words import Text
from .columns import collinear
from .decisions import Decisions, miscalibrated
from .diagnosis import Diagnosis, Part, notes_last
from .model import FEWEST_SPARE, too_few
from .patterns import boundary_shapes
from .samples import ENOUGH_ROWS, Fit, effective_rows, exact_weights
from .skill import explained, no_skill
from .trials import MOST_LOSS, MOST_WORK, splits, surety

Refit = Callable[[dict[str, Any], Array, Array], Array]  # other settings, training rows, held rows → their scores
EXACT = Text("This model is fitted exactly, in one step, from the classes' means and spreads.")


@dataclass(frozen=True, eq=False)
class Densities:
    """A fitted model, as the verdict needs it. `seen` holds the given `rows` of the design."""

    design: Design
    rows: Array
    seen: Decisions
    shares: Array
    settings: dict[str, Any]
    linear: bool
    refit: Refit | None  # None for a direction that was chosen by hand

    @lazy
    def scores(self) -> Array:
        """Other priors than the classes' shares raise the loss on purpose, so the fit is judged without them."""
        return self.seen.shifted(self.shares)

    @lazy
    def loss(self) -> float:
        return float(average(row_log_losses(self.seen.codes, self.scores), self.seen.repeats))

    @property
    def baseline(self) -> float:
        return float(-self.shares @ np.log(self.shares))

    @lazy
    def _splits(self) -> list[tuple[Array, Array]]:
        work = len(self.rows) * self.design.Z.shape[1] ** 2
        whole = len(np.unique(self.seen.codes)) == len(self.shares)
        return splits(self.seen.codes, work) if whole and len(self.rows) >= 6 and work <= MOST_WORK else []

    @property
    def can_try(self) -> bool:
        return self.refit is not None and bool(self._splits)

    @lazy
    def _held(self) -> Array:
        return np.concatenate([held for _, held in self._splits])

    @property
    def weights(self) -> Array | None:
        return None if self.seen.repeats is None else self.seen.repeats[self._held]

    def tried(self, change: dict[str, Any]) -> "Outcome":
        assert self.refit is not None
        scores = np.concatenate([self.refit(change, self.rows[a], self.rows[b]) for a, b in self._splits])
        codes = self.seen.codes[self._held]
        losses = np.minimum(row_log_losses(codes, scores), MOST_LOSS)
        right = float(average(decide(scores) == codes, self.weights))
        return Outcome(change, losses, float(average(losses, self.weights)), right)

    @lazy
    def now(self) -> "Outcome":
        return self.tried({})

    @lazy
    def better(self) -> "Outcome | None":
        """The shrinkage or covariance with the least loss on unseen rows, if that helps and costs no accuracy."""
        if not self.can_try:
            return None
        kind = self.settings.get("covariance")
        changes: list[dict[str, Any]] = []
        if kind != "diagonal":
            changes += [{"shrinkage": share} for share in (0.1, 0.5, 0.9) if share > self.settings["shrinkage"]]
        if kind:
            changes += [{"covariance": other} for other in ("shared", "per_class") if other != kind]
        sound = [
            o for o in map(self.tried, changes) if o.loss < 0.95 * self.now.loss and o.right > self.now.right - 0.01
        ]
        return min(sound, key=lambda outcome: outcome.loss, default=None)

    def with_fix(self, finding: Finding) -> Finding:
        fix = self.better.change if self.better else {}
        return replace(finding, fix=fix, cures=(*fix_as_cures(fix), *finding.cures))


@dataclass(frozen=True)
class Outcome:
    """On the held rows."""

    change: dict[str, Any]
    losses: Array
    loss: float
    right: float


def diagnose_densities(model: Densities) -> Diagnosis:
    seen, design = model.seen, model.design
    margins = np.abs(model.scores) if model.scores.ndim == 1 else np.ptp(model.scores, axis=1)
    training = []
    if np.median(margins) > 1e7:
        message = Text(
            "Along some direction the classes differ, but no class has any spread. That direction alone decides, and "
            "every probability is 0 or 1. More rows, or fewer features, would give the model something to estimate."
        )
        training.append(Finding("separable", message))
    rows = effective_rows(len(design.Z), design.row_weights)
    overfit = _overfit(model, rows)
    findings = notes_last([*([overfit] if overfit else _misfits(model, rows)), collinear(design)])
    if training or rows < design.Z.shape[1] + FEWEST_SPARE:
        unknown = too_few(len(design.Z), design.Z.shape[1])
        if training:
            unknown = Text("Probabilities that are all 0 or 1 cannot be judged.")
        return Diagnosis(Part(training, EXACT), Part(findings, unknown, judged=False), decisions=seen)
    right = float(average(decide(model.scores) == seen.codes, seen.repeats))
    sound = Text("It tells the classes apart in {right:.0%} of its rows, with no clear fault.", right=right)
    return Diagnosis(Part([], EXACT), Part(findings, sound), decisions=seen)


def _overfit(model: Densities, rows: float) -> Finding | None:
    columns = len(model.design.unit)
    each = rows if model.linear else rows * model.shares.min()
    if columns < 3 or each >= 8 * columns or not model.can_try or model.now.loss < 1.5 * model.loss:
        return None
    now, better = model.now, model.better
    helped = (
        better is not None
        and better.loss < min(0.7 * now.loss, now.loss - 0.1 * model.baseline)
        and surety(now.losses, better.losses, model.weights) > 1.5
    )
    if not helped and now.loss < max(3 * model.loss, model.baseline):
        return None
    message = Text(
        "The loss is {loss} on the model's own rows, but {held_loss} on rows held out in cross-validation: {rows} rows "
        "are too few to estimate how {columns} columns vary together.",
        loss=model.loss,
        held_loss=now.loss,
        rows=len(model.design.Z),
        columns=columns,
    )
    return model.with_fix(Finding("overfit", message, evidence=Evidence("validation")))


def _misfits(model: Densities, rows: float) -> list[Finding]:
    seen, K = model.seen, len(model.shares)
    shapes = [model.with_fix(shape) for shape in _shapes(model)] if model.linear and model.refit else []
    off = None if shapes else miscalibrated(seen.codes, model.scores, seen.repeats)
    if off:
        cause = Text("The classes are not shaped as this model assumes. Logistic regression assumes no shape.")
        return [model.with_fix(replace(off.adding(cause), cures=(Cure("model", value="logistic"),)))]
    # A density that is wrongly shaped can have a poor loss, and still classify well.
    found = np.nanmean(seen.recalls(decide(seen.shifted(np.full(K, 1 / K)))))
    poor = no_skill(model.loss, model.baseline, 0.5 / rows, len(model.design.unit) * (K - 1), classes=True)
    return explained(poor if found < 1 / K + 0.15 else None, shapes)


def _shapes(model: Densities) -> list[Finding]:
    """What no straight boundary can follow shows best beside the best one, which is logistic regression's."""
    design, seen, K = model.design, model.seen, len(model.shares)
    some = spread_out(len(model.rows), ENOUGH_ROWS)
    codes, size = seen.codes[some], design.Z.shape[1] * K
    if len(some) < 5 * size or len(some) * size**2 > 2e8 or len(np.unique(codes)) < K:
        return []
    repeats = None if seen.repeats is None else seen.repeats[some]
    X = design.as_features(design.Z[model.rows[some]])
    own = Design(replace(X, values=X.values * design.finite_unit + design.centre), row_weights=repeats)
    y = np.asarray(codes if K == 2 else codes == np.arange(K)[:, None], dtype=np.float64)
    loss = CrossEntropy() if K == 2 else SoftmaxCrossEntropy()
    problem = Problem(Task(own, Rows(own.Z, y, repeats), Rows(own.Z[:0], y[..., :0]), loss, seen.classes))
    weights = exact_weights(replace(problem, regulariser=Penalty(l2=1e-5)))
    return boundary_shapes(Fit(problem, weights))
