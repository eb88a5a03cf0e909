"""The stage's sliders and switches, as the browser needs them described."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from linear_playground.core.words import Text, rounded
from linear_playground.ui.figures.terms import meaning_of
from linear_playground.ui.settings.table import SETTINGS

from . import Json

MOST_FRAMES = 200
_BEST = Text("Go to the value with the lowest loss on held-out rows.")
# What the button beside a setting's slider does.
SHORTCUTS = {
    "eta": Text("Let the app pick a step size that is safe for this data."),
    "batch_size": Text("Look at every training row before each step."),
    "threshold": Text("Set the threshold to the positive class's share of the training rows."),
    "angle": Text("Turn to the direction that parts the classes best."),
    "delta": Text("Let δ follow the size of the usual miss."),
    **dict.fromkeys(("degree", "l1", "l2"), _BEST),
}
# What a switch's buttons do, by the setting and the value. Any other has its setting's help.
OPTIONS: dict[tuple[str, Any], Text] = {
    ("panel", "loss"): Text("Show how wrong the model is at each step, and the way that it takes downhill."),
    ("panel", "steps"): Text("Show the few long steps that Newton's method takes."),
    ("panel", "score"): Text("Show how well the model predicts at each step."),
    ("panel", "weights"): Text("Show how much each column counts in the prediction."),
    ("panel", "decisions"): Text("Show which rows the model gets right and wrong."),
    ("panel", "tune"): Text("Show which degree or penalty does best on rows that the fit has not seen."),
    ("tune", "degree"): Text("Try each degree: the higher it is, the more the fit can curve."),
    ("tune", "l1"): Text("Try each strength of the lasso, which sets weights to zero."),
    ("tune", "l2"): Text("Try each strength of ridge, which shrinks all the weights."),
    ("draw", 0): Text("Hide the fits to other rows."),
    ("tool", ""): Text("Stop editing the points."),
    ("tool", "move"): Text("Drag the points, and watch the fit follow."),
    ("tool", "erase"): Text("Click on a point to remove it."),
    ("tool", "undo"): Text("Take back the last change to the points."),
    ("tool", "replace"): Text("Throw away your drawing, and edit these points instead."),
}
OTHER_OPTIONS = {
    "draw": Text("Fit the same model to thirty other draws of the rows, to see how much is luck."),
    "tool": Text("Click on the chart to add a point."),
}


@lru_cache(maxsize=64)
def log_stops(low: float, high: float, whole: bool = False) -> tuple[float, ...]:
    """Round numbers, about evenly spaced on a logarithmic scale."""
    leads = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.2, 3.6, 4, 4.5, 5, 5.5, 6, 6.4, 7, 8, 9)
    values = {rounded(lead * 10.0**power) for power in range(-30, 30) for lead in leads}
    return tuple(sorted({round(v) if whole else v for v in values if low <= v <= high} | {low, high}))


@lru_cache(maxsize=64)
def even_stops(low: float, high: float, step: float) -> list[float]:
    return [rounded(value, 10) for value in np.round(np.arange(low, high + step / 2, step) / step) * step + 0.0]


def slider(name: str, value: float, stops: Sequence[float], **extra: Any) -> Json:
    """A slider for a setting. It moves between `stops`; its box takes any value that the setting allows.

    `extra` may hold a `hint` under it, a `limit` past which its track is marked, and a `shortcut` button.
    """
    setting = SETTINGS[name]
    if button := extra.get("shortcut"):
        extra["shortcut"] = button | {"meaning": SHORTCUTS[name]}
    limits = {"low": setting.low, "high": setting.high, "whole": setting.kind is int}
    return free_slider(name, setting.label, value, stops, setting.help) | limits | extra


def free_slider(name: str, label: str, value: float, stops: Sequence[float], hint: str) -> Json:
    """A slider that is no setting, as on the Theory page."""
    words = {"label": label, "help": hint, "exact": Text("{label}, exact value", label=label)}
    return {"name": name, "value": value, "stops": list(stops), "low": stops[0], "high": stops[-1], **words}


def shortcut(label: str, value: Any, on: bool) -> Json:
    return {"label": label, "value": value, "on": on}


def _option(name: str, label: str, value: Any, on: bool) -> Json:
    meaning = meaning_of(label) or OPTIONS.get((name, value)) or OTHER_OPTIONS.get(name) or SETTINGS[name].help
    return shortcut(label, value, on) | {"meaning": meaning}


def switch(name: str, value: Any, options: Iterable[tuple[Any, str]], chart: int) -> Json:
    """A row of buttons above a chart."""
    buttons = [_option(name, label, option, bool(option == value)) for option, label in options]
    return {"name": name, "chart": chart, "options": buttons}


def toggle(name: str, label: str, on: bool, value: Any, chart: int) -> Json:
    """One button above a chart. `value` is what a press sets."""
    return {"name": name, "chart": chart, "options": [_option(name, label, value, on)]}


def frame_epochs(last: int, most: int = MOST_FRAMES) -> list[int]:
    """The timeline's stops: every epoch of a short run. A long one changes fastest at first, so they thin out."""
    if last < most:
        return list(range(last + 1))
    return [*range(most // 2), *np.unique(np.geomspace(most // 2, last, most // 2).round().astype(int)).tolist()]
