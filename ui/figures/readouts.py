"""The equation and the numbers that move with the charts."""

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import regression_metrics
from linear_playground.core.words import figure

from .scene import Scene

ROOM = 62  # letters of an equation
HELP = {
    "loss": "How wrong the predictions are, on average. Any penalty is left out.",
    "accuracy": "The share of rows given the right class.",
    "R²": "The share of the target's variance that the model explains: 1 is perfect, 0 is the mean.",
    "D²": "The share of the deviance that the model explains: 1 is perfect, 0 is the mean.",
    "train": "This is on the rows that the model learns from.",
    "test": "This is on rows that the model has never seen.",
}


def weighted_sum(weights: Array, names: list[str], intercept: float | None = None) -> str:
    shown = max(1, int((np.cumsum([len(name) + 9 for name in names[:9]]) <= ROOM).sum()))
    terms = [(w, f"[{name}]" if " = " in name else name) for w, name in zip(weights[:shown], names, strict=False)]
    text = "".join(f" {'−' if w < 0 else '+'} {figure(abs(w))}·{name}" for w, name in terms)
    if len(names) > shown:
        text += f" + … ({len(names) - shown:,} more)"
    if intercept is not None:
        text += f" {'−' if intercept < 0 else '+'} {figure(abs(intercept))}"
    return text[3:] if text.startswith(" +") else "−" + text[3:]


def linear_score(scene: Scene, weights: Array) -> str:
    """w·x + b in the data's units and names, from weights on the scaled columns."""
    design = scene.model.design_
    user = design.to_user(weights)
    coef, names = user[design.first :], scene.data.feature_names
    if scene.settings["l1"] and coef.any():  # the terms that the lasso has dropped are not in the model
        coef, names = coef[coef != 0], [name for name, weight in zip(names, coef, strict=True) if weight]
    return weighted_sum(coef, names, user[0] if design.first else None)


def score_text(scene: Scene, score: float) -> str:
    if scene.data.class_names:
        return f"{score:.1%}"
    return f"{score:.3f}" if score > -10 else figure(score)


def readout(scene: Scene, epoch: int | None = None) -> list[list[str]]:
    """Each number's name, its text and its help."""
    items = []
    for part, test in scene.parts.items():
        loss, score = scene.measures(test, epoch)
        if not test:
            items.append([scene.loss_label, figure(loss), f"{HELP['loss']} {HELP[part]}"])
        items.append([f"{part} {scene.score_name}", score_text(scene, score), f"{HELP[scene.score_name]} {HELP[part]}"])
    if scene.data.target.transform and epoch in (None, scene.last):
        name, y, predicted = scene.data.target.raw_name, *scene.against_own_units(scene.has_test)
        own = score_text(scene, regression_metrics(y, predicted)["R²"])
        items.append(
            ["in own units", own, f"The same R², of {name} itself, with the predictions corrected for the bias."]
        )
    return items
