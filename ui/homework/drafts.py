"""Writing a lesson from the screen: what each of the editor's actions does to the draft."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from linear_playground.core import DataError
from linear_playground.core.words import Text
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.session import intake
from linear_playground.ui.session.files import Files
from linear_playground.ui.session.homework import Assignment, Draft
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.defaults import differences
from linear_playground.ui.settings.lesson_format import from_entry
from linear_playground.ui.settings.lessons import DECISIVE, Lesson, Step
from linear_playground.ui.settings.page import Page
from linear_playground.ui.settings.table import DATA_SETTINGS, SETTINGS, checked
from linear_playground.ui.settings.values import Settings

from . import assignments, columns, digests
from .hand_ins import BESIDE_THE_RUN, run_of


def begin(visit: Visit, controls: Sequence[str]) -> None:
    """A lesson that opens on the screen as it stands."""
    page, settings = visit.choices.page, visit.settings()
    offered = [name for name in controls if name in DECISIVE]
    entry: dict[str, Any] = {"title": "", "page": page.path, "question": "", "controls": offered, "notice": ""}
    entry |= {"settings": run_of(settings), "steps": []}
    visit.homework.draft = Draft(entry, visit.own_data.used_by(settings["data"]), editing=0)
    visit.choices.reset("lesson", "step")


def reopen(visit: Visit, assignment: Assignment) -> None:
    entry, lesson = deepcopy(dict(assignment.entry)), assignment.lesson
    entry |= {"settings": dict(lesson.settings), "controls": list(lesson.controls), "notice": lesson.notice}
    for written, step in zip(entry["steps"], lesson.steps, strict=True):
        written["set"] = dict(step.settings)
    captured = [dict(step.settings) for step in lesson.steps]
    visit.homework.draft = draft = Draft(entry, assignment.own, captured, editing=0, whole_table=True)
    put_on_screen(visit, draft, lesson.page, 0)


def outline(draft: Draft, page: Page) -> Lesson:
    """Its settings and controls alone, which are sound however far the words have got."""
    entry = draft.entry
    steps = [Step("", step.get("set", {}), bool(step.get("pin"))) for step in entry["steps"]]
    return Lesson("", "", page, "", "", entry["controls"], entry["settings"], steps)


def possible_controls(draft: Draft, page: Page) -> list[str]:
    lesson = outline(draft, page)
    live = {name for step in range(len(lesson.steps) + 1) for name in page.live_settings(lesson.after(step))}
    return [name for name in SETTINGS if name in live or name in lesson.controls]


def put_on_screen(visit: Visit, draft: Draft, page: Page, number: int) -> None:
    """As it is after a step, with every control."""
    settings = outline(draft, page).after(number) | {"lesson": None, "step": None}
    intake.take_over(visit, page, differences(settings), draft.own)


def add_step(visit: Visit, draft: Draft) -> None:
    draft.entry["steps"].append({"text": ""})
    draft.captured.append({})
    draft.editing = len(draft.captured)
    capture(visit, draft, draft.editing)


def capture(visit: Visit, draft: Draft, number: int) -> None:
    """The screen becomes the lesson's start, or what a step's button leads to."""
    _restore_columns(visit, draft)
    settings = visit.settings()
    here = visit.own_data.used_by(settings["data"])
    if not number:
        draft.entry["settings"], draft.own = run_of(settings), here.over(draft.own)
        return
    changes = _changes(outline(draft, visit.choices.page), number, settings)
    draft.entry["steps"][number - 1]["set"], draft.captured[number - 1] = changes, dict(changes)
    draft.own = draft.own.over(here)


def _changes(lesson: Lesson, number: int, wanted: Settings) -> dict[str, Any]:
    """What a step must set. One change can undo others, as another target does, so the result is looked at again."""
    changes: dict[str, Any] = {}
    while True:
        reached = replace(lesson, steps=[*lesson.steps[: number - 1], Step("", changes, False)]).after(number)
        others = {n: wanted[n] for n in SETTINGS if n not in (*BESIDE_THE_RUN, *changes) and wanted[n] != reached[n]}
        others = {"data": others["data"]} if "data" in others else checked(others)[0]
        if not others:
            return changes
        changes |= others


def move_step(draft: Draft, number: int, by: int) -> None:
    for steps in (draft.entry["steps"], draft.captured):
        steps.insert(number - 1 + by, steps.pop(number - 1))
    draft.editing = number + by


def remove_step(draft: Draft, number: int) -> None:
    del draft.entry["steps"][number - 1], draft.captured[number - 1]
    draft.editing = number - 1


def carried(draft: Draft, page: Page) -> OwnData:
    return offered(draft, page) if draft.whole_table else needed(draft, page)


def offered(draft: Draft, page: Page) -> OwnData:
    return draft.own.used_by(*assignments.sources(outline(draft, page)))


def needed(draft: Draft, page: Page) -> OwnData:
    """Without the columns that the lesson cannot use."""
    lesson, own = outline(draft, page), offered(draft, page)
    if not own.tables:
        return own
    states = [lesson.after(step) for step in range(len(lesson.steps) + 1)]
    distinct = {repr([state[n] for n in DATA_SETTINGS]): state for state in states if state["data"] == "upload"}
    basis = dict(own.tables), list(distinct), list(lesson.controls)
    if draft.narrowed is None or draft.narrowed[0] != basis:
        draft.narrowed = basis, columns.narrowed(OwnData(own.tables), list(distinct.values()), lesson.controls)
    return draft.narrowed[1].over(own)


def _restore_columns(visit: Visit, draft: Draft) -> None:
    """A trial puts the students' copy of the table in the place of the teacher's."""
    if draft.tried_on and visit.own_data.tables == draft.tried_on:
        visit.files = Files(dict(draft.own.tables))
    draft.tried_on = {}


def has_other_rows(visit: Visit, draft: Draft) -> bool:
    """Is the screen on a table or a drawing of the teacher's that is not the one in the lesson?"""
    here, own = visit.own_data.used_by(visit.settings()["data"]), draft.own
    if here.drawing and own.drawing:
        return digests.of_drawing(here.drawing) != digests.of_drawing(own.drawing)
    return bool(here.tables and own.tables) and here.tables not in (own.tables, draft.tried_on)


def with_goal(draft: Draft, page: Page, number: int) -> Lesson:
    """The outline with one step's goal, to try the screen against. Raises DataError."""
    steps = [{"text": "", "set": step.get("set", {})} for step in draft.entry["steps"]]
    steps[number - 1]["goal"] = draft.entry["steps"][number - 1]["goal"]
    return from_entry({**draft.entry, "steps": steps}, "", [page])


def finished(draft: Draft, page: Page) -> Assignment:
    """Raises DataError, with the first thing that is still to do."""
    for lack in _lacks(draft.entry):
        raise DataError(lack)
    return assignments.made(draft.entry, carried(draft, page), [page])


def _lacks(entry: Settings) -> Iterator[Text]:
    if not str(entry["title"]).strip():
        yield Text("The lesson needs a title.")
    for number, step in enumerate(entry["steps"], 1):
        if not str(step["text"]).strip():
            yield Text("Step {number} needs its text.", number=number)
        if "predict" in step and not str(step["predict"]["question"]).strip():
            yield Text("The prediction of step {number} needs its question.", number=number)
        if "predict" in step and len(step["predict"]["options"]) > 1 and step["predict"]["answer"] is None:
            yield Text("The prediction of step {number} needs its right option.", number=number)


def try_out(visit: Visit, draft: Draft, page: Page) -> None:
    """Afresh, as a student who has just opened its file."""
    assignment = finished(draft, page)
    end_trial(visit, draft)
    if assignment.lesson.name not in visit.homework.assignments:
        draft.tried = assignment.lesson.name
    for kept in (visit.course.records, visit.course.remembered):
        kept.pop(assignment.lesson.name, None)
    assignment = assignments.keep(visit, assignment)
    assignments.start(visit, assignment)
    draft.tried_on = assignment.own.tables
    draft.editing = None


def end_trial(visit: Visit, draft: Draft) -> None:
    assignments.remove(visit, draft.tried)
    draft.tried = ""
    _restore_columns(visit, draft)
