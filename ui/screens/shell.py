"""What surrounds every page: navigation, the address, the style sheet and presentation mode."""

import streamlit as st

from linear_playground.ui.server import reloads
from linear_playground.ui.widgets.controls import control
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import warnings

from . import address, inline, joining
from .pages import PAGES, START, script


def show() -> None:
    scripts = [st.Page(script(page), title=page.tab or page.title, default=page is START) for page in PAGES.values()]
    chosen = st.navigation(scripts, position="top")
    st.set_page_config(f"{chosen.title} · Linear Playground", layout="wide")
    visit = current()
    with visit.lock:
        visit.screen.clear()
        adopted = address.read(visit, PAGES.get(chosen.url_path, START))
    sheets = ["page.css", "cards.css", "columns.css"]
    inline.styles(*sheets, *(["present.css"] if visit.settings()["present"] else []))
    with (unseen := st.container(key="script")):
        inline.scripts("history.js", "focus.js", "clipboard.js")
        reloads.bridge(visit)
    with st.container(key="present"):
        control("present")
        joining.offer(visit)
    warnings(visit.choices.notes)
    chosen.run()
    with unseen:
        address.write(visit)
        if adopted:
            address.recheck(visit)
