"""What surrounds every page: navigation, the address, the style sheet and presentation mode."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from linear_playground.ui.server.lifespan import loading


def page_file(name: str) -> Path:
    return Path(__file__).resolve().parents[2] / "pages" / f"{name}.py"


@cache
def _inline(tag: str, name: str) -> str:
    return f"<{tag}>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</{tag}>"


def show(pages: Sequence[StreamlitPage]) -> None:
    # Imported here, so that the server is answering while NumPy and pandas load.
    with loading:
        from linear_playground.ui.server import reloads
        from linear_playground.ui.session import visit
        from linear_playground.ui.widgets import controls as widgets

        from . import address

    page = st.navigation(list(pages), position="top")
    st.set_page_config(f"{page.title} · Linear Playground", layout="wide")
    visitor = visit.current()
    with visitor.lock:
        visitor.screen = visit.Screen()
        address.read(visitor, page.url_path)
    presenting = visitor.settings()["present"]
    st.html(_inline("style", "page.css") + _inline("style", "present.css") * presenting)
    with (scripts := st.container(key="script")):
        st.html(_inline("script", "history.js"), unsafe_allow_javascript=True)
        reloads.bridge(visitor)
    with st.container(key="present"):
        widgets.control("present")
    widgets.warnings(visitor.notes)
    page.run()
    with scripts:
        address.write(visitor)
