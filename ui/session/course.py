"""A visitor's way through the lessons, and those that they have opened from files of their own."""

from dataclasses import dataclass, field

from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.values import Settings

MOST_OWN = 8


@dataclass
class Record:
    """What has been done in one lesson. Steps and options count from 1."""

    answers: dict[int, int] = field(default_factory=dict)  # the option chosen, by step
    met: dict[int, Settings] = field(default_factory=dict)  # every setting as the goal was first met, by step
    drawings: dict[int, Drawing] = field(default_factory=dict)  # the points at that moment, where they were drawn


@dataclass
class Course:
    own: dict[str, Lesson] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)

    def record(self, lesson: Lesson) -> Record:
        return self.records.setdefault(lesson.name, Record())

    def add(self, lesson: Lesson) -> None:
        """A lesson that has changed starts afresh."""
        if self.own.pop(lesson.name, None) != lesson:
            self.records.pop(lesson.name, None)
        self.own[lesson.name] = lesson
        for name in list(self.own)[:-MOST_OWN]:
            del self.own[name]
            self.records.pop(name, None)
