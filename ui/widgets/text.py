"""Text that may hold a user's own words, and stays text."""

import re
from collections.abc import Iterable, Sequence

import streamlit as st

from linear_playground.ui.export.markup import Table, bullet_list, paragraph
from linear_playground.ui.language import shown


def say(text: str | Exception, tone: str = "plain", heading: str = "") -> None:
    """Text that may hold a user's own words. Markdown would restyle them, so this is escaped HTML."""
    st.html(paragraph(text, tone, heading))


def warnings(texts: Iterable[str]) -> None:
    """They take one place on the page, however many. Whatever changes place is rebuilt, and loses a click meanwhile."""
    with st.container():
        for text in texts:
            say(text, "warning")


def bullets(lines: Iterable[str]) -> None:
    st.html(bullet_list(lines))


def literal(text: str) -> str:
    """A user's words for a widget's label, which is always Markdown: inside code marks nothing is read."""
    text = shown(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[object]], digits: int = 4) -> None:
    st.html(Table(caption, head, rows, digits).html())
