"""The data sets that a link can name, and the settings that each opens with."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.data import generators
from linear_playground.core.words import Text
from linear_playground.ui.language import shipped

from .values import Settings

FOLDER = Path(__file__).resolve().parents[2] / "sample_data"
SAMPLES: dict[str, dict[str, Any]] = {
    name: entry | {part: shipped(entry[part]) for part in ("title", "about", "credit")}
    for name, entry in tomllib.loads((FOLDER / "samples.toml").read_text(encoding="utf-8")).items()
}
GENERATORS = {
    "line": Text("Line"),
    "plane": Text("Plane"),
    "curve": Text("Curve"),
    "outliers": Text("Line with outliers"),
    "counts": Text("Counts"),
    "blobs": Text("Blobs"),
    "stretched": Text("Stretched classes"),
    "unequal": Text("Unequal spreads"),
    "moons": Text("Moons"),
    "circles": Text("Circles"),
    "xor": Text("XOR"),
}
TITLES = (
    GENERATORS
    | {name: sample["title"] for name, sample in SAMPLES.items()}
    | {"upload": Text("Upload"), "drawn": Text("Drawing")}
)
# Scaled, one feature converges in a single epoch and there is nothing to watch. Stretched classes need longer.
WORTH_WATCHING: dict[str, dict[str, Any]] = {
    "line": {"scale": "none"},
    "stretched": {"epochs": 400},
    "counts": {"scale": "none"},
}


@cache
def declared(data: str) -> Settings:
    """The settings that a data set opens with."""
    if data in GENERATORS:
        return generators.options(data) | WORTH_WATCHING.get(data, {})
    settings = SAMPLES[data]["settings"] if data in SAMPLES else {}
    return {name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}


@cache
def _option_names(data: str) -> tuple[str, ...]:
    return tuple(generators.options(data)) if data in GENERATORS else ()


def generator_options(settings: Settings) -> dict[str, Any]:
    """Empty unless the data is generated."""
    return {name: settings[name] for name in _option_names(settings["data"])}


def is_as_made(settings: Settings) -> bool:
    """Is this a generator's table, with its columns in the parts that they were made for?"""
    chosen = (settings[name] for name in ("target", "features", "formula", "where", "weights"))
    return settings["data"] in GENERATORS and not any(chosen)


def true_mean(data: str, scores: Array) -> Array:
    """What a generator's points scatter around, where its true weights give these scores."""
    return np.asarray(np.exp(np.minimum(scores, 20))) if data == "counts" else scores
