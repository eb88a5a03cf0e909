"""Findings about a finished fit of any model: does it generalise, and does it predict anything?"""

import numpy as np

from ..arrays import Array
from ..evaluation.metrics import decide, ranking, row_log_losses
from ..finding import Finding
from ..linalg.design import Design
from ..words import figure
from .columns import collinear


def stands_above(train: Array, test: Array, parameters: int, baseline: float) -> bool:
    """Is the test loss well above the train loss, given each row's loss?"""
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


def gap_sentence(train: Array, test: Array, parameters: int) -> str:
    return (
        f"The test loss, {figure(test.mean())}, stands well above the train loss, {figure(train.mean())}: with "
        f"{parameters:,} weights for {len(train):,} rows, the model has learnt noise."
    )


def no_skill(loss: float, baseline: float, chance: float, parameters: int, classes: bool) -> Finding | None:
    """`chance` is the loss that one useless feature removes, on average."""
    gain = baseline - loss
    lucky = chance * (parameters + 2.5 * np.sqrt(2 * parameters))
    if (
        not baseline
        or gain > max(0.01 * baseline, min(lucky, 0.1 * baseline + chance * parameters))
        or gain > baseline / 2
    ):
        return None
    guess = "the classes' shares" if classes else "the mean"
    better = "less than 1% better" if gain > lucky else "no better, beyond what luck gives,"
    return Finding(
        "no_skill",
        f"The loss, {figure(loss)}, is {better} than always predicting {guess} ({figure(baseline)}). Either these "
        "columns say little about the target, or the pattern is curved: try a higher polynomial degree, or other "
        "features.",
    )


def imbalanced(y: Array, scores: Array) -> Finding | None:
    if scores.ndim > 1:
        return None
    prior = float(y.mean())
    rare = int(prior < 0.5)
    share, claimed = min(prior, 1 - prior), float(np.mean(decide(scores) == rare))
    if share > 0.3 or claimed > min(0.05, 0.55 * share):
        return None
    ranked = ranking(y == 1, scores)
    if ranked is None or ranked.roc_area < 0.68:
        return None
    return Finding(
        "imbalanced",
        f"The model ranks rows well (ROC area {ranked.roc_area:.2f}), but it predicts the rare class for only "
        f"{claimed:.1%} of them, when {share:.1%} belong to it. Move the threshold from 0.5 toward the class "
        f"prior, {figure(prior, 2)}, to find more of them.",
    )


def classifier_findings(
    design: Design, assumed: Array, train: tuple[Array, Array], test: tuple[Array, Array]
) -> list[Finding]:
    """For a model with no solver to blame. `assumed` are its priors; `train` and `test` are classes and scores."""
    y, rare = train[0], imbalanced(*train)
    priors = np.bincount(y) / len(y)
    # Other priors than the classes' shares raise the loss on purpose, so the fit is judged without them.
    shift = np.log(priors / assumed)
    train, test = ((k, scores + (shift if len(shift) > 2 else shift[1] - shift[0])) for k, scores in (train, test))
    scores = train[1]
    baseline = float(-priors @ np.log(priors))
    parameters = len(design.unit) * (len(priors) - 1)
    losses, test_losses = row_log_losses(*train), row_log_losses(*test)
    found = []
    if np.median(np.abs(scores if scores.ndim == 1 else np.ptp(scores, axis=1))) > 1e7:
        message = (
            "Along some direction the classes differ, but no class has any spread. That direction alone decides, and "
            "every probability is 0 or 1. More rows, or fewer features, would give the model something to estimate."
        )
        found.append(Finding("separable", message))
    if stands_above(losses, test_losses, parameters * len(design.unit), baseline):
        message = (
            f"The test loss, {figure(test_losses.mean())}, stands well above the train loss, {figure(losses.mean())}: "
            f"{len(y):,} rows are too few to estimate how {len(design.unit):,} columns vary together. Try shrinkage, "
            "or fewer features."
        )
        found.append(Finding("overfit", message))
    # A density that is wrongly shaped can be overconfident, with a poor loss, and still classify well.
    guessing = np.mean(decide(scores) == y) < priors.max() + 0.1
    skill = no_skill(losses.mean(), baseline, 0.5 / len(y), parameters, classes=True) if guessing else None
    return found + [finding for finding in (rare or skill, collinear(design)) if finding]
