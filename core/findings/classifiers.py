"""Findings for a classifier with no solver to blame: the Gaussian classifier and LDA."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, average, blocks, weighed
from ..evaluation.metrics import decide, row_log_losses
from ..finding import Finding
from ..linalg.design import Design
from .columns import collinear
from .fits import imbalanced, no_skill, stands_above


@dataclass(frozen=True)
class Scored:
    """Rows' classes, the model's scores for them, and their weights."""

    y: Array
    scores: Array
    repeats: Array | None

    def measured(self, shift: Array) -> Array:
        """With `shift` added to the scores, each row's weighted loss, whether it is right, and its scores' range."""
        measures = np.empty((3, len(self.y)))
        for rows in blocks(len(self.y), len(shift)):
            y, scores = self.y[rows], self.scores[rows] + (shift if len(shift) > 2 else shift[1] - shift[0])
            margins = np.abs(scores) if scores.ndim == 1 else np.ptp(scores, axis=1)
            measures[:, rows] = row_log_losses(y, scores), decide(scores) == y, margins
        measures[0] = weighed(measures[0], None if self.repeats is None else self.repeats / self.repeats.mean())
        return measures


def classifier_findings(design: Design, assumed: Array, train: Scored, test: Scored) -> list[Finding]:
    """`assumed` are the model's priors."""
    rows, columns, counts = len(train.y), len(design.unit), np.bincount(train.y, train.repeats)
    priors = counts / counts.sum()
    # Other priors than the classes' shares raise the loss on purpose, so the fit is judged without them.
    shift = np.log(priors / assumed)
    (losses, right, margins), test_losses = train.measured(shift), test.measured(shift)[0]
    baseline, parameters = float(-priors @ np.log(priors)), columns * (len(priors) - 1)
    found = []
    if np.median(margins) > 1e7:
        message = (
            "Along some direction the classes differ, but no class has any spread. That direction alone decides, and "
            "every probability is 0 or 1. More rows, or fewer features, would give the model something to estimate."
        )
        found.append(Finding("separable", message))
    if stands_above(losses, test_losses, parameters * columns, baseline):
        message = (
            "The test loss, {test_loss}, stands well above the train loss, {loss}: {rows} rows are too few to estimate "
            "how {columns} columns vary together. Try shrinkage, or fewer features."
        )
        fields = {"test_loss": test_losses.mean(), "loss": losses.mean(), "rows": rows, "columns": columns}
        found.append(Finding("overfit", message, fields=fields))
    # A density that is wrongly shaped can be overconfident, with a poor loss, and still classify well.
    guessing = average(right, train.repeats) < priors.max() + 0.1
    skill = no_skill(losses.mean(), baseline, 0.5 / rows, parameters, classes=True) if guessing else None
    rare = imbalanced(train.y, train.scores, train.repeats)
    return found + [finding for finding in (rare or skill, collinear(design)) if finding]
