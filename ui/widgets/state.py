"""What a visitor's Streamlit session holds."""

from secrets import token_hex
from typing import cast

import streamlit as st

from linear_playground.ui.server import starting_table
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit


def current() -> Visit:
    if "visit" not in st.session_state:
        visit = st.session_state["visit"] = Visit()
        if upload := starting_table.upload():
            intake.start_with(visit, upload)
    return cast(Visit, st.session_state["visit"])


def widget_key(name: str, renew: bool = False) -> str:
    """A new key gives a new widget, which is how one is reset."""
    keys: dict[str, str] = st.session_state.setdefault("widget-keys", {})
    if renew or name not in keys:
        keys[name] = f"{name}-{token_hex(4)}"
    return keys[name]
