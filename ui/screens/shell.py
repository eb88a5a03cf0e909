"""What surrounds every page: navigation, the address, the style sheet and presentation mode."""

from functools import cache
from pathlib import Path

import streamlit as st

from linear_playground.ui.server import reloads
from linear_playground.ui.widgets.controls import control
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import warnings

from . import address
from .pages import PAGES, START, script


@cache
def _inline(tag: str, name: str) -> str:
    return f"<{tag}>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</{tag}>"


def show() -> None:
    scripts = [st.Page(script(page), title=page.tab or page.title, default=page is START) for page in PAGES.values()]
    chosen = st.navigation(scripts, position="top")
    st.set_page_config(f"{chosen.title} · Linear Playground", layout="wide")
    visit = current()
    with visit.lock:
        visit.screen.clear()
        address.read(visit, PAGES.get(chosen.url_path, START))
    sheets = ["page.css", "cards.css", "present.css"] if visit.settings()["present"] else ["page.css", "cards.css"]
    st.html("".join(_inline("style", sheet) for sheet in sheets))
    with (unseen := st.container(key="script")):
        st.html(_inline("script", "history.js"), unsafe_allow_javascript=True)
        reloads.bridge(visit)
    with st.container(key="present"):
        control("present")
    warnings(visit.choices.notes)
    chosen.run()
    with unseen:
        address.write(visit)
