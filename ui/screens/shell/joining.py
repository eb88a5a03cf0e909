"""In Present, the screen's address as a QR code, by which a class joins."""

from html import escape
from urllib.parse import urlencode

import segno
import streamlit as st

from linear_playground.ui.language import tr
from linear_playground.ui.server import welcome
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import links
from linear_playground.ui.widgets.text import literal, say

from ..pages import START

LONGEST = 1_000  # letters of a link; past that, a phone cannot tell the code's squares apart from across a room


def offer(visit: Visit) -> None:
    if not visit.settings()["present"] or not (roots := welcome.students_roots()):
        return
    if st.button(tr("QR code"), key="joining", icon=":material/qr_code_2:", type="tertiary"):
        st.dialog(tr("Scan to open this screen"), width="medium")(_show)(visit, roots)


def _show(visit: Visit, roots: list[str]) -> None:
    root = roots[0]
    if len(roots) > 1:
        label = tr("This computer is on several networks. Which is the class on?")
        root = st.radio(label, roots, format_func=literal, horizontal=True)
    page, settings = visit.choices.page, visit.settings()
    query = urlencode(links.to_query(page, {**settings, "present": False}), doseq=True)
    link = f"{root}/{page.path}?{query}" if query else root if page is START else f"{root}/{page.path}"
    if len(link) > LONGEST:
        link = f"{root}/{page.path}"
        say(tr("These settings are too long for a code, so it opens the page without them. Remove some pins."), "info")
    elif settings["lesson"] in visit.homework.assignments:
        say(tr("This lesson is not in the link. Give the class its file too."), "info")
    elif query and (settings["data"] == "drawn" or (settings["data"] == "upload" and visit.files.has_own)):
        say(tr("Your own rows are not in the link. Give the class the file too."), "info")
    # Black on white in either theme: not every phone reads a code the other way round.
    picture = segno.make_qr(link, error="m").png_data_uri(scale=8, border=4)
    st.html(
        f'<figure class="lp-joining"><img src="{picture}" alt="{escape(link)}">'
        f"<figcaption>{escape(root)}</figcaption></figure>"
    )
