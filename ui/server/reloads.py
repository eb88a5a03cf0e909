"""Carrying a visitor's uploads and drawing over a reload, which Streamlit treats as a new visitor.

The tab keeps a secret ticket in its session storage. The data stays in the old session's memory, and nowhere else.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_urlsafe
from time import monotonic, sleep

import streamlit as st
from streamlit.components import v2

from linear_playground.ui.session.canvas import Canvas
from linear_playground.ui.session.files import Files
from linear_playground.ui.session.visit import Visit

from . import memory, sessions

GRACE = 120  # seconds for which data outlives its tab: as long as Streamlit lets a session reconnect
KEEPER = Path(__file__).with_name("keeper.js").read_text(encoding="utf-8")


@dataclass
class Claim:
    visit: Visit
    session: str
    ticket: str = field(default_factory=token_urlsafe)
    heard: str = ""  # the ticket that the tab came with
    left: float | None = None  # when the tab was first found to be gone


_claims: dict[str, Claim] = {}  # of the visits that have data of their own, by ticket


def bridge(visit: Visit) -> None:
    """Leave a ticket with a tab that has data of its own, or take in the data that its ticket stands for."""
    claim = st.session_state.setdefault("claim", Claim(visit, sessions.current_id()))
    own = bool(visit.files.uploads) or not visit.canvas.is_empty
    if own:
        _claims[claim.ticket] = claim
    data = {"ticket": claim.ticket if own else "", "heard": claim.heard}
    keeper = v2.component("ticket", js=KEEPER)
    held = keeper(key="ticket", data=data, on_held_change=lambda: None, on_reconnected_change=lambda: None)["held"]
    if held and not own:
        claim.heard = str(held)
        if (earlier := _claims.get(claim.heard)) and earlier is not claim:
            _inherit(claim, earlier)
            st.rerun()


def _inherit(claim: Claim, earlier: Claim) -> None:
    new, old = claim.visit, earlier.visit
    with old.lock:
        new.files, new.canvas = Files(dict(old.files.uploads)), Canvas(old.canvas.drawing, list(old.canvas.earlier))
        if not sessions.is_connected(earlier.session):  # else the tab was duplicated, and both go on
            new.cache.kept |= old.cache.kept
            claim.ticket, _claims[earlier.ticket] = earlier.ticket, claim
            _empty(old)
    new.address = None  # so that the link is read again, now that its data is here


def _empty(visit: Visit) -> None:
    with visit.lock:
        visit.files, visit.canvas = Files(), Canvas()
        visit.drop_results()


def expire(now: float, is_open: Callable[[str], bool]) -> None:
    """Let go of the data of tabs that have gone. Left to itself, Python may keep an ended session for good."""
    for ticket, claim in _claims.copy().items():
        if is_open(claim.session):
            claim.left = None
        elif claim.left is None:
            claim.left = now
        elif now - claim.left >= GRACE:
            del _claims[ticket]
            large = any(upload.rows.frame.size > 1_000_000 for upload in claim.visit.files.uploads.values())
            _empty(claim.visit)
            if large:
                memory.release(claim.visit)


def keep_expiring() -> None:
    while True:
        sleep(5)
        expire(monotonic(), sessions.is_connected)
