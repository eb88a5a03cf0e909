"""The frame that the four model pages share: settings on the left, the stage, and the details under it."""

import streamlit as st

from linear_playground.core import DataError
from linear_playground.ui.fitting import scenes
from linear_playground.ui.models.views import VIEWS
from linear_playground.ui.session.visit import Visit, current
from linear_playground.ui.settings.lessons import Lesson, Step, lesson_of
from linear_playground.ui.widgets import controls as widgets

from .. import guidance, sidebar
from . import live


def model_page(page: str) -> None:
    visit = current()
    lesson = lesson_of(visit.settings())
    table = guidance.open_table(visit)
    data, fault = None, None
    if table is not None:
        try:
            data = scenes.gather(visit, page).main.data
        except DataError as error:
            fault = error

    if lesson:
        left, main = st.columns([1, 3.3], gap="medium")
        with left, st.container(key="lesson"):
            _lesson_card(visit, page, lesson)
    else:
        main = st.container()
        with st.sidebar:
            sidebar.data_controls(visit, table, data)
            sidebar.model_controls(visit, page, data)

    with main:
        if table is None or (fault and visit.settings()["data"] != "drawn"):
            st.title(VIEWS[page].title, anchor=False)
            guidance.way_out(visit, table, fault)
            return
        live.show(page)


def _lesson_card(visit: Visit, page: str, lesson: Lesson) -> None:
    def take(step: Step) -> None:
        if step.pin:
            visit.pin()
        visit.change(**step.settings)

    widgets.say(lesson.question, "info", lesson.title + "." * (not lesson.title.endswith("?")))
    for number, step in enumerate(lesson.steps, 1):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            widgets.say(step.text, heading=f"{number}.")
            if step.settings:
                st.button("Do it", key=f"step-{number}", on_click=take, args=(step,), width="content")
    sidebar.chosen_controls(page, lesson.controls)
    with st.expander("What to notice"):
        widgets.say(lesson.notice)
    with st.container(horizontal=True):
        st.button("Restart", on_click=visit.restart_lesson)
        st.button("All controls", on_click=visit.leave_lesson, help="Leave the lesson, and keep its settings.")
