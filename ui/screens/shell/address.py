"""Keeping the browser's address and the visitor's settings in step."""

from secrets import token_hex
from urllib.parse import urlencode

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui import language
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import links
from linear_playground.ui.settings.page import Page

from .. import inline
from ..pages import lessons_of


def _query() -> links.Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _link(visit: Visit) -> links.Query:
    query = links.to_query(visit.choices.page, visit.settings())
    return query | {"lang": [visit.choices.language]} if visit.choices.language else query


def read_language(visit: Visit) -> None:
    """An address without `lang` leaves the language as it is. So does the one that we wrote before a switch."""
    asked, written = st.query_params.get_all("lang"), visit.address[1].get("lang") if visit.address else None
    if asked and asked != written:
        visit.choices.language = language.preferred(asked[-1]) or visit.choices.language


def read(visit: Visit, page: Page) -> bool:
    """An address that we did not write is a link or the Back button, and it wins.

    Returns whether it has replaced settings that the visitor had on this page.
    """
    query, choices = _query(), visit.choices
    arrived = page.path != choices.page.path
    if arrived:
        choices.arrive(page)
    # While a change is on its way to the address, the browser may still report the older one.
    if query.keys() <= {"lang"} or (choices.changed and not arrived) or (page.path, query) == visit.address:
        return False
    query.pop("lang", None)
    chosen, notes = links.from_query(page, query, lessons_of(visit))
    if not page.linked or chosen.keys() == {"present"}:
        choices.change(present=chosen.get("present", False) or visit.settings()["present"])
        return False
    choices.adopt(page, chosen)
    choices.notes = notes
    if chosen.get("data") == "drawn" and visit.canvas.is_empty and "lesson" not in chosen:
        notes.append(Text("Drawn points are not part of a link. Ask for the saved experiment, or draw your own."))
    elif chosen.get("data") == "drawn" and visit.canvas.is_empty:
        notes.append(Text("Drawn points are not part of a link. Ask for the saved experiment, or restart the lesson."))
    return not arrived


def write(visit: Visit) -> None:
    """Each write is one step of the browser's history, so a drag writes once, when it ends."""
    page = visit.choices.page
    query = _link(visit)
    if query != _query():
        if visit.address is None:
            inline.scripts("respell.js", query=urlencode(query, doseq=True))
        else:
            st.query_params.from_dict(query)
    visit.address, visit.choices.changed = (page.path, query), False


def recheck(visit: Visit) -> None:
    """Have the browser rerun the page if the address that was read is not the one that it shows."""
    inline.scripts("recheck.js", query=urlencode(_link(visit), doseq=True), turn=token_hex(4))
