"""Where rows come from: generators, samples, an upload or a drawing."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from linear_playground.core import generate, read_table
from linear_playground.core.data import generators
from linear_playground.core.data.columns import Column, describe
from linear_playground.core.lazy import lazy
from linear_playground.ui.settings.values import Settings

FOLDER = Path(__file__).resolve().parents[2] / "sample_data"
SAMPLES: dict[str, dict[str, Any]] = tomllib.loads((FOLDER / "samples.toml").read_text(encoding="utf-8"))
GENERATORS = {
    "line": "Line",
    "plane": "Plane",
    "curve": "Curve",
    "outliers": "Line with outliers",
    "blobs": "Blobs",
    "stretched": "Stretched classes",
    "unequal": "Unequal spreads",
    "moons": "Moons",
    "circles": "Circles",
    "xor": "XOR",
}
TITLES = (
    GENERATORS | {name: sample["title"] for name, sample in SAMPLES.items()} | {"upload": "Upload", "drawn": "Drawing"}
)
# Scaled, one feature converges in a single epoch and there is nothing to watch. Stretched classes need longer.
WORTH_WATCHING: dict[str, dict[str, Any]] = {"line": {"scale": "none"}, "stretched": {"epochs": 400}}


@dataclass(frozen=True, eq=False)
class Rows:
    """A table, and its separate test rows if it has any."""

    frame: pd.DataFrame
    test: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)

    @lazy
    def columns(self) -> dict[str, Column]:
        return describe(self.frame)


@cache
def declared(data: str) -> Settings:
    """The settings that a data set opens with."""
    if data in GENERATORS:
        return generators.options(data) | WORTH_WATCHING.get(data, {})
    settings = SAMPLES[data]["settings"] if data in SAMPLES else {}
    return {name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}


def compact(frame: pd.DataFrame) -> pd.DataFrame:
    """Whole numbers in the smallest type that holds them: pixels take an eighth of the memory."""
    return pd.DataFrame(
        {name: pd.to_numeric(c, downcast="integer") if c.dtype.kind == "i" else c.copy() for name, c in frame.items()},
        copy=False,
    )


@cache
def sample(name: str, subset: str = "") -> Rows:
    """Read once, and shared by all visitors."""
    entry = SAMPLES[name]
    frame = compact(read_table(FOLDER / entry["file"]).frame)
    for column, kept in (entry.get("rows", {}) | ({entry["subsets"]: [subset]} if subset else {})).items():
        frame = frame[frame[column].isin(kept)].reset_index(drop=True)
    return Rows(frame, compact(read_table(FOLDER / entry["test"]).frame) if "test" in entry else None)


def generator_options(settings: Settings) -> dict[str, Any]:
    return {name: settings[name] for name in declared(settings["data"]) if name not in ("scale", "epochs")}


def generated(settings: Settings) -> Rows:
    name, seed, options = settings["data"], settings["data_seed"], generator_options(settings)
    fresh = generate(name, seed ^ 2**31, **options | {"n": 200}) if settings["split"] == "fresh" else None
    return Rows(generate(name, seed, **options), fresh)
