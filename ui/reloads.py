"""Carrying a visitor's uploads and drawing over a reload, which Streamlit treats as a new visitor.

The tab keeps a secret ticket in its session storage. The data stays in the old session's memory, and nowhere else.
"""

from dataclasses import dataclass, field
from secrets import token_urlsafe
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.components import v2
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner_utils.script_run_context import get_script_run_ctx

from .drawing import Drawing
from .visit import Screen, Visit

KEEPER = """
export default function ({ data, setTriggerValue }) {
  const held = sessionStorage.getItem("lp-ticket");
  if (data.ticket) sessionStorage.setItem("lp-ticket", data.ticket);
  else if (held) (sessionStorage.removeItem("lp-ticket"), setTriggerValue("held", held));
}
"""


@dataclass
class Claim:
    """It lives as long as the session that holds it."""

    visit: Visit
    session: str
    ticket: str = field(default_factory=token_urlsafe)


_claims: WeakValueDictionary[str, Claim] = WeakValueDictionary()


def bridge(visit: Visit) -> None:
    """Leave a ticket with a tab that has data of its own, or take in the data that its ticket stands for."""
    context = get_script_run_ctx()
    assert context is not None
    claim = st.session_state.setdefault("claim", Claim(visit, context.session_id))
    _claims[claim.ticket] = claim
    own = bool(visit.uploads) or bool(len(visit.drawing.points))
    keeper = v2.component("ticket", js=KEEPER)
    held = keeper(key="ticket", data={"ticket": claim.ticket if own else ""}, on_held_change=lambda: None)["held"]
    if not own and (earlier := _claims.get(str(held))) and earlier is not claim:
        _inherit(visit, earlier)
        st.rerun()


def _inherit(visit: Visit, claim: Claim) -> None:
    earlier = claim.visit
    with earlier.lock:
        visit.uploads, visit.drawing, visit.undo = dict(earlier.uploads), earlier.drawing, list(earlier.undo)
        # A duplicated tab has the ticket too, and then both go on. Otherwise the old session lets go of its memory.
        if not get_instance().is_active_session(claim.session):
            visit.kept |= earlier.kept
            earlier.uploads, earlier.refused, earlier.kept = {}, {}, {}
            earlier.drawing, earlier.undo, earlier.screen = Drawing(), [], Screen()
    visit.address = None  # so that the link is read again, now that its data is here
