"""A lesson as a file that a teacher gives out. docs/homework.md describes the format."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from linear_playground.core import DataError
from linear_playground.core.words import Text
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.export.saved import Download, Format, file_stem
from linear_playground.ui.session import intake
from linear_playground.ui.session.homework import Assignment
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.defaults import differences
from linear_playground.ui.settings.lesson_format import entry_of, from_entry
from linear_playground.ui.settings.lessons import FROM_A_FILE, Lesson
from linear_playground.ui.settings.page import Page

from . import digests

FORMAT = Format(
    "linear-playground lesson",
    version=1,
    damaged=Text("This is not a lesson's file, or it is damaged. Ask for another copy."),
    newer=Text("This lesson was saved by a newer Linear Playground. Update to open it."),
)
MOST_LETTERS = 200_000  # of a lesson, without its rows
TOO_LONG = Text("A lesson can have at most {most} letters, beside its table.", most=MOST_LETTERS)


def is_one(name: str, raw: bytes) -> bool:
    return _is_toml(name) or FORMAT.holds(raw)


def _is_toml(name: str) -> bool:
    return name.lower().endswith(".toml")


def read(visit: Visit, name: str, raw: bytes, pages: Sequence[Page]) -> Assignment:
    """Raises DataError."""
    if not _is_toml(name):
        return FORMAT.read(visit, raw, lambda content, own: made(content["lesson"], own, pages))
    if len(raw) > 4 * MOST_LETTERS:
        raise DataError(TOO_LONG)
    return made(entry_of(raw), OwnData(), pages)


def made(entry: Mapping[str, Any], own: OwnData, pages: Sequence[Page]) -> Assignment:
    """Its name comes from its content, so a link made in it finds it wherever the same file is open."""
    text = json.dumps(entry, default=str, ensure_ascii=False)  # TOML has dates
    if len(text) > MOST_LETTERS:
        raise DataError(TOO_LONG)
    plain = json.loads(text)
    lesson = from_entry(plain, "", pages)
    own = own.used_by(*sources(lesson))
    name = FROM_A_FILE + digests.of_values(plain, digests.of_tables(own.tables), digests.of_drawing(own.drawing))
    return Assignment(replace(lesson, name=name), own, plain)


def sources(lesson: Lesson) -> set[str]:
    return {part["data"] for part in (lesson.settings, *(step.settings for step in lesson.steps)) if "data" in part}


def download(assignment: Assignment) -> Download:
    return FORMAT.download(f"{file_stem(assignment.lesson.title)}.lesson", {"lesson": assignment.entry}, assignment.own)


def of(visit: Visit, lesson: Lesson) -> Assignment:
    return visit.homework.assignments.get(lesson.name) or Assignment(lesson)


def keep(visit: Visit, assignment: Assignment) -> Assignment:
    """Returns the copy that is kept, which is the earlier one if the file has been opened before."""
    with visit.lock:
        held = visit.homework.assignments
        kept = held.setdefault(assignment.lesson.name, assignment)
        visit.course.add(kept.lesson)
        visit.homework.assignments = {name: held[name] for name in visit.course.own if name in held}
    return kept


def remove(visit: Visit, name: str) -> None:
    with visit.lock:
        for known in (visit.homework.assignments, visit.homework.answers, visit.course.own, visit.course.records):
            known.pop(name, None)


def start(visit: Visit, assignment: Assignment) -> Page:
    """With its rows. A visitor who is in it already, as by a link that was made there, stays where they are."""
    lesson, settings = assignment.lesson, visit.settings()
    chosen = differences(settings if settings["lesson"] == lesson.name else lesson.after(0))
    intake.take_over(visit, lesson.page, chosen, assignment.own)
    return lesson.page


def lacks_its_rows(visit: Visit, assignment: Assignment) -> bool:
    """Has the visitor's own table or drawing taken the place of the lesson's?"""
    own, held = assignment.own.used_by(visit.settings()["data"]), visit.own_data
    if own.drawing and "tool" not in assignment.lesson.controls:
        return digests.of_drawing(own.drawing) != digests.of_drawing(held.drawing)
    return bool(own.tables) and own.tables != held.tables
