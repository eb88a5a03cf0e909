"""Under the stage: the verdict, the pinned runs and the tabs. Drawn when the hand comes to rest."""

import streamlit as st

from linear_playground.core import DataError
from linear_playground.ui.language import tr
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say
from linear_playground.ui.widgets.waiting import waiting

from .. import tabs
from ..pages import lesson_of
from . import pinned, verdict


def show(page: AnyModelPage, tab_can_wait: bool) -> None:
    # Not an argument, which Streamlit would pass again when the fragment reruns by itself.
    st.session_state["tab-can-wait"] = tab_can_wait
    with st.container(key="details"):
        _show(page)


@st.fragment
def _show(page: AnyModelPage) -> None:
    visit, later = current(), st.session_state.pop("tab-can-wait", False)
    try:
        work = page.work(visit)
    except DataError:  # a canvas with too few points; the stage says so
        return
    if (lesson := lesson_of(visit)) and lesson.bare:
        return
    if not work.run.done:
        say(tr("Training. Any change of setting starts it afresh."), "info")
        return
    cells = work.scene.data.X_train.size
    with st.container(), waiting(tr("Checking the fit…"), cells):
        verdict.show(visit, page, work)
        pinned.show(visit, work)
    with waiting(tr("Filling the tab…"), cells):
        tabs.show(page, work, later)
