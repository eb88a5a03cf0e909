"""What surrounds every page: navigation, the address, the style sheet and presentation mode."""

import streamlit as st

from linear_playground.ui.language import shown
from linear_playground.ui.server import reloads
from linear_playground.ui.widgets import dials
from linear_playground.ui.widgets.controls import control
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import warnings

from .. import inline
from ..pages import PAGES, START, script
from . import address, joining, language_switch


def show() -> None:
    visit = current()
    address.read_language(visit)
    scripts = [
        st.Page(script(page), title=shown(page.tab or page.title), default=page is START) for page in PAGES.values()
    ]
    chosen = st.navigation(scripts, position="top")
    page = PAGES.get(chosen.url_path, START)
    st.set_page_config(f"{shown(page.title)} · Linear Playground", layout="wide")
    with visit.lock:
        visit.screen.clear()
        visit.screen.aside = False
        adopted = address.read(visit, page)
    sheets = ["page.css", "lessons.css", "theory.css", "verdict.css", "columns.css", "homework.css"]
    inline.styles(*sheets, *(["present.css"] if visit.settings()["present"] else []))
    with (unseen := st.container(key="script")):
        inline.scripts("history.js", "focus.js", "clipboard.js", "tab_bar.js")
        language_switch.declare(visit)
        reloads.bridge(visit)
    with st.container(key="present", horizontal=True, vertical_alignment="center"):
        language_switch.show(visit)
        control("present")
        joining.offer(visit)
    warnings(visit.choices.notes)
    dials.begin_run()
    chosen.run()
    with unseen:
        if not dials.is_dragged():
            address.write(visit)
        if adopted:
            address.recheck(visit)
