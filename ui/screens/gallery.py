"""The lessons, each a link to an ordinary page that is already set up."""

import streamlit as st

from linear_playground.ui.widgets.text import literal, say

from .pages import catalogue, script


def show() -> None:
    found = catalogue()
    st.title("Lessons", anchor=False)
    st.markdown("Each takes a few minutes: a question, two or three things to try, and what to notice.")
    with st.container(key="gallery"):
        for number, lesson in enumerate(found.lessons.values(), 1):
            with st.container(key=f"card-{number}"):
                label = literal(f"{number}. {lesson.title}")
                st.page_link(script(lesson.page), label=label, query_params={"lesson": lesson.name})
                say(lesson.question)
                say(lesson.page.title, "quiet")
    for fault in found.faults:
        say(fault, "warning")
