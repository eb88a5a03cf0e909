"""Carrying a visit over a reload or a long sleep, after which Streamlit sees a new visitor.

The tab keeps a secret ticket in its session storage. The data stays in the server's memory, and nowhere else.
"""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from secrets import token_urlsafe

import streamlit as st
from streamlit.components import v2

from linear_playground.ui.session.canvas import Canvas
from linear_playground.ui.session.choices import Choices, Layers
from linear_playground.ui.session.visit import Visit

from . import sessions, tabs
from .tabs import Tab

KEEPER = Path(__file__).with_name("keeper.js").read_text(encoding="utf-8")


def bridge(visit: Visit) -> None:
    """Leave a ticket with the tab, or take in the visit that its ticket stands for."""
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab(visit, sessions.current_id())
    tab: Tab = st.session_state["tab"]
    tabs.known[tab.ticket], tab.farewell.said, tab.left, visit.is_absent = tab, False, None, False
    own = visit.files.has_own or not visit.canvas.is_empty or not visit.homework.is_empty
    data = {"ticket": tab.ticket, "own": own, "heard": tab.heard, "farewell": tab.farewell.address}
    keeper = v2.component("ticket", js=KEEPER)
    held = keeper(key="ticket", data=data, on_held_change=lambda: None, on_reconnected_change=lambda: None)["held"]
    if isinstance(held, dict) and str(held.get("ticket")) != tab.heard:
        tab.heard = str(held.get("ticket"))
        if (earlier := tabs.known.get(tab.heard)) and earlier is not tab:
            inherit(tab, earlier, bool(held.get("resumed")))
        st.rerun()


def inherit(tab: Tab, earlier: Tab, resumed: bool) -> None:
    """`resumed` is for the same page again, which keeps all its choices. A new address keeps only an upload's."""
    new, old = tab.visit, earlier.visit
    with old.lock:
        new.files, new.canvas = old.files.copy(), Canvas(old.canvas.drawing, list(old.canvas.earlier))
        new.homework, new.course.own = old.homework.copy(), dict(old.course.own)
        for name in old.course.own.keys() & old.course.records.keys():  # the browser does not keep their drawings
            new.course.records[name] = deepcopy(old.course.records[name])
        choices = _copy(old.choices)
        if resumed:
            new.choices = choices
        else:
            choices.adopt(choices.page, {})  # which shelves them
            new.choices.shelved = choices.shelved
        if not sessions.is_connected(earlier.session):  # else the tab was duplicated, and both go on
            new.cache.kept, new.cache.costs = old.cache.kept, old.cache.costs
            # The ticket stays good, in case the tab reloads again before it has stored another.
            tabs.known.pop(tab.ticket, None)
            tab.ticket, earlier.ticket, earlier.heard = earlier.ticket, token_urlsafe(), ""
            tabs.known[tab.ticket] = tab
            old.empty()
            sessions.withdraw_downloads(earlier.session)
    new.address = None  # so that the link is read again, now that its data is here


def _copy(choices: Choices) -> Choices:
    def copied(layers: Layers) -> Layers:
        return {path: dict(layer) for path, layer in layers.items()}

    layers, shelved = copied(choices.layers), copied(choices.shelved)
    return replace(choices, layers=layers, shelved=shelved, notes=[], carried=[], changed=False)
