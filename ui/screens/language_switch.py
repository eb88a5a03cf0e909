"""The header's language switch, and the page's own record of its language."""

import streamlit as st

from linear_playground.ui.language import NAMES
from linear_playground.ui.session.visit import Visit

from . import inline


def show(visit: Visit) -> None:
    """It names the next language in that language, for someone who cannot read this one."""
    codes = list(NAMES)
    other = codes[(codes.index(visit.language) + 1) % len(codes)]

    def switch() -> None:
        visit.choices.language = other

    st.button(NAMES[other], key="language", on_click=switch, type="tertiary")


def declare(visit: Visit) -> None:
    """Screen readers choose their voice by it, and browsers their fonts."""
    inline.scripts("language.js", language=visit.language)
