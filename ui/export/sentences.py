"""What a model's main effects come to, in the user's own units."""

from typing import Any

import numpy as np
import pandas as pd

from linear_playground.core.data.effects import Input
from linear_playground.core.data.labels import spelling
from linear_playground.core.evaluation.intervals import contrast
from linear_playground.core.words import Text, quoted, rounded
from linear_playground.ui.figures.effects import partner, ranked
from linear_playground.ui.figures.scenes.trained import TrainedScene

MOST = 5


def effect_sentences(scene: TrainedScene) -> list[str]:
    """For the inputs that move the prediction most. Several classes have no one number to move."""
    if len(scene.data.class_names) > 2:
        return []
    return [sentence for swept in ranked(scene)[:MOST] if (sentence := _sentence(scene, swept))]


def _text(value: Any) -> str:
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    return f"“{value}”" if isinstance(value, str) else f"{float(value):,.10g}"


def _ends(scene: TrainedScene, swept: Input) -> tuple[Any, Any]:
    """From the typical value: to the level that differs most, or up by a round step."""
    if swept.levels:
        sweep = scene.data.sweep(swept.name)
        scores = scene.problem.design.scores(scene.inferred, sweep.X)
        usual = scene.problem.design.scores(scene.inferred, scene.data.typical_X)
        distances = np.where(sweep.values == swept.typical, -1, np.abs(scores - usual))
        return swept.typical, sweep.values[distances.argmax()]
    if swept.kind == "date":
        return swept.low, swept.high
    step = 10.0 ** np.floor(np.log10((swept.high - swept.low) / 5))
    start = rounded(round(swept.typical / step) * step, 10)
    start = start if swept.low <= start <= swept.high - step else rounded(swept.typical, 3)
    return start, rounded(start + step, 10)


def _sentence(scene: TrainedScene, swept: Input) -> str:
    data, (start, end) = scene.data, _ends(scene, swept)
    before, after = (data.typical_but({swept.name: value}) for value in (start, end))
    if before is None or after is None:
        return ""
    found = contrast(scene.problem, scene.inferred, before, after, errors=scene.settings["errors"])
    numbers = np.array([found.estimate[0], found.low[0], found.high[0]])
    change = Text("Taking {input} from {start} to {end}", input=swept.name, start=_text(start), end=_text(end))
    if other := partner(data, swept):
        level = spelling(other.typical)
        change = Text("{change}, where {other} is {level},", change=change, other=other.name, level=level)
    is_logged = data.target.transform is not None and data.target.transform.name == "log"

    if data.class_names:
        size, low, high = np.exp(numbers)
        name = quoted(data.class_names[1])
        claim = Text("{change} multiplies the odds of {name} by {size}", change=change, name=name, size=size)
    elif scene.problem.loss.ratio or is_logged:
        size, low, high = np.exp(numbers)
        name = data.target.name if scene.problem.loss.ratio else data.target.raw_name
        claim = Text("{change} multiplies {name} by {size}", change=change, name=name, size=size)
    elif numbers[0] >= 0:
        size, low, high = numbers
        claim = Text("{change} raises {name} by {size}", change=change, name=data.target.name, size=size)
    else:
        size, high, low = -numbers
        claim = Text("{change} lowers {name} by {size}", change=change, name=data.target.name, size=size)
    if np.isnan(low):
        return Text("{claim}.", claim=claim)
    return Text("{claim} (95%: {low} to {high}).", claim=claim, low=low, high=high)
