"""What a visitor's Streamlit session holds."""

from secrets import token_hex
from typing import cast

import streamlit as st

from linear_playground.ui import language
from linear_playground.ui.server import sessions, starting_table
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit


def current() -> Visit:
    if "visit" not in st.session_state:
        wishes = st.context.headers.get("Accept-Language", "")
        visit = st.session_state["visit"] = Visit(browser_language=language.preferred(wishes) or language.ENGLISH)
        if upload := starting_table.upload():
            intake.start_with(visit, upload)
    return cast(Visit, st.session_state["visit"])


def _visitors_language() -> str | None:
    visit: Visit | None = sessions.peek("visit")
    return visit.language if visit else None


language.follow(_visitors_language)


def widget_key(name: str, renew: bool = False) -> str:
    """A new key gives a new widget, which is how one is reset.

    Each language has its own, because the browser reports a chosen option by its label.
    """
    keys: dict[str, str] = st.session_state.setdefault("widget-keys", {})
    if renew or name not in keys:
        keys[name] = f"{name}-{token_hex(4)}"
    return keys[name] + language.spoken()
