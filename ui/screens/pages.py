"""The list of pages, in the order of the header."""

from pathlib import Path

import streamlit as st

from linear_playground.ui.models import MODELS
from linear_playground.ui.settings import lesson_files
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.page import Page
from linear_playground.ui.settings.values import Settings

START = Page(path="start", title="Start", linked=False)
DATA = Page(path="data", title="Data")
COMPARE = Page(path="compare", title="Compare")
THEORY = Page(path="theory", title="Theory", linked=False)
LESSONS = Page(path="lessons", title="Lessons", linked=False)
PAGES = {page.path: page for page in (START, DATA, *MODELS, COMPARE, THEORY, LESSONS)}


def script(page: Page) -> Path:
    return Path(__file__).resolve().parents[2] / "pages" / f"{page.path}.py"


def go_to(page: Page) -> None:
    st.switch_page(script(page))


def catalogue() -> lesson_files.Catalogue:
    return lesson_files.read(MODELS)


def lesson_of(settings: Settings) -> Lesson | None:
    return catalogue().lessons.get(settings["lesson"]) if settings["lesson"] else None
