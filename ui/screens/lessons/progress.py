"""The browser's memory of the course. The server keeps none beyond the visit."""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components import v2

from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lessons import Lesson

SCRIPT = Path(__file__).with_name("progress.js").read_text(encoding="utf-8")


def kept(visit: Visit, lesson: Lesson) -> dict[str, Any]:
    return {"name": lesson.name, "entry": visit.course.record(lesson).entry(lesson)}


def bridge(visit: Visit, lesson: Lesson | None = None, view: str = "") -> None:
    """Take in what the browser holds, and give it the lesson on show. A new `view` takes the keyboard's focus."""

    def received() -> None:
        stored = st.session_state["progress"]["stored"]
        if isinstance(stored, dict) and stored.get("turn") != st.session_state.get("progress-heard"):
            st.session_state["progress-heard"] = stored.get("turn")
            visit.course.take_in(stored)

    data = {
        "course": visit.course.token,
        "heard": st.session_state.get("progress-heard"),
        "wipe": st.session_state.pop("progress-wipe", False),
        "kept": kept(visit, lesson) if lesson else None,
        "view": view,
    }
    v2.component("progress", js=SCRIPT)(key="progress", data=data, on_stored_change=received)


def forget(visit: Visit) -> None:
    visit.course.forget()
    st.session_state["progress-wipe"] = True
