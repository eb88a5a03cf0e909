"""What surrounds every page: navigation, the address, the style sheet and presentation mode."""

import gc
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock, Thread

import streamlit as st
from streamlit.navigation.page import StreamlitPage

# Set before NumPy loads: one visitor's large matrix product must leave a core for everyone else.
os.environ.setdefault("OPENBLAS_NUM_THREADS", str(max(1, (os.cpu_count() or 1) - 1)))
_loading = Lock()  # two threads that import the same packages can each see the other's half-made modules


def page_file(name: str) -> Path:
    return Path(__file__).resolve().parents[1] / "pages" / f"{name}.py"


@cache
def _inline(tag: str, name: str) -> str:
    return f"<{tag}>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</{tag}>"


def show(pages: Sequence[StreamlitPage]) -> None:
    # Imported here, so that the server is answering while NumPy and pandas load.
    with _loading:
        from . import address, reloads, visit, widgets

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


def _warm_up() -> None:
    with _loading:
        import_module("ui.frame")
        Thread(target=import_module("ui.reloads").keep_expiring, daemon=True).start()
    import_module("core").LinearRegression(solver="descent", epochs=1).fit([0, 1], [0, 1])
    gc.freeze()  # the libraries' objects stay for good, and walking them would stall everyone at each collection


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Load the libraries and compile the descent loop while the first visitor's browser starts."""
    Thread(target=_warm_up, daemon=True).start()
    yield
