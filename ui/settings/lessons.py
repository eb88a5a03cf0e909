"""A lesson: the settings that it opens on, and those after each of its steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .defaults import completed, differences, outdated
from .goals import Goal
from .page import Page
from .pins import with_pin
from .table import DATA_SETTINGS, FITTED, SETTINGS
from .values import Settings

ANSWERS = ("hand_slope", "hand_intercept")  # the learner's own work, which a step is about
FROM_A_FILE = "file-"  # starts the name of a lesson that a visitor has opened, and that the server does not have
DECISIVE = (DATA_SETTINGS - {"task"}) | {*FITTED, "threshold"}  # all that a goal's numbers depend on


@dataclass(frozen=True)
class Prediction:
    question: str
    options: Sequence[str]
    answer: int  # the right option, counted from 1
    explanation: str
    hides: bool = False  # the numbers, the small charts and the verdict would give the answer away


@dataclass(frozen=True)
class Step:
    text: str
    settings: Settings  # what its button sets; without any there is no button
    pin: bool  # whether the run before it stays on screen
    goal: Goal | None = None
    prediction: Prediction | None = None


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
    chapter: str = ""
    learnt: Sequence[str] = ()
    pictured: int = 0  # the step after which its picture in the gallery is taken
    bare: bool = False  # only the main chart shows: no side charts, verdict or tabs
    idle_controls: Sequence[str] = ()  # asked for, but of no use with its page, data and solver

    @property
    def goals(self) -> dict[int, Goal]:
        """By the step's number, from 1."""
        return {number: step.goal for number, step in enumerate(self.steps, 1) if step.goal}

    @property
    def predictions(self) -> dict[int, Prediction]:
        return {number: step.prediction for number, step in enumerate(self.steps, 1) if step.prediction}

    def prose(self) -> Iterator[str]:
        """All of its words, for translators."""
        texts = [self.chapter, self.title, self.question]
        for step in self.steps:
            if asked := step.prediction:
                texts += [asked.question, *asked.options, asked.explanation]
            texts += [step.text, step.goal.text, step.goal.hint] if step.goal else [step.text]
        return filter(None, [*texts, *self.learnt, self.notice])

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

    def start_of(self, step: int) -> int:
        """How many steps are taken as one begins. Where it has a goal, its own settings are where the task starts."""
        return step if step in self.goals and self.steps[step - 1].settings else step - 1

    def strayed(self, step: int, settings: Settings) -> list[str]:
        """The settings that are not as the lesson's own controls could have made them from this step's."""
        given = self.after(step)
        moved = {name: settings[name] for name in self.controls if settings[name] != given[name]}
        gone = outdated(given, moved) - {"data", *moved}
        expected = completed({name: value for name, value in differences(given).items() if name not in gone} | moved)
        fixed = DECISIVE - set(self.controls)
        if "tool" in self.controls and settings["data"] == "drawn":
            fixed -= DATA_SETTINGS - {"degree"}
        return [name for name in SETTINGS if name in fixed and settings[name] not in (given[name], expected[name])]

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
