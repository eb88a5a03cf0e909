"""Putting the style sheets and scripts of `assets/` on the page."""

from functools import cache
from html import escape
from pathlib import Path

import streamlit as st


@cache
def _source(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


def styles(*names: str) -> None:
    """A sheet for one state is put in only then: `body:has(…)` would have every mark restyled at each repaint."""
    st.html("".join(f"<style>{_source(name)}</style>" for name in names))


def scripts(*names: str, **data: str) -> None:
    """They run again whenever `data` changes, and find it in `document.currentScript.dataset`."""
    attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
    st.html("".join(f"<script{attributes}>{_source(name)}</script>" for name in names), unsafe_allow_javascript=True)
