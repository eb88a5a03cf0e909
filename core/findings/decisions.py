"""Findings about what a classifier says: the classes that it never names, and probabilities that do not hold."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array, average
from ..evaluation.calibration import calibration_table
from ..evaluation.metrics import decide, log_probabilities, ranking
from ..finding import Cure, Evidence, Finding, fix_as_cures
from ..words import Text, rounded, together
from .samples import effective_rows

MOST_DECISIONS = 30_000  # rows that are looked at: a class of one in a thousand still has thirty


@dataclass(frozen=True)
class Decisions:
    """Rows' classes, with the model's scores for them: log-odds (n,), or a score for each class (n, K)."""

    classes: Array
    codes: Array
    scores: Array
    repeats: Array | None
    priors: Array  # the classes' shares, as the model takes them to be
    levelling: dict[str, Any]  # the settings that would make it take them as equal, if it has any

    def shifted(self, priors: Array) -> Array:
        """The scores that Bayes' rule gives under other priors."""
        shift = np.log(priors / self.priors)
        return np.asarray(self.scores + (shift if self.scores.ndim == 2 else shift[1] - shift[0]))

    def tally(self, codes: Array) -> Array:
        return np.bincount(codes, self.repeats, len(self.classes))

    def recalls(self, decided: Array) -> Array:
        """The share of each class's rows that are found; NaN for a class with none here."""
        found = np.bincount(
            self.codes, (decided == self.codes) * (1 if self.repeats is None else self.repeats), len(self.classes)
        )
        counts = self.tally(self.codes)
        return np.asarray(found / np.where(counts > 0, counts, np.nan))


def imbalanced(seen: Decisions, threshold: float) -> Finding | None:
    """A class that is hardly ever predicted, because it is rare or because of the threshold."""
    decided, counts, K = decide(seen.scores, threshold), seen.tally(seen.codes), len(seen.classes)
    shares, claims, recalls = counts / counts.sum(), seen.tally(decided) / counts.sum(), seen.recalls(decided)
    level = seen.shifted(np.full(K, 1 / K))
    gain = np.nanmean(seen.recalls(decide(level))) - np.nanmean(recalls)
    lost = (shares * K <= 0.4) & (recalls < 0.1)
    if K == 2 and gain > 0.05:
        lost |= (recalls < 0.1) & (abs(threshold - 0.5) > 0.1)
    scarce = (shares * K <= 0.6) & (claims <= np.minimum(0.1 / K, 0.55 * shares)) & (recalls < 0.4)
    for k in sorted(np.flatnonzero(lost | scarce), key=lambda k: (recalls[k], -shares[k]))[:5]:
        own = log_probabilities(seen.scores)[:, k] if K > 2 else seen.scores * (2 * k - 1)
        ranked = ranking(seen.codes == k, own)
        if ranked and (lost[k] or ranked.roc_area >= 0.68):
            facts = {"name": [seen.classes[k]], "code": int(k), "roc_area": ranked.roc_area, "threshold": threshold}
            said = Text(
                "One class holds {share:.1%} of the rows, but is predicted for {claimed:.1%}: {recall:.0%} of it is "
                "found.",
                share=float(shares[k]),
                claimed=float(claims[k]),
                recall=float(recalls[k]),
            )
            return _starved(seen, threshold, said, facts, helps=bool(gain > 0.03 and ranked.roc_area > 0.55))
    return None


def _starved(seen: Decisions, threshold: float, said: Text, facts: dict[str, Any], helps: bool) -> Finding:
    two, prior = len(seen.classes) == 2, float(seen.priors[-1])
    prior = rounded(prior) if prior < 0.9 else 1 - rounded(1 - prior)
    area = facts["roc_area"]
    # Equal priors put the best threshold at ½, so they help only there.
    fix = seen.levelling if helps and (not two or abs(threshold - 0.5) <= 0.1) else {}
    cures = fix_as_cures(fix)
    if helps and two:
        advice = Text(
            "The model ranks rows better than that (ROC area {roc_area:.2f}): move the threshold to {prior}.",
            roc_area=area,
            prior=prior,
        )
        cures = (Cure("threshold", value=prior), *cures)
    elif helps:
        advice = Text(
            "The model ranks rows better than that (ROC area {roc_area:.2f}): let all classes count alike.",
            roc_area=area,
        )
    else:
        advice = Text(
            "Favouring it would lose about as much in the other classes (ROC area {roc_area:.2f}).", roc_area=area
        )
    return Finding("imbalanced", together(said, advice), fix, facts | {"prior": prior}, cures, Evidence("confusion"))


def miscalibrated(codes: Array, scores: Array, weights: Array | None) -> Finding | None:
    """Do the rows given about one probability bear it out, in groups of a few dozen or more?"""
    rows = effective_rows(len(codes), weights)
    if rows < 40:
        return None
    table = calibration_table(codes, scores, weights, bins=int(min(10, rows // 20)))
    said, seen, counts = (table[name].to_numpy() for name in ("predicted", "observed", "count"))
    shares = counts / counts.sum()
    # One surprise among near-certain rows is no pattern, so a group's variance is at least that of one such row.
    variances = (said * (1 - said) + 1 / (shares * rows)) / (shares * rows)
    gap = float(np.sqrt(max(shares @ ((seen - said) ** 2 - variances), 0)))
    if gap < 0.05 or chdtrc(len(said), ((seen - said) ** 2 / variances).sum()) > 0.002:
        return None
    worst = int(np.argmax(shares * (seen - said) ** 2))
    sure = float(average(np.exp(log_probabilities(scores).max(axis=1)), weights))
    right = float(average(decide(scores) == codes, weights))
    facts = {"sure": sure, "right": right, "said": float(said[worst]), "seen": float(seen[worst]), "gap": gap}
    if sure > right + 0.03:
        message = Text(
            "The probabilities are overconfident: the model is {sure:.0%} sure on average, and {right:.0%} right.",
            sure=sure,
            right=right,
        )
    else:
        message = Text(
            "The probabilities do not hold: where the model says {said:.0%}, it comes true in {seen:.0%} of rows.",
            said=facts["said"],
            seen=facts["seen"],
        )
    return Finding("miscalibrated", message, facts=facts, evidence=Evidence("calibration"))
