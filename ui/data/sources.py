"""Where rows come from: generators, samples, an upload or a drawing."""

from dataclasses import dataclass, field
from functools import cache

import pandas as pd

from linear_playground.core import generate, read_table
from linear_playground.core.data.columns import Column, describe
from linear_playground.core.lazy import lazy
from linear_playground.ui.settings.presets import FOLDER, SAMPLES, generator_options
from linear_playground.ui.settings.values import Settings


@dataclass(frozen=True, eq=False)
class Rows:
    """A table, and its separate test rows if it has any."""

    frame: pd.DataFrame
    test: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)

    @lazy
    def columns(self) -> dict[str, Column]:
        return describe(self.frame)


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


def generated(settings: Settings) -> Rows:
    name, seed, options = settings["data"], settings["data_seed"], generator_options(settings)
    fresh = generate(name, seed ^ 2**31, **options | {"n": 200}) if settings["split"] == "fresh" else None
    return Rows(generate(name, seed, **options), fresh)
