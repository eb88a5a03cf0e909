"""Findings about a finished fit of any model: does it generalise, and does it predict anything?"""

import numpy as np

from ..arrays import Array, average
from ..evaluation.metrics import decide, ranking
from ..finding import Finding


def stands_above(train: Array, test: Array, parameters: int, baseline: float) -> bool:
    """Is the test loss well above the train loss, given each row's loss times its weight?"""
    # With 50 rows for each parameter, chance cannot be fitted; a gap then has another cause.
    if len(test) < 2 or parameters * 50 < len(train):
        return False
    # Every fit does a little better on its own rows. The gap must matter, beside the loss and the task.
    if test.mean() - train.mean() < max(train.mean() / 4, min(baseline / 10, 2 * train.mean() + baseline / 1000)):
        return False
    if test.mean() > max(10 * train.mean(), baseline):
        return True
    # One wild prediction would swell the standard error as much as the mean, so losses are capped.
    cap = 10 * train.mean() + 0.1 * baseline
    train, test = np.minimum(train, cap), np.minimum(test, cap)
    error = np.sqrt(train.var() / len(train) + test.var(ddof=1) / len(test))
    return bool(test.mean() - train.mean() > 3 * error)


def luck(chance: float, parameters: int) -> float:
    """The most loss that useless features are likely to remove. `chance` is what one removes, on average."""
    return float(chance * (parameters + 2.5 * np.sqrt(2 * parameters)))


def no_skill(
    loss: float, baseline: float, chance: float, parameters: int, classes: bool, outlying: float = 0.0
) -> Finding | None:
    """`outlying` is the part of both losses that no fit could remove."""
    gain, room, lucky = baseline - loss, baseline - outlying, luck(chance, parameters)
    if not baseline or gain > max(0.01 * room, min(lucky, 0.1 * room + chance * parameters)) or gain > room / 2:
        return None
    slight = bool(gain > lucky)
    if slight:
        evidence = "The loss, {loss}, is less than 1% better than always predicting {guess} ({baseline})."
    else:
        evidence = (
            "The loss, {loss}, is no better, beyond what luck gives, than always predicting {guess} ({baseline})."
        )
    advice = (
        "Either these columns say little about the target, or the pattern is curved: try a higher polynomial degree, "
        "or other features."
    )
    guess = "the classes' shares" if classes else "the same number"
    fields = {"loss": float(loss), "baseline": baseline, "guess": guess, "beyond_luck": slight}
    return Finding("no_skill", f"{evidence} {advice}", fields=fields)


def imbalanced(y: Array, scores: Array, repeats: Array | None) -> Finding | None:
    if scores.ndim > 1:
        return None
    prior = float(average(y, repeats))
    rare = int(prior < 0.5)
    share, claimed = min(prior, 1 - prior), float(average(decide(scores) == rare, repeats))
    if share > 0.3 or claimed > min(0.05, 0.55 * share):
        return None
    ranked = ranking(y == 1, scores)
    if ranked is None or ranked.roc_area < 0.68:
        return None
    return Finding(
        "imbalanced",
        "The model ranks rows well (ROC area {roc_area:.2f}), but it predicts the rare class for only {claimed:.1%} of "
        "them, when {share:.1%} belong to it. Move the threshold from 0.5 toward the class prior, {prior:.2g}, to find "
        "more of them.",
        fields={"roc_area": ranked.roc_area, "claimed": claimed, "share": share, "prior": prior},
    )
