"""The equation and the numbers that move with the charts."""

import numpy as np

from linear_playground.core import GaussianClassifier
from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import row_log_losses
from linear_playground.core.words import figure

from . import lda
from .decisions import outcomes
from .scene import Scene

ROOM = 62  # letters of an equation
HELP = {
    "loss": "How wrong the predictions are, on average. Training makes it small.",
    "accuracy": "The share of rows given the right class.",
    "R²": "The share of the target's variance that the model explains: 1 is perfect, 0 is the mean.",
    "train": " On the rows that the model learns from.",
    "test": " On rows that the model has never seen.",
}


def weighted_sum(weights: Array, names: list[str], intercept: float | None = None) -> str:
    shown = max(1, int((np.cumsum([len(name) + 9 for name in names[:9]]) <= ROOM).sum()))
    terms = [(w, f"[{name}]" if " = " in name else name) for w, name in zip(weights[:shown], names, strict=False)]
    text = "".join(f" {'−' if w < 0 else '+'} {figure(abs(w))}·{name}" for w, name in terms)
    text += f" + … ({len(names) - shown:,} more)" * (len(names) > shown)
    if intercept is not None:
        text += f" {'−' if intercept < 0 else '+'} {figure(abs(intercept))}"
    return text[3:] if text.startswith(" +") else "−" + text[3:]


def equation(scene: Scene, epoch: int) -> str:
    model, names = scene.at(epoch), scene.data.feature_names
    if scene.history is None and not isinstance(model, GaussianClassifier):
        if not lda.has_plane(scene):
            return "With one feature there is only one direction."
        shape = lda.geometry(scene)
        angle = lda.angle_of(scene, shape)
        # As long as the textbook's w, and pointing as the histograms have it.
        w, length = shape.plane.weights(angle), np.linalg.norm(lda.fisher_of(scene).direction_)
        w *= length / np.linalg.norm(w)
        return f"J = {figure(shape.criterion(np.array([angle]))[0])} along {weighted_sum(w, names)}"
    if isinstance(model, GaussianClassifier) and (model.covariance != "shared" or not scene.binary):
        return "p(class | x) ∝ prior × N(x; μ, Σ)"
    if scene.data.class_names and not scene.binary:
        return f"p = softmax(Wx + b), for {len(scene.data.class_names)} classes"
    total = weighted_sum(
        np.ravel(model.coef_), names, float(np.ravel(model.intercept_)[0]) if model.design_.first else None
    )
    return f"p = σ({total})" if scene.binary else f"ŷ = {total}"


def _measures(scene: Scene, test: bool, epoch: int) -> tuple[float, float]:
    """The loss, and the accuracy or R²."""
    history = scene.history
    if history and scene.threshold == 0.5:
        losses, scores = (history.test_loss, history.test_score) if test else (history.train_loss, history.train_score)
        return losses[epoch], scores[epoch]
    y, scores, counts = outcomes(scene, test, epoch)
    return float(row_log_losses(y, scores).mean()), float(counts.trace() / len(y))


def readout(scene: Scene, epoch: int) -> list[list[str]]:
    name, items = "accuracy" if scene.data.class_names else "R²", []
    for part in ("train", "test")[: 1 + scene.has_test]:
        loss, score = _measures(scene, part == "test", epoch)
        shown = f"{score:.1%}" if scene.data.class_names else f"{score:.3f}" if score > -10 else figure(score)
        items += [["loss", figure(loss), HELP["loss"] + HELP[part]]] * (part == "train")
        items.append([f"{part} {name}", shown, HELP[name] + HELP[part]])
    return items
