"""The stage, and under it the three doors."""

from functools import cache

import streamlit as st

from linear_playground.ui.figures.miniature import miniature
from linear_playground.ui.fitting import jobs
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models import MODELS
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say

from .. import inline
from ..pages import DATA, LESSONS, THEORY, go_to, script
from . import live


@cache
def _thumbnail(page: AnyModelPage) -> str:
    """The address of a picture of the model's real main chart."""
    nobody = Visit()
    nobody.choices.arrive(page)
    nobody.choices.adopt(page, {"test_fraction": 0.0, "bands": "none", **page.thumbnail})
    work = page.work(nobody)
    jobs.advance([work.run], float("inf"))
    return miniature(page.main_picture(work.scene))


def _learn() -> None:
    st.subheader(tr("Learn"), anchor=False)
    say(tr("Short lessons, from “what is a model?” to your own data."))
    st.page_link(script(LESSONS), label=tr("Take a lesson"), icon=":material/school:")
    st.page_link(script(THEORY), label=tr("Read the theory"), icon=":material/function:")


def _explore() -> None:
    st.subheader(tr("Explore a model"), anchor=False)
    with st.container(key="models"):
        for page in MODELS:
            with st.container(key=f"model-{page.path}"):
                st.html(f'<img alt="" src="{_thumbnail(page)}">')
                if st.button(shown(page.title), type="tertiary"):
                    current().screen.autoplay = True
                    go_to(page)
                say(shown(page.about), "quiet")


def _bring() -> None:
    st.subheader(tr("Bring your table"), anchor=False)
    say(tr("Drop in a CSV or a spreadsheet, choose what to predict, and get a checked model."))
    st.page_link(script(DATA), label=tr("Open your table"), icon=":material/upload:")


def show() -> None:
    inline.styles("start.css")
    with st.container(key="opening"):
        live.show()
    with st.container(key="doors"):
        for name, door in (("learn", _learn), ("explore", _explore), ("bring", _bring)):
            with st.container(key=f"door-{name}"):
                door()
