"""Keeping the browser's address and the visitor's settings in step."""

from urllib.parse import urlencode

import streamlit as st

from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import links
from linear_playground.ui.settings.page import Page

from .pages import catalogue

# The link that a visitor came by is respelt in place. Streamlit would add a step, and Back would not leave the page.
RESPELL = """<script>{
  const address = new URL(location.href);
  const embedding = [...address.searchParams].filter(([name]) => /^embed(_options)?$/i.test(name));
  address.search = "%s";
  for (const pair of embedding) address.searchParams.append(...pair);
  // Unless Streamlit has written a newer address meanwhile: its steps have a state.
  if (history.state === null || !location.search) history.replaceState(null, "", address);
}</script>"""


def _query() -> links.Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def read(visit: Visit, page: Page) -> None:
    """An address that we did not write is a link or the Back button, and it wins."""
    query, choices = _query(), visit.choices
    arrived = page.path != choices.page.path
    if arrived:
        choices.arrive(page)
    # While a change is on its way to the address, the browser may still report the older one.
    if not query or (choices.changed and not arrived) or (page.path, query) == visit.address:
        return
    chosen, notes = links.from_query(page, query, catalogue().lessons)
    if not page.linked or chosen.keys() == {"present"}:
        choices.change(present=chosen.get("present", False) or visit.settings()["present"])
        return
    choices.adopt(page, chosen)
    choices.notes = notes
    if chosen.get("data") == "drawn" and visit.canvas.is_empty and "lesson" not in chosen:
        notes.append("Drawn points are not part of a link. Ask for the saved experiment, or draw your own.")
    elif chosen.get("data") == "drawn" and visit.canvas.is_empty:
        notes.append("Drawn points are not part of a link. Ask for the saved experiment, or restart the lesson.")


def write(visit: Visit) -> None:
    """Each write is one step of the browser's history, so a drag writes once, when it ends."""
    page = visit.choices.page
    query = links.to_query(page, visit.settings())
    if query != _query():
        if visit.address is None:
            st.html(RESPELL % urlencode(query, doseq=True), unsafe_allow_javascript=True)
        else:
            st.query_params.from_dict(query)
    visit.address, visit.choices.changed = (page.path, query), False
