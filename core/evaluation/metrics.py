"""How good predictions are. Classes are numbered from 0, and with two of them 1 is the positive one."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..objectives.losses.base import r_squared
from ..objectives.losses.softmax import log_softmax


def regression_metrics(y: Array, predicted: Array) -> dict[str, float]:
    mse = float(np.mean((predicted - y) ** 2))
    mae = float(np.mean(np.abs(predicted - y)))
    return {"MSE": mse, "RMSE": mse**0.5, "MAE": mae, "R²": float(r_squared(predicted, y))}


def log_odds(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def decide(scores: Array, threshold: float = 0.5) -> Array:
    """The predicted class, from log-odds (n,) or from a score for each class (n, K)."""
    return (scores > log_odds(threshold)).astype(np.intp) if scores.ndim == 1 else np.asarray(scores.argmax(axis=1))


def log_probabilities(scores: Array) -> Array:
    """(n, K), from the same scores."""
    return log_softmax(np.array([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores.T).T


def row_log_losses(y: Array, scores: Array) -> Array:
    """−ln p(true class), in nats."""
    return -log_probabilities(scores)[np.arange(len(y)), y]


def confusion_matrix(y: Array, predicted: Array, classes: int) -> Array:
    """Rows are true classes, and columns predicted ones."""
    return np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, classes)


def class_report(confusion: Array) -> dict[str, Array]:
    """By class. A class that is never predicted has precision 0, as in scikit-learn."""
    hits, support, claimed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    return {
        "precision": hits / np.maximum(claimed, 1),
        "recall": hits / np.maximum(support, 1),
        "F1": 2 * hits / np.maximum(support + claimed, 1),
        "support": support,
    }


@dataclass(frozen=True)
class Ranking:
    """What each possible threshold would give, from the strictest to the loosest."""

    false_positive_rate: Array
    recall: Array
    precision: Array

    @property
    def roc_area(self) -> float:
        return float(np.trapezoid(self.recall, self.false_positive_rate))

    @property
    def average_precision(self) -> float:
        """The area under the precision–recall steps."""
        return float(np.diff(self.recall) @ self.precision[1:])


def ranking(positive: Array, scores: Array) -> Ranking | None:
    """None unless there are both positive and negative rows."""
    if positive.all() or not positive.any():
        return None
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)  # tied rows go together
    hits = np.cumsum(positive[order])[ends]
    alarms = ends + 1 - hits
    return Ranking(np.append(0, alarms / alarms[-1]), np.append(0, hits / hits[-1]), np.append(1, hits / (ends + 1)))
