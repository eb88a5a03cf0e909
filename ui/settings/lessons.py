"""A lesson: the settings that it opens on, and those after each of its steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .defaults import completed, differences, outdated
from .page import Page
from .pins import with_pin
from .table import DATA_SETTINGS
from .values import Settings

ANSWERS = ("hand_slope", "hand_intercept")  # the learner's own work, which a step is about


@dataclass(frozen=True)
class Step:
    text: str
    settings: Settings  # what its button sets; without any there is no button
    pin: bool  # whether the run before it stays on screen


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    page: Page
    question: str
    notice: str
    controls: Sequence[str]
    settings: Settings
    steps: Sequence[Step]

    def after(self, step: int, current: Settings | None = None) -> dict[str, Any]:
        """Every setting after so many steps, whatever was done before. Only the answers in `current` carry over."""
        chosen: dict[str, Any] = {name: current[name] for name in ANSWERS} if current else {}
        for taken in self.steps[:step]:
            before = self._beneath(chosen)
            if taken.pin and taken.settings:
                chosen["pins"] = with_pin(before)
            gone = outdated(before, taken.settings)
            chosen = {name: value for name, value in chosen.items() if name not in gone} | dict(taken.settings)
        return self._beneath(chosen) | {"lesson": self.name, "step": min(step, len(self.steps))}

    def opened(self, chosen: Settings) -> dict[str, Any]:
        """The choices of a link that leaves to this lesson what it does not name."""
        if chosen.get("step"):
            return differences(self.after(chosen["step"]) | dict(chosen))
        return differences(self._beneath(chosen) | {"step": 0})

    def _beneath(self, chosen: Settings) -> dict[str, Any]:
        """What the lesson says of its own data does not hold for other data."""
        data = chosen.get("data", self.settings["data"])
        same = data == self.settings["data"]
        own = {name: value for name, value in self.settings.items() if same or name not in DATA_SETTINGS}
        return completed({**chosen, "data": data}, own)
