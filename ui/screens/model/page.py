"""The frame that all model pages share: settings on the left, the stage, and the details under it."""

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.words import Text
from linear_playground.ui.language import shown
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.waiting import waiting

from .. import guidance, sidebar
from ..homework import bar
from ..lessons import card
from ..pages import lesson_of
from . import live


def show(page: AnyModelPage) -> None:
    visit = current()
    table = guidance.open_table(visit)
    scene, fault = None, None
    if table is not None:
        try:
            with waiting(Text("Preparing the rows, and fitting…"), table.frame.size):
                scene = page.work(visit).scene
        except DataError as error:
            fault = error
    context = sidebar.Context(visit, table, scene.data if scene else None)

    if lesson := lesson_of(visit):
        left, main = st.columns([1, 3.1], gap="medium")
        with left, st.container(key="lesson"):
            card.show(context, page, lesson, scene)
    else:
        main = st.container()
        with st.sidebar:
            sidebar.data_controls(context)
            sidebar.model_controls(context, page.controls(visit.settings(), context.data))

    with main:
        bar.show(visit, page, lesson)
        if table is None or (fault and visit.settings()["data"] != "drawn"):
            st.title(shown(page.title), anchor=False)
            guidance.way_out(visit, table, fault)
        else:
            live.show(page)
