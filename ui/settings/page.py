"""A page, as far as links and lessons need to know it."""

from collections.abc import Sequence
from dataclasses import dataclass

from .presets import GENERATORS, SAMPLES, generator_options
from .table import DATA_SETTINGS, DEFAULTS
from .values import Settings

GENERATOR_OPTIONS = {name for data in GENERATORS for name in generator_options(DEFAULTS | {"data": data})}


@dataclass(frozen=True, kw_only=True, eq=False)
class Page:
    path: str
    title: str
    tab: str = ""  # its name in the header, where the title is too long
    linked: bool = True  # does its address hold the visitor's settings?
    task: str | None = None  # "regression" or "classification"; None where a page serves both
    opens_on: str = "stretched"  # the generator that it shows until the visitor chooses data
    sample: str = "iris"  # the first one offered
    solvers: Sequence[str] = ()

    def model_settings(self, settings: Settings) -> set[str]:
        """Those of the model and its pictures that do something here, with the others as they are."""
        return set()

    def live_settings(self, settings: Settings) -> set[str]:
        """The same, with the data's."""
        data = settings["data"]
        if data == "drawn":
            return {"data", "degree"} | self.model_settings(settings)
        names = set(DATA_SETTINGS) - GENERATOR_OPTIONS - {"task", "data_seed", "subset"}
        if data in GENERATORS:
            names |= {"data_seed", *generator_options(settings)}
        if "subsets" in SAMPLES.get(data, {}):
            names.add("subset")
        if self.task == "regression":
            names.remove("positive")
        return names | self.model_settings(settings)
