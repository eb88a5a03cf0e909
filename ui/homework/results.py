"""A class's marks as tables: one to read, and one for a spreadsheet."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from linear_playground.core.words import Text, together
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.homework import HandIn, Marks, Outcome
from linear_playground.ui.settings.goals import MEASURES
from linear_playground.ui.settings.lessons import DECISIVE, Lesson
from linear_playground.ui.settings.table import SETTINGS

from .marking import namesakes

Marked = Mapping[HandIn, Marks]
YES, NO, NOTHING, FALSE, UNKNOWN = "✓", "✗", "–", "⚠", "?"
KEY = Text("✓ reached or right · ✗ wrong · – not done · ⚠ claimed, but not reached · ? could not be checked")


def labels(hand_ins: Sequence[HandIn]) -> dict[HandIn, str]:
    """Each student's name, numbered where it is another's too."""
    names = {hand_in: hand_in.student or tr("(no name)") for hand_in in hand_ins}
    for group in namesakes(hand_ins):
        names |= {hand_in: f"{names[hand_in]} ({number})" for number, hand_in in enumerate(group, 1)}
    return names


def knobs(lesson: Lesson) -> list[str]:
    """The controls that change a result."""
    return [name for name in lesson.controls if name in DECISIVE]


def measures(lesson: Lesson, marked: Marked) -> list[str]:
    """Those that some run has: first the goals', from the last back, and then the loss."""
    asked = [name for goal in reversed(lesson.goals.values()) for name in goal.measures]
    runs = [run for marks in marked.values() for run in marks.runs]
    names = dict.fromkeys([*asked, *MEASURES])
    return [name for name in names if any(not np.isnan(run.readings.get(name, np.nan)) for run in runs)]


def _goal_sign(outcome: Outcome | None) -> str:
    if outcome is None:
        return NOTHING
    return YES if outcome.met else UNKNOWN if outcome.fault else FALSE


def _prediction_sign(lesson: Lesson, hand_in: HandIn, number: int) -> str:
    if number not in hand_in.predictions:
        return NOTHING
    return YES if hand_in.predictions[number] == lesson.predictions[number].answer else NO


def _signs(lesson: Lesson, marked: Marked) -> dict[str, list[str]]:
    """A column for each prediction and each goal, in the order of the steps."""
    columns = {}
    for number, step in enumerate(lesson.steps, 1):
        if step.prediction:
            title = tr("Prediction {number}", number=number)
            columns[title] = [_prediction_sign(lesson, hand_in, number) for hand_in in marked]
        if step.goal:
            title = tr("Goal {number}", number=number)
            columns[title] = [_goal_sign(marks.goals.get(number)) for marks in marked.values()]
    return columns


def overview(lesson: Lesson, marked: Marked) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each student, under one for the class."""
    columns = {tr("Name"): [tr("The class"), *labels(list(marked)).values()]}
    for title, signs in _signs(lesson, marked).items():
        columns[title] = [f"{signs.count(YES)} / {len(signs)}", *signs]
    for name in measures(lesson, marked)[:1]:
        values = [marks.runs[0].readings.get(name, np.nan) for marks in marked.values()]
        written = [NOTHING if np.isnan(value) else MEASURES[name].written(value) for value in values]
        columns[_of_last_run(MEASURES[name].label)] = ["", *written]
    columns[tr("Remarks")] = ["", *(str(len(marks.remarks) or "") for marks in marked.values())]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def _of_last_run(name: str) -> str:
    return tr("Last run: {name}", name=name)


def tally(lesson: Lesson, marked: Marked, number: int) -> list[tuple[str, int]]:
    """How many chose each option of a prediction."""
    chosen = Counter(hand_in.predictions.get(number) for hand_in in marked)
    return [(text, chosen[option]) for option, text in enumerate(lesson.predictions[number].options, 1)]


def spreadsheet(lesson: Lesson, marked: Marked) -> pd.DataFrame:
    """A goal or a prediction counts 1 or 0. A goal that could not be checked is left empty."""
    columns: dict[str, object] = {
        tr("Name"): list(labels(list(marked)).values()),
        tr("File"): [hand_in.file for hand_in in marked],
    }
    signs = _signs(lesson, marked)
    columns[tr("Total")] = [sum(column[row] == YES for column in signs.values()) for row in range(len(marked))]
    for title, column in signs.items():
        columns[title] = pd.array([None if sign == UNKNOWN else int(sign == YES) for sign in column], dtype="Int64")
    for number, asked in lesson.predictions.items():
        options = dict(enumerate(map(shown, asked.options), 1))
        chosen = [options.get(hand_in.predictions.get(number, 0), "") for hand_in in marked]
        columns[tr("Prediction {number}: chosen", number=number)] = chosen
    columns[tr("Written answer")] = [hand_in.answer for hand_in in marked]
    last = [marks.runs[0] for marks in marked.values()]
    for name in knobs(lesson):
        columns[_of_last_run(SETTINGS[name].label)] = [SETTINGS[name].text(run.attempt.settings[name]) for run in last]
    for name in measures(lesson, marked):
        columns[_of_last_run(MEASURES[name].label)] = [run.readings.get(name, np.nan) for run in last]
    columns[tr("Remarks")] = [shown(together(*marks.remarks)) for marks in marked.values()]
    return pd.DataFrame(columns)
