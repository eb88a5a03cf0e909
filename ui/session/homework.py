"""A visitor's homework: the lesson files that they have opened, and a teacher's draft and pile of hand-ins."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from linear_playground.core.arrays import Array
from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.values import Settings

from .budget import Cost, Holdings


@dataclass(frozen=True, eq=False)
class Assignment:
    """A lesson with its rows."""

    lesson: Lesson
    own: OwnData = field(default_factory=OwnData)
    entry: Mapping[str, Any] = field(default_factory=dict)  # as its file has it; nothing for one of the server's


@dataclass
class Draft:
    """A lesson that is being written."""

    entry: dict[str, Any]  # in the lesson format, though perhaps not yet valid
    own: OwnData
    captured: list[dict[str, Any]] = field(default_factory=list)  # for each step, all that its button could set
    editing: int | None = None  # the step that the editor is open on; 0 for the lesson as a whole
    tried: str = ""  # its name as it was last tried
    tried_on: Mapping[str, Upload] = field(default_factory=dict)  # and its tables
    whole_table: bool = False  # the file is to carry even the columns that the lesson cannot use
    narrowed: tuple[object, OwnData] | None = None  # its rows without those, and what that was worked out from


@dataclass(frozen=True, eq=False)
class Attempt:
    """A run, by what it takes to repeat it."""

    settings: Settings
    drawing: Drawing | None = None


@dataclass(frozen=True, eq=False)
class HandIn:
    """What a student's file says. None of it is believed."""

    file: str
    size: int  # in bytes, without its tables
    digest: str  # tells the same file when it is dropped twice
    student: str
    lesson: str
    title: str
    rules: str  # a digest of the lesson as the student had it
    rows: str  # and of the table
    answer: str
    predictions: Mapping[int, int]  # the option chosen, by step
    goals: Mapping[int, Attempt]  # that are said to meet them, by step
    runs: Sequence[Attempt]  # the last one first, and then those that were pinned
    tables: Mapping[str, Upload]  # where the lesson has none of its own


@dataclass(frozen=True)
class Outcome:
    """An attempt, fitted again."""

    attempt: Attempt
    strayed: Sequence[str]  # settings that the lesson does not offer, and that were changed
    readings: Mapping[str, float] = field(default_factory=dict)
    curve: tuple[Array, Array] | None = None  # some epochs of a descent, and the loss after each
    met: bool = False
    fault: str = ""  # why it has no fit
    stopped: bool = False  # that is for its size, so it may be sound


@dataclass(frozen=True)
class Marks:
    goals: Mapping[int, Outcome]
    runs: Sequence[Outcome]
    remarks: Sequence[str]


@dataclass
class Pile:
    hand_ins: list[HandIn] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # why, by the file's name
    chosen: str = ""  # the name of the lesson to mark, where the teacher has said
    marks: dict[tuple[str, HandIn], Marks] = field(default_factory=dict)  # by the lesson's version, too
    trusted: frozenset[HandIn] = frozenset()  # to be marked however long it takes


@dataclass
class Homework:
    assignments: dict[str, Assignment] = field(default_factory=dict)  # from files, by their lessons' names
    student: str = ""
    answers: dict[str, str] = field(default_factory=dict)  # in the student's own words, by lesson
    draft: Draft | None = None
    pile: Pile = field(default_factory=Pile)
    is_marking: bool = False  # the Lessons page shows the pile

    @property
    def is_empty(self) -> bool:
        return not (self.assignments or self.draft or self.pile.hand_ins)

    def holdings(self) -> Holdings:
        hand_ins, draft = list(self.pile.hand_ins), self.draft
        tables = [assignment.own.tables for assignment in self.assignments.copy().values()]
        tables += [hand_in.tables for hand_in in hand_ins]
        if draft:
            tables.append(draft.own.tables)
        held: Holdings = {upload: Cost(upload.size) for some in tables for upload in some.values()}
        return held | {hand_in: Cost(hand_in.size) for hand_in in hand_ins}

    def copy(self) -> "Homework":
        pile, draft = self.pile, self.draft
        return replace(
            self,
            assignments=dict(self.assignments),
            answers=dict(self.answers),
            draft=draft and replace(draft, entry=deepcopy(draft.entry), captured=deepcopy(draft.captured)),
            pile=replace(pile, hand_ins=list(pile.hand_ins), refused=dict(pile.refused), marks=dict(pile.marks)),
        )
