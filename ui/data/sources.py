"""Where rows come from: generators, samples, an upload or a drawing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import pandas as pd

from linear_playground.core import generate, read_table
from linear_playground.core.data.columns import Column, describe, redescribe
from linear_playground.core.data.gaps import Codes, codes_by_column, without_codes
from linear_playground.core.data.reading import Reading
from linear_playground.core.lazy import lazy
from linear_playground.ui.settings.presets import FOLDER, SAMPLES, generator_options
from linear_playground.ui.settings.values import Settings


@dataclass(frozen=True, eq=False)
class Rows:
    """A table, and its separate test rows if it has any."""

    frame: pd.DataFrame
    test: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)
    read_as: Reading | None = None  # None where no file was read, or an old experiment does not say how

    @lazy
    def columns(self) -> dict[str, Column]:
        return describe(self.frame)

    @lazy
    def reading(self) -> Reading:
        """How to read other rows alike."""
        return self.read_as or Reading.of_frame(self.frame)

    def with_gaps(self) -> pd.DataFrame:
        """The table as a model sees it."""
        return self.frame

    def is_either(self, column: Column) -> bool:
        """A few whole numbers can be classes or measurements."""
        return column.can_be_measured and column.can_be_classes and 2 * column.distinct <= len(self.frame)

    def predicting(self, name: str) -> dict[str, str]:
        """The settings that choose a target. Whole numbers with more values than there are digits are an amount."""
        column = self.columns[name]
        is_amount = self.is_either(column) and column.distinct > 10
        return {"target": name, "task": "regression"} if is_amount else {"target": name}


@dataclass(frozen=True, eq=False, kw_only=True)
class CuredRows(Rows):
    """The same frame, whose columns are described with gaps where the codes stand."""

    original: Rows
    codes: Codes

    @lazy
    def columns(self) -> dict[str, Column]:
        return redescribe(self.with_gaps(), self.original.columns, [name for name in self.codes if self.codes[name]])

    def with_gaps(self) -> pd.DataFrame:
        return without_codes(self.frame, self.codes)[0]


def cured(table: Rows, gap_codes: Sequence[float], column_gap_codes: Sequence[str]) -> Rows:
    codes = codes_by_column(table.frame, gap_codes, column_gap_codes)
    return CuredRows(table.frame, table.test, table.notes, table.read_as, original=table, codes=codes)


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
    table = read_table(FOLDER / entry["file"])
    frame = compact(table.frame)
    for column, kept in (entry.get("rows", {}) | ({entry["subsets"]: [subset]} if subset else {})).items():
        frame = frame[frame[column].isin(kept)].reset_index(drop=True)
    test = compact(read_table(FOLDER / entry["test"]).frame) if "test" in entry else None
    return Rows(frame, test, read_as=table.reading)


def generated(settings: Settings) -> Rows:
    name, seed, options = settings["data"], settings["data_seed"], generator_options(settings)
    fresh = generate(name, seed ^ 2**31, **options | {"n": 200}) if settings["split"] == "fresh" else None
    return Rows(generate(name, seed, **options), fresh)
