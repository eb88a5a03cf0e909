"""A visitor's way through the lessons, and those that they have opened from files of their own."""

from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.settings import links
from linear_playground.ui.settings.defaults import completed
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.values import Settings

from .choices import Choices

MOST_OWN, MOST_REMEMBERED = 8, 200


@dataclass
class Record:
    """What has been done in one lesson. Steps and options count from 1."""

    answers: dict[int, int] = field(default_factory=dict)  # the option chosen, by step
    met: dict[int, Settings] = field(default_factory=dict)  # every setting as the goal was first met, by step
    drawings: dict[int, Drawing] = field(default_factory=dict)  # the points at that moment, where they were drawn
    passed: set[int] = field(default_factory=set)  # steps that were read, and then taken or left
    place: int = 1  # the step on show; one past the last is the lesson's end

    def shown(self, lesson: Lesson, taken: int | None) -> int:
        """The place, unless a link or the Back button has put the settings at another step."""
        taken = min(taken or 0, len(lesson.steps))
        return self.place if self.place - taken in (0, 1) else max(taken, 1)

    def answer(self, step: int, option: int) -> None:
        """Only the first choice counts."""
        self.answers.setdefault(step, option)

    def open_steps(self, lesson: Lesson) -> list[int]:
        return [number for number in range(1, len(lesson.steps) + 1) if not self._is_done(lesson, number)]

    def _is_done(self, lesson: Lesson, number: int) -> bool:
        step = lesson.steps[number - 1]
        if step.prediction and number not in self.answers:
            return False
        return number in self.met if step.goal else bool(step.prediction) or number in self.passed

    def entry(self, lesson: Lesson) -> dict[str, Any]:
        """For the browser to keep."""
        met = {number: links.to_query(lesson.page, {**settings, "pins": ()}) for number, settings in self.met.items()}
        return {"place": self.place, "passed": sorted(self.passed), "answers": self.answers, "met": met}

    def take_in(self, lesson: Lesson, entry: Any) -> None:
        """Add what the browser kept. The lesson may have changed since, and whatever no longer fits is left out."""
        try:
            place, passed = int(entry["place"]), {int(number) for number in entry["passed"]}
            answers = {int(number): int(option) for number, option in entry["answers"].items()}
            met = {int(number): _settings(lesson, query) for number, query in entry["met"].items()}
        except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError):
            return
        if self.place == 1 and 1 <= place <= len(lesson.steps) + 1:
            self.place = place
        self.passed |= passed & set(range(1, len(lesson.steps) + 1))
        for number, asked in lesson.predictions.items():
            if 1 <= answers.get(number, 0) <= len(asked.options):
                self.answer(number, answers[number])
        self.met = {number: met[number] for number in met.keys() & lesson.goals.keys()} | self.met


def _settings(lesson: Lesson, query: links.Query) -> Settings:
    return completed(links.from_query(lesson.page, query, {lesson.name: lesson})[0])


@dataclass
class Course:
    own: dict[str, Lesson] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    latest: str = ""  # the name of the lesson that was last open
    remembered: dict[str, Any] = field(default_factory=dict)  # the browser's entries, until their lesson is asked for
    token: str = field(default_factory=lambda: token_hex(4))  # tells the browser that this is a course new to it

    def record(self, lesson: Lesson) -> Record:
        record = self.records.setdefault(lesson.name, Record())
        if lesson.name in self.remembered:
            record.take_in(lesson, self.remembered.pop(lesson.name))
        return record

    def add(self, lesson: Lesson) -> None:
        """A lesson that has changed starts afresh."""
        if self.own.pop(lesson.name, None) != lesson:
            self.records.pop(lesson.name, None)
        self.own[lesson.name] = lesson
        for name in list(self.own)[:-MOST_OWN]:
            del self.own[name]
            self.records.pop(name, None)

    def take_in(self, stored: object) -> None:
        if isinstance(stored, dict) and isinstance(entries := stored.get("lessons"), dict):
            self.remembered = dict(list(entries.items())[-MOST_REMEMBERED:])
            self.latest = str(stored.get("latest", ""))

    def forget(self) -> None:
        self.records, self.remembered, self.latest = {}, {}, ""

    def go_to(self, choices: Choices, lesson: Lesson, place: int) -> None:
        """To the start of a step. What the learner has set stays, unless a button lies between there and here."""
        start = lesson.start_of(place)
        low, high = sorted((choices.settings()["step"] or 0, start))
        if any(step.settings for step in lesson.steps[low:high]):
            choices.take_step(lesson, start)
        else:
            choices.change(step=start)
        self.record(lesson).place = place
