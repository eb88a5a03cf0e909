"""Marking a pile. The goals, the right answers and the rows are the teacher's; only settings come from the student."""

import unicodedata
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from linear_playground.core.words import Text, listing, together
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.fitting.runs import Recipe
from linear_playground.ui.session.homework import Assignment, Attempt, HandIn, Marks, Outcome, Pile
from linear_playground.ui.settings.lessons import FROM_A_FILE, Lesson
from linear_playground.ui.settings.table import SETTINGS

from . import digests
from .refits import Allowance, Bench


def is_for(hand_in: HandIn, lesson: Lesson) -> bool:
    """A lesson's file gets another name whenever it is edited, so there the same title will do."""
    from_files = hand_in.lesson.startswith(FROM_A_FILE) and lesson.name.startswith(FROM_A_FILE)
    return hand_in.lesson == lesson.name or (from_files and hand_in.title == lesson.title)


def candidates(pile: Pile, lessons: Iterable[Lesson]) -> dict[str, int]:
    """The lessons that the pile has hand-ins for, with the number made in that very version. The most come first."""
    made_in = Counter(hand_in.lesson for hand_in in pile.hand_ins)
    names = [lesson.name for lesson in lessons if any(is_for(hand_in, lesson) for hand_in in pile.hand_ins)]
    return {name: made_in[name] for name in sorted(names, key=made_in.__getitem__)[::-1]}


def namesakes(hand_ins: Sequence[HandIn]) -> list[list[HandIn]]:
    groups: dict[str, list[HandIn]] = {}
    for hand_in in hand_ins:
        groups.setdefault(unicodedata.normalize("NFKC", hand_in.student).casefold(), []).append(hand_in)
    return [group for group in groups.values() if len(group) > 1]


@dataclass
class Marking:
    """The hand-ins of one lesson. Their marks fill in as `steps` is advanced, and stay in the pile."""

    assignment: Assignment
    pile: Pile
    common: Mapping[str, Upload]  # the table that the server gives every visitor, if it does
    version: str = field(init=False)

    def __post_init__(self) -> None:
        self.version = f"{self.lesson.name} {digests.of_rules(self.lesson)}"

    @property
    def lesson(self) -> Lesson:
        return self.assignment.lesson

    @property
    def hand_ins(self) -> list[HandIn]:
        own = [hand_in for hand_in in self.pile.hand_ins if is_for(hand_in, self.lesson)]
        return sorted(own, key=lambda hand_in: (hand_in.student.casefold(), hand_in.file))

    @property
    def marked(self) -> dict[HandIn, Marks]:
        return {hand_in: marks for hand_in in self.hand_ins if (marks := self.pile.marks.get((self.version, hand_in)))}

    def trust(self, hand_in: HandIn) -> None:
        self.pile.trusted |= {hand_in}
        self.pile.marks.pop((self.version, hand_in), None)

    def rows_for(self, attempt: Attempt, hand_in: HandIn | None = None) -> OwnData:
        """The student's count only where the lesson leaves them to the student."""
        given = self.assignment.own
        if "tool" in self.lesson.controls and attempt.drawing:
            given = OwnData(given.tables)
        theirs = OwnData(hand_in.tables if hand_in else {}, attempt.drawing)
        return given.over(theirs).over(OwnData(self.common)).used_by(attempt.settings["data"])

    def steps(self, recipe: Recipe) -> Iterator[None]:
        bench, lesson = Bench(self.lesson, recipe), self.lesson
        try:
            for step in (0, *(number for number, step in enumerate(lesson.steps, 1) if step.settings)):
                attempt = Attempt(lesson.after(step))
                yield from bench.outcome(attempt, self.rows_for(attempt), ())
            own = bench.allowance
            while waiting := [hand_in for hand_in in self.hand_ins if (self.version, hand_in) not in self.pile.marks]:
                hand_in = min(waiting, key=self.pile.trusted.__contains__)
                bench.allowance = Allowance() if hand_in in self.pile.trusted else own.for_a_student()
                self.pile.marks[self.version, hand_in] = yield from self._marks(bench, hand_in)
        finally:
            bench.visit.empty()

    def _marks(self, bench: Bench, hand_in: HandIn) -> Generator[None, None, Marks]:
        lesson, goals, runs = self.lesson, {}, []
        for number, attempt in sorted(hand_in.goals.items()):
            if number not in lesson.goals:
                continue
            if strayed := lesson.strayed(number, attempt.settings):
                goals[number] = Outcome(attempt, strayed)
            else:
                goals[number] = yield from bench.outcome(attempt, self.rows_for(attempt, hand_in), (), number)
        for attempt in hand_in.runs:
            strayed = yield from self._strayed(attempt)
            if "data" in strayed:  # its numbers could not stand beside the others'
                runs.append(Outcome(attempt, ["data"]))
            else:
                runs.append((yield from bench.outcome(attempt, self.rows_for(attempt, hand_in), strayed)))
        remarks = [*self._alterations(hand_in), *_on_goals(goals), *_on_runs(runs)]
        return Marks(goals, runs, list(dict.fromkeys(remarks)))

    def _strayed(self, attempt: Attempt) -> Generator[None, None, list[str]]:
        """A run may be from any step, and a pinned one has parts of two."""
        names = self.lesson.strayed(0, attempt.settings)
        for number, step in enumerate(self.lesson.steps, 1):
            if names and step.settings:
                here = self.lesson.strayed(number, attempt.settings)
                names = [name for name in names if name in here]
                yield
        return names

    def _alterations(self, hand_in: HandIn) -> Iterator[Text]:
        lesson, attempts = self.lesson, [*hand_in.goals.values(), *hand_in.runs]
        if hand_in.rules != digests.of_rules(lesson):
            yield Text("It was made in a lesson with other goals, answers or settings. It is marked by yours.")
        if any(self._has_other_rows(hand_in, attempt) for attempt in attempts):
            yield Text("It was made on other rows than the lesson's. It is marked on yours.")
        if hand_in.goals.keys() - lesson.goals.keys():
            yield Text("It claims a goal that the lesson does not have.")
        for number, option in hand_in.predictions.items():
            if number not in lesson.predictions or not 1 <= option <= len(lesson.predictions[number].options):
                yield Text("It has an answer that the lesson does not offer.")

    def _has_other_rows(self, hand_in: HandIn, attempt: Attempt) -> bool:
        used = self.rows_for(attempt, hand_in)
        if used.drawing:
            return digests.of_drawing(used.drawing) != digests.of_drawing(attempt.drawing)
        if not used.tables or used.tables is hand_in.tables:
            return False
        return bool(hand_in.tables) or hand_in.rows != digests.of_tables(used.tables)


def _changes(names: Sequence[str]) -> Text:
    """Another data set brings its own defaults, which the student did not choose."""
    return listing(SETTINGS[name].label for name in (["data"] if "data" in names else names))


def _on_goals(goals: Mapping[int, Outcome]) -> Iterator[str]:
    for number, outcome in goals.items():
        if outcome.strayed:
            yield Text(
                "Goal {number} is claimed with a change to {settings}, which the lesson does not offer.",
                number=number,
                settings=_changes(outcome.strayed),
            )
        elif outcome.fault:
            yield together(Text("Goal {number} could not be checked.", number=number), outcome.fault)
        elif not outcome.met:
            yield Text("Goal {number} is claimed, but its settings do not reach it.", number=number)


def _on_runs(runs: Sequence[Outcome]) -> Iterator[str]:
    if strayed := list(dict.fromkeys(name for outcome in runs for name in outcome.strayed)):
        yield Text("A run has a change to {settings}, which the lesson does not offer.", settings=_changes(strayed))
    for outcome in runs:
        if outcome.fault:
            yield together(Text("A run could not be repeated."), outcome.fault)
