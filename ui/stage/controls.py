"""The stage's sliders and switches, as the browser needs them described."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from linear_playground.core.words import rounded
from linear_playground.ui.settings.table import SETTINGS

from . import Json

MOST_FRAMES = 200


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
    described = {"label": setting.label, "help": setting.help, "low": setting.low, "high": setting.high}
    return {"name": name, "value": value, "stops": list(stops), "whole": setting.kind is int, **described, **extra}


def free_slider(name: str, label: str, value: float, stops: Sequence[float], hint: str) -> Json:
    """A slider that is no setting, as on the Theory page."""
    return {
        "name": name,
        "label": label,
        "help": hint,
        "value": value,
        "stops": list(stops),
        "low": stops[0],
        "high": stops[-1],
    }


def shortcut(label: str, value: Any, on: bool) -> Json:
    return {"label": label, "value": value, "on": on}


def switch(name: str, value: Any, options: Iterable[tuple[Any, str]], chart: int) -> Json:
    """A row of buttons above a chart."""
    return {
        "name": name,
        "chart": chart,
        "options": [shortcut(label, option, bool(option == value)) for option, label in options],
    }


def toggle(name: str, label: str, on: bool, value: Any, chart: int) -> Json:
    """One button above a chart. `value` is what a press sets."""
    return {"name": name, "chart": chart, "options": [shortcut(label, value, on)]}


def frame_epochs(last: int, most: int = MOST_FRAMES) -> list[int]:
    """The timeline's stops: every epoch of a short run. A long one changes fastest at first, so they thin out."""
    if last < most:
        return list(range(last + 1))
    return [*range(most // 2), *np.unique(np.geomspace(most // 2, last, most // 2).round().astype(int)).tolist()]
