"""The start page: what this is, and the way to each model."""

from functools import cache

import streamlit as st

from linear_playground.ui import stage
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.fitting import jobs
from linear_playground.ui.models import MODELS
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.state import current

from .pages import DATA, LESSONS, THEORY, go_to, script


@cache
def _thumbnail(page: AnyModelPage) -> Chart:
    """The model's real main chart, without its axes and words."""
    nobody = Visit()
    nobody.choices.arrive(page)
    nobody.choices.adopt(page, {"test_fraction": 0.0, **page.thumbnail})
    work = page.work(nobody)
    jobs.advance(work.jobs, float("inf"))
    return page.charts(work.scene).charts[0](work.scene).frozen(work.scene, "", bare=True)


def show() -> None:
    st.title("Linear Playground", anchor=False)
    st.markdown(
        "Watch a linear model learn as you drag its settings, on made-up data or your own, "
        "and find out why when a run goes wrong."
    )
    for column, page in zip(st.columns(len(MODELS)), MODELS, strict=True):
        with column, st.container(border=True, height="stretch"):
            stage.figures(f"thumbnail-{page.path}", [_thumbnail(page)], height=19)
            if st.button(page.title, type="primary", width="stretch"):
                current().screen.autoplay = True
                go_to(page)
            st.markdown(page.about)
    with st.container(horizontal=True):
        st.page_link(script(LESSONS), label="New to this? Take a lesson", icon=":material/school:")
        st.page_link(script(DATA), label="Bring your own table", icon=":material/upload:")
        st.page_link(script(THEORY), label="Read the theory and the glossary", icon=":material/function:")
