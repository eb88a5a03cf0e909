"""Above the stage while a lesson is being written, so that each step can be taken from the screen."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.words import quoted
from linear_playground.ui.homework import assignments, drafts
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.homework import Draft
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lesson_format import MOST_STEPS
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.widgets.controls import button, download
from linear_playground.ui.widgets.text import say

from .. import inline
from ..pages import PAGES, go_to
from . import editor


def offer(visit: Visit, stage_controls: Sequence[str]) -> None:
    """In the Export tab."""
    if visit.homework.draft:
        way_back(visit)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        button(
            tr("Make a lesson of this screen"), partial(drafts.begin, visit, stage_controls), icon=":material/school:"
        )
        say(tr("For teachers: add steps and goals, and give it to a class as one file."))


def way_back(visit: Visit) -> None:
    if draft := visit.homework.draft:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            say(_title(draft), heading=tr("You are writing a lesson."))
            if st.button(tr("Go on writing"), key="back-to-draft"):
                page, draft.editing = PAGES[draft.entry["page"]], 0
                _stop_trying(visit, draft)
                go_to(page)


def _title(draft: Draft) -> str:
    return str(draft.entry["title"]).strip() or tr("No title yet")


def show(visit: Visit, page: AnyModelPage, lesson: Lesson | None) -> None:
    draft = visit.homework.draft
    if draft is None or draft.entry["page"] != page.path or (lesson and lesson.name not in visit.homework.assignments):
        return
    inline.styles("with_draft.css")
    with st.container(horizontal=True, vertical_alignment="center", key="draft"):
        if lesson:
            say(tr("This is what a student sees."))
            st.button(tr("Go on writing"), type="primary", on_click=_stop_trying, args=(visit, draft))
            return
        _actions(visit, page, draft)
    if draft.editing is not None:
        editor.show(visit, page, draft)


def _stop_trying(visit: Visit, draft: Draft) -> None:
    drafts.end_trial(visit, draft)
    drafts.put_on_screen(visit, draft, PAGES[draft.entry["page"]], len(draft.captured))


def _actions(visit: Visit, page: AnyModelPage, draft: Draft) -> None:
    try:
        assignment, status = drafts.finished(draft, page), tr("{n:#step}", n=len(draft.captured))
    except DataError as error:
        assignment, status = None, shown(error)
    say(f"· {status}", heading=_title(draft))
    st.button(
        tr("Add a step"),
        icon=":material/add:",
        type="primary",
        help=tr("From the screen as it stands."),
        disabled=len(draft.captured) >= MOST_STEPS,
        on_click=drafts.add_step,
        args=(visit, draft),
    )
    st.button(tr("Edit"), on_click=setattr, args=(draft, "editing", 0))
    trial = partial(drafts.try_out, visit, draft, page)
    st.button(tr("Try it"), help=tr("As a student would."), disabled=assignment is None, on_click=trial)
    with st.popover(tr("Save"), disabled=assignment is None):
        if assignment:
            editor.say_what_it_carries(draft, page)
            say(tr("Keep a copy: you need it to mark the hand-ins, and to edit the lesson later."))
            download(tr("Save the lesson's file"), *assignments.download(assignment), type="primary")
    with st.popover(tr("Close")):
        say(tr("What you have not saved of {title} will be lost.", title=quoted(_title(draft))))
        st.button(tr("Stop writing"), on_click=_close, args=(visit, draft))


def _close(visit: Visit, draft: Draft) -> None:
    drafts.end_trial(visit, draft)
    visit.homework.draft = None
