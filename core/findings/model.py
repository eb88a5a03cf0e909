"""The Model part of the verdict on a run that minimises a loss: is what it found any good?"""

import numpy as np

from ..arrays import Array, average, spread_out
from ..finding import Finding
from ..objectives.problem import Problem
from ..words import Text
from .columns import collinear
from .decisions import MOST_DECISIONS, Decisions
from .diagnosis import Part, notes_last
from .inflation import unstable
from .overfitting import Freedom, fails_its_test, overfit, overpenalised
from .patterns import SHAPES, patterns
from .skill import explained, unskilled

FEWEST_SPARE = 5  # rows beyond the weights, for an absence of findings to mean anything


def too_few(rows: int, weights: int) -> Text:
    return Text(
        "With {rows:#row} for {weights:#weight}, too few are left over to check the model.", rows=rows, weights=weights
    )


def _notes(problem: Problem) -> list[Finding]:
    return notes_last([collinear(problem.design, sparse=not problem.regulariser.smooth)])


def of_arrived(freedom: Freedom, loss: float) -> Part:
    fit, problem = freedom.fit, freedom.fit.whole
    # Learnt noise, or a penalty's bias, leaves residuals that say nothing of the model's shape.
    cause = overfit(freedom, freedom.trials.exact, loss) if freedom.crowded else None
    cause = cause or overpenalised(fit, freedom.plan, loss) or fails_its_test(freedom, loss)
    if cause:
        return Part([cause, *_notes(problem)], "")
    found = patterns(fit)
    shapes, rest = [f for f in found if f.kind in SHAPES], [f for f in found if f.kind not in SHAPES]
    poor = unskilled(problem, fit.weights, loss, fit.observations)
    if poor and (poor.fix or not any(finding.kind == "influential" for finding in rest)):
        found = explained(poor, shapes) + ([] if poor.fix else rest)
    found.sort(key=lambda finding: finding.kind == "curved" and not finding.cures)  # what can be cured comes first
    findings = notes_last([*found, unstable(fit), *_notes(problem)])
    if not problem.baseline:
        return Part(
            findings, Text("The target never varies, so there is nothing for a model to explain."), judged=False
        )
    if fit.observations < problem.design.basis.whiten.shape[1] + FEWEST_SPARE and not problem.regulariser:
        return Part(findings, too_few(problem.n, problem.size), judged=False)
    share = 1 - loss / problem.baseline
    if problem.classes is not None:
        sound = Text(
            "The model removes {share:.0%} of a constant's loss, and its mistakes show no clear pattern.", share=share
        )
    else:
        sound = Text(
            "The model removes {share:.0%} of a constant's loss, and its residuals show no clear pattern.", share=share
        )
    return Part(findings, sound)


def of_separable(freedom: Freedom, loss: float) -> Part:
    found = overfit(freedom, freedom.as_run, loss) if freedom.crowded else None
    unknown = Text(
        "With no finite optimum, the weights and probabilities depend on where the solver stopped, so they cannot be "
        "judged."
    )
    return Part(notes_last([found, *_notes(freedom.fit.whole)]), unknown, judged=False)


def of_unfinished(freedom: Freedom, loss: float, doomed: bool) -> Part:
    """`doomed` says that the exact fit overfits. The run may have begun to already."""
    problem = freedom.fit.whole
    found = overfit(freedom, freedom.as_run, loss) if doomed else None
    if doomed:
        unknown = Text(
            "The run has not arrived, but cross-validation shows that the fit it is heading for would overfit."
        )
    elif loss < 0.99 * problem.baseline:
        unknown = Text(
            "So far the model removes {share:.0%} of a constant's loss. Its shape cannot be judged until the run "
            "arrives.",
            share=1 - loss / problem.baseline,
        )
    else:
        unknown = Text(
            "So far the model is no better than a constant. Its columns cannot be judged until the run arrives."
        )
    return Part(notes_last([found, *_notes(problem)]), unknown, judged=False)


def of_unsettled(problem: Problem) -> Part:
    unknown = Text("The run has not settled, so its weights say nothing yet about how good this model can be.")
    return Part(_notes(problem), unknown, judged=False)


def decisions_of(problem: Problem, weights: Array) -> Decisions | None:
    if problem.classes is None:
        return None
    rows, train = spread_out(problem.n, MOST_DECISIONS), problem.train
    shares = np.atleast_1d(average(problem.y, train.weights))
    priors = shares if len(shares) > 1 else np.append(1 - shares, shares)
    levelling = {"class_weight": "balanced"} if np.ptp(priors) > 1e-6 else {}
    y = problem.y[..., rows]
    codes = y.argmax(axis=0) if y.ndim == 2 else y.astype(np.intp)
    scores = (problem.Z if len(rows) == problem.n else problem.Z[rows]) @ weights.T
    repeats = None if train.repeats is None else train.repeats[rows]
    return Decisions(problem.classes, codes, scores, repeats, priors, levelling)
