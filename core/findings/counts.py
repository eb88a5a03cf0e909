"""Findings about counts: more scatter than Poisson allows, and a straight line that predicts fewer than none."""

import numpy as np
from scipy.special import chdtrc

from ..arrays import average
from ..evaluation.statistics import dispersion
from ..finding import Cure, Evidence, Finding
from ..objectives.losses import PoissonDeviance
from ..objectives.penalty import Penalty
from ..words import Text, together
from .leftovers import Leftovers
from .samples import Fit, effective_rows
from .trials import Trials


def overdispersed(fit: Fit, left: Leftovers) -> Finding | None:
    """`left` is what remains after any missing curve, which would pass for scatter."""
    problem = fit.problem
    spare = effective_rows(problem.n, problem.train.weights) - left.Q.shape[1]
    if not problem.loss.nat or spare < 2:
        return None
    pearson = left.residuals**2 / problem.loss.nat
    # Rare counts have a few huge residuals by nature, so the excess must outlast the largest.
    excess = (pearson.sum() - max(pearson.max() - 10 * np.median(pearson) - 10, 0)) / left.spare
    rare = float(np.mean(1 / np.maximum(problem.loss.predict(fit.scores), 0.05)))
    freedom = spare / (1 + rare / 2)
    if excess < 1.5 or chdtrc(freedom, excess * freedom) > 0.005:
        return None
    if fit.whole.regulariser:  # it has no standard errors to mend
        message = Text(
            "The counts vary {dispersion} times as much about the fit as this model assumes. The fitted means stand.",
            dispersion=float(pearson.sum() / left.spare),
        )
        return Finding("overdispersed", message, evidence=Evidence("residuals"))
    ratio = dispersion(fit.whole, fit.weights)
    message = Text(
        "The counts vary {dispersion} times as much about the fit as this model assumes. The fitted means stand, but "
        "the true standard errors are about {factor:.1f} times the usual ones, whose p-values are too small.",
        dispersion=ratio,
        factor=ratio**0.5,
    )
    return Finding("overdispersed", message, cures=(Cure("robust_errors"),), evidence=Evidence("residuals"))


def negative_counts(fit: Fit) -> Finding | None:
    problem, y = fit.problem, fit.problem.y
    if y.min() < 0 or y.max() <= 1 or (y % 1).any():
        return None
    below = fit.scores < -0.01 * y.std()
    share = float(average(fit.scores < 0, problem.train.weights))
    if share < 0.02 or below.sum() < 2:
        return None
    trials, helps = Trials(problem), False
    if trials.possible:
        loss = PoissonDeviance()
        means = loss.predict(trials.by_loss(loss, Penalty(l2=1e-6)))
        # Squared error is the line's own ground; by the deviance, a mean below zero is infinitely wrong.
        helps = trials.loss(means) < 1.1 * trials.loss(trials.exact)
    if not helps and share < 0.05:
        return None
    seen = Text(
        "The target is a whole number that is never below zero, but {share:.1%} of the predictions are, down to "
        "{lowest}.",
        share=share,
        lowest=float(fit.scores.min()),
    )
    if helps:
        advice, cures = Text("Poisson regression predicts only positive counts."), [Cure("model", value="poisson")]
    else:
        advice, cures = Text("Poisson regression predicts these rows worse, so read such predictions as zero."), []
    return Finding("negative_counts", together(seen, advice), cures=tuple(cures), evidence=Evidence("residuals"))
