"""On the Lessons page: the way in for a lesson's file, those that are open, and the way to the teacher's desk."""

import streamlit as st

from linear_playground.ui.homework import assignments, drafts
from linear_playground.ui.language import tr
from linear_playground.ui.session.homework import Assignment
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import uploader
from linear_playground.ui.widgets.text import say

from .. import dropzone
from ..pages import go_to
from . import bar


def buttons(visit: Visit) -> None:
    with st.popover(tr("Open a lesson file"), icon=":material/upload:", type="tertiary"):
        about = tr("One that your teacher saved here, or a lesson in TOML.")
        uploader.receive(
            "lesson-file", tr("A lesson's file"), dropzone.only_saved(visit, "lesson", dropzone.open_lesson), help=about
        )
    st.button(
        tr("For teachers"),
        icon=":material/school:",
        type="tertiary",
        help=tr("Set homework, and mark it."),
        on_click=setattr,
        args=(visit.homework, "is_marking", True),
    )


def lessons(visit: Visit) -> None:
    uploader.refusal(visit.files.refused.get("lesson"), None)
    for assignment in reversed(list(visit.homework.assignments.values())):
        with row(assignment):
            if st.button(tr("Open"), key=f"open-{assignment.lesson.name}", type="primary"):
                go_to(assignments.start(visit, assignment))
            remover(visit, assignment)


def row(assignment: Assignment) -> st.delta_generator.DeltaGenerator:
    box = st.container(horizontal=True, vertical_alignment="center", border=True, key=f"shelf-{assignment.lesson.name}")
    with box:
        say(assignment.lesson.question, heading=assignment.lesson.title)
    return box


def remover(visit: Visit, assignment: Assignment) -> None:
    name = assignment.lesson.name
    st.button(tr("Remove"), key=f"remove-{name}", on_click=assignments.remove, args=(visit, name))


def for_editing(visit: Visit) -> None:
    bar.way_back(visit)
    busy = tr("Close the lesson that you are writing first.") if visit.homework.draft else None
    for assignment in reversed(list(visit.homework.assignments.values())):
        with row(assignment):
            if st.button(tr("Edit"), key=f"edit-{assignment.lesson.name}", disabled=bool(busy), help=busy):
                drafts.reopen(visit, assignment)
                go_to(assignment.lesson.page)
            remover(visit, assignment)
