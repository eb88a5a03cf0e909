"""The equation and the numbers that move with the charts."""

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import regression_metrics
from linear_playground.core.words import Text, figure
from linear_playground.ui.language import tr

from .scenes.base import Scene

ROOM = 62  # letters of an equation
DUST = 1e-13  # of the largest standardised weight: a smaller one is rounding
TRAINING_LOSS = Text("How wrong the predictions for the training rows are, on average, with any penalty left out.")


def weighted_sum(weights: Array, names: list[str], intercept: float | None = None) -> str:
    shown = max(1, int((np.cumsum([len(name) + 9 for name in names[:9]]) <= ROOM).sum()))
    terms = [(w, f"[{name}]" if " = " in name else name) for w, name in zip(weights[:shown], names, strict=False)]
    text = "".join(f" {'−' if w < 0 else '+'} {figure(abs(w))}·{name}" for w, name in terms)
    if len(names) > shown:
        more = tr("{n} more", n=len(names) - shown)
        text += f" + … ({more})"
    if intercept is not None:
        text += f" {'−' if intercept < 0 else '+'} {figure(abs(intercept))}"
    return text[3:] if text.startswith(" +") else "−" + text[3:]


def linear_score(scene: Scene, weights: Array) -> str:
    """w·x + b in the data's units and names, from weights on the scaled columns."""
    design = scene.model.design_
    user = design.to_user(weights)
    if design.scale == "standard":  # a perfect fit's zeros are zeros, and not 3e-15
        sizes = np.abs(np.append(user[: design.first], weights[design.first :]))
        user[sizes < DUST * np.abs(weights).max()] = 0.0
    coef, names = user[design.first :], scene.data.feature_names
    if scene.settings["l1"] and coef.any():  # the terms that the lasso has dropped are not in the model
        coef, names = coef[coef != 0], [name for name, weight in zip(names, coef, strict=True) if weight]
    return weighted_sum(coef, names, user[0] if design.first else None)


def score_text(scene: Scene, score: float) -> str:
    if scene.data.class_names:
        return f"{score:.1%}"
    return f"{score:.3f}" if score > -10 else figure(score)


def _score_meaning(scene: Scene, test: bool) -> Text:
    rows = Text("the rows that the model has never seen") if test else Text("the rows that the model learns from")
    if scene.data.class_names:
        return Text("The share that get the right class, of {rows}.", rows=rows)
    return Text("How much of the target's ups and downs is explained in {rows}: 1 is all, 0 is none.", rows=rows)


def readout(scene: Scene, epoch: int | None = None) -> list[list[str]]:
    """Each number's name, its text and its meaning."""
    items: list[list[str]] = []
    for part, test in scene.parts.items():
        loss, score = scene.measures(test, epoch)
        if not test:
            items.append([scene.loss_label, figure(loss), TRAINING_LOSS])
        name = Text("{part} {measure}", part=part, measure=scene.score_name)
        items.append([name, score_text(scene, score), _score_meaning(scene, test)])
    if scene.data.target.transform and epoch in (None, scene.last):
        own = score_text(scene, regression_metrics(*scene.against_own_units(scene.has_test))["R²"])
        meaning = Text(
            "The same R², of {name} itself, with the predictions corrected for the bias.",
            name=scene.data.target.raw_name,
        )
        items.append([Text("in own units"), own, meaning])
    return items
