"""Keeping the browser's address and the visitor's settings in step."""

from urllib.parse import urlencode

import streamlit as st

from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import links
from linear_playground.ui.settings.lessons import PAGES, lesson_of

LINKED = (*PAGES, "data", "compare")
# The link that a visitor came by is respelt in place. Streamlit would add a step, and Back would not leave the page.
RESPELL = """<script>{
  const address = new URL(location.href);
  const embedding = [...address.searchParams].filter(([name]) => /^embed(_options)?$/i.test(name));
  address.search = "%s";
  for (const pair of embedding) address.searchParams.append(...pair);
  // Unless Streamlit has written a newer address meanwhile: its steps have a state.
  if (history.state === null || !location.search) history.replaceState(null, "", address);
}</script>"""


def read(visit: Visit, page: str) -> None:
    """An address that we did not write is a link or the Back button, and it wins."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    arrived = page != visit.page
    if arrived:
        visit.notes, visit.carried = visit.carried, []
        if (lesson := lesson_of(visit.common)) and lesson.page != page:
            visit.leave_lesson()
    visit.page, visit.model_page = page, page if page in PAGES else visit.model_page
    # While a change is on its way to the address, the browser may still report the older one.
    if page in LINKED and query and (arrived or not visit.changed) and (page, query) != visit.address:
        chosen, visit.notes = links.from_query(page, query)
        visit.adopt(page, chosen)
        if chosen.get("data") == "drawn" and not len(visit.drawing.points):
            way = "restart the lesson" if "lesson" in chosen else "draw your own"
            visit.notes.append(f"Drawn points are not part of a link. Ask for the saved experiment, or {way}.")


def write(visit: Visit) -> None:
    """Each write is one step of the browser's history, so a drag writes once, when it ends."""
    query = links.to_query(visit.settings()) if visit.page in LINKED else {}
    if query != {name: st.query_params.get_all(name) for name in st.query_params}:
        if visit.address is None:
            st.html(RESPELL % urlencode(query, doseq=True), unsafe_allow_javascript=True)
        else:
            st.query_params.from_dict(query)
    visit.address, visit.changed = (visit.page, query), False
