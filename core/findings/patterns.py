"""What the residuals of a finished fit show. One fault can pass for another, so each is sought without the others."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..finding import Cure, Finding
from ..words import Text
from . import influence
from .counts import negative_counts, overdispersed
from .curves import missing_shapes
from .decisions import miscalibrated
from .fans import fanning, log_target
from .leftovers import Leftovers
from .samples import Fit, exact_weights, restricted
from .terms import Terms

SHAPES = ("curved", "interaction")


def patterns(fit: Fit) -> list[Finding]:
    problem = fit.problem
    if problem.n < problem.shape[-1] + 3 or not 0 < 1e-13 * problem.baseline < problem.mean_loss(fit.scores):
        return []
    if problem.classes is not None:
        found = _of_classes(fit)
    else:
        found = _of_counts(fit) if problem.loss.nat else _of_numbers(fit)
    return [finding for finding in found if finding]


def boundary_shapes(fit: Fit) -> list[Finding]:
    """Those of the class that shows the largest. Of many classes, the worst fitted are tried."""
    problem = fit.problem
    misses = np.square(np.atleast_2d(problem.slopes(fit.scores))).sum(axis=1)
    tried = np.argsort(-misses)[: 4 if problem.shape[-1] <= 100 else 1]
    found = [missing_shapes(Leftovers.of(problem, fit.scores, k), fit.terms, len(tried))[0] for k in tried]
    return max(found, key=lambda shapes: shapes[0].fields["share"] if shapes else 0)


def _of_classes(fit: Fit) -> list[Finding | None]:
    problem, shapes = fit.problem, boundary_shapes(fit)
    if shapes:
        return [*shapes]
    off = miscalibrated(problem.train.codes, fit.scores.T, problem.train.weights)
    cause = Text("No one term explains it: several may be missing, or some labels may be wrong.")
    return [influence.decisive(fit) or (off and off.adding(cause))]


def _of_counts(fit: Fit) -> list[Finding | None]:
    shapes, left = missing_shapes(Leftovers.of(fit.problem, fit.scores), fit.terms)
    row = influence.alone(fit) or (None if shapes else influence.decisive(fit))
    return [*shapes, row, overdispersed(fit, left)]


def _of_numbers(fit: Fit) -> list[Finding | None]:
    problem, terms, y = fit.problem, fit.terms, fit.problem.y
    straight = Leftovers.of(problem, fit.scores)
    shapes, left = missing_shapes(straight, terms)
    far = influence.strays(fit) if np.isin(y, [y.min(), y.max()]).mean() < 1 else None
    if far:
        usual = np.flatnonzero(~np.isin(fit.rows, far.rows))
        others = Terms(terms.X[usual], terms.names)
        rest = Leftovers.of(problem, fit.scores, rows=usual) if problem.loss.quadratic else _refitted(fit, usual)
        without = missing_shapes(rest, others)
        # A curve can be bent to meet one stray. It is real if the other rows show it, or if it smoothly meets several.
        smooth = len(far.rows) > 1 and any(cure.action in ("square", "log") for own in shapes for cure in own.cures[:1])
        if shapes and (without[0] or smooth) and not _has_tails(left.residuals):
            far = None
        else:
            (shapes, left), terms = without, others
    fan = fanning(left, terms, has_errors=not problem.regulariser)
    row = influence.alone(fit)
    if far and far.matter and not row and (not (shapes or fan) or (far.pull > 1 and far.distance > 20)):
        row = influence.pulled(fit, far)
    elif not row and (far or all(shape.fields["share"] < 0.15 for shape in shapes)):
        row = influence.decisive(fit)
    found = [*shapes, fan] if fan else shapes
    negative = negative_counts(fit)
    if found and (logged := log_target(straight, y)):
        found = [_with_log(finding, *logged) for finding in found]
    return [negative, *found, row]


def _refitted(fit: Fit, rows: Array) -> Leftovers:
    """A clipped slope has lost how far off the fit was, so the other rows get a fit of their own."""
    rest = restricted(fit.problem, rows)
    return Leftovers.of(rest, exact_weights(rest, fit.weights) @ rest.Z.T)


def _has_tails(residuals: Array) -> bool:
    sizes = np.abs(residuals - np.median(residuals))
    return bool(sizes.max() > 6.5 * np.median(sizes))


def _with_log(finding: Finding, cure: Cure, error: float) -> Finding:
    """`error` is the log target's, on unseen rows, over the present one."""
    if finding.kind in SHAPES and error > 1 - finding.fields["share"] / 2:
        return finding
    if error < (1 - 0.9 * finding.fields["share"] if finding.kind in SHAPES else 1.1):
        advice = Text("The target behaves as if its causes multiplied: its log is the better thing to predict.")
        return replace(finding.adding(advice), cures=(cure, *finding.cures))
    return replace(finding, cures=(*finding.cures, cure))
