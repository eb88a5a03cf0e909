"""The list of pages, in the order of the header."""

from pathlib import Path

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui.models import MODELS
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import lesson_files
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.page import Page

SCRIPTS = Path(__file__).resolve().parents[2] / "pages"
START = Page(path="start", title=Text("Start", "page"), linked=False)
DATA = Page(path="data", title=Text("Data"))
COMPARE = Page(path="compare", title=Text("Compare"))
THEORY = Page(path="theory", title=Text("Theory"), linked=False)
LESSONS = Page(path="lessons", title=Text("Lessons"), linked=False)
PAGES = {page.path: page for page in (START, DATA, *MODELS, COMPARE, THEORY, LESSONS)}


def script(page: Page) -> Path:
    return SCRIPTS / f"{page.path}.py"


def go_to(page: Page) -> None:
    st.switch_page(script(page))


def catalogue() -> lesson_files.Catalogue:
    return lesson_files.read(MODELS)


def lessons_of(visit: Visit) -> dict[str, Lesson]:
    """The server's, and the visitor's own."""
    return catalogue().lessons | visit.course.own


def lesson_of(visit: Visit) -> Lesson | None:
    name = visit.settings()["lesson"]
    return lessons_of(visit).get(name) if name else None
