"""Text that may hold a user's own words, and stays text."""

import re
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
import streamlit as st

from linear_playground.core.words import figure
from linear_playground.ui.language import shown


def say(text: str | Exception, tone: str = "plain", heading: str = "") -> None:
    """Text that may hold a user's own words. Markdown would restyle them, so this is escaped HTML."""
    role = ' role="alert"' if tone in ("warning", "error") else ""
    lead = f"<strong>{escape(shown(heading))}</strong> " if heading else ""
    st.html(f'<p class="lp-say lp-{tone}"{role}>{lead}{escape(shown(text))}</p>')


def warnings(texts: Iterable[str]) -> None:
    """They take one place on the page, however many. Whatever changes place is rebuilt, and loses a click meanwhile."""
    with st.container():
        for text in texts:
            say(text, "warning")


def bullets(lines: Iterable[str]) -> None:
    st.html(f"<ul class='lp-list'>{''.join(f'<li>{escape(shown(line))}</li>' for line in lines)}</ul>")


def literal(text: str) -> str:
    """A user's words for a widget's label, which is always Markdown: inside code marks nothing is read."""
    text = shown(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[object]], digits: int = 4) -> None:
    """A small table. The first cell of each row is its heading."""

    def text(value: object) -> str:
        if isinstance(value, float):
            return "–" if np.isnan(value) else figure(value, digits)
        if isinstance(value, str):
            return escape(shown(value))
        return escape(f"{value:,}" if isinstance(value, int | np.integer) else str(value))

    top = "".join(f"<th scope='col'>{escape(shown(name))}</th>" for name in head)
    body = "".join(
        f"<tr><th scope='row'>{text(first)}</th>{''.join(f'<td>{text(cell)}</td>' for cell in rest)}</tr>"
        for first, *rest in rows
    )
    st.html(
        f"<div class='lp-table' tabindex='0'><table><caption>{escape(shown(caption))}</caption>"
        f"<thead><tr>{top}</tr></thead><tbody>{body}</tbody></table></div>"
    )
