"""Which browser tabs are still there, and letting go of what the others leave behind."""

from dataclasses import dataclass, field
from itertools import count
from math import inf
from secrets import token_urlsafe
from time import monotonic, sleep

from linear_playground.ui.session.budget import LIGHT, ledger
from linear_playground.ui.session.visit import Visit

from . import memory, sessions
from .farewell import Farewell

# Seconds.
ROUND = 1
RELOAD = 4  # results wait this long for a tab that is only reloading
CLOSED = 120  # the files of a tab that said it was going: it may be on another site, and come back
ASLEEP = 12 * 3600  # those of a tab that just fell silent


@dataclass(eq=False)
class Tab:
    visit: Visit
    session: str
    ticket: str = field(default_factory=token_urlsafe)  # the secret that claims the visit's data
    heard: str = ""  # the ticket that the tab came with
    farewell: Farewell = field(default_factory=Farewell)
    left: float | None = None  # when it was first found to be gone


known: dict[str, Tab] = {}  # by ticket


def look_round(now: float) -> None:
    """Left to itself, Python may keep an ended session for good."""
    for ticket, tab in known.copy().items():
        visit = tab.visit
        if sessions.is_connected(tab.session):
            tab.left, visit.is_absent, visit.has_downloads = None, False, sessions.has_downloads(tab.session)
            continue
        if tab.left is None:
            tab.left = now
        if now - tab.left >= RELOAD and (not visit.is_absent or visit.cache.kept or visit.cache.costs):
            visit.is_absent, visit.has_downloads = True, False
            sessions.withdraw_downloads(tab.session)
            visit.spare()
        if now - tab.left >= (CLOSED if tab.farewell.said else ASLEEP) and visit.abandon():
            known.pop(ticket, None)


def keep_watch() -> None:
    most, fell = 0, -inf  # the most in use since the last great fall, and when that was
    for turn in count():
        sleep(ROUND)
        look_round(monotonic())
        used = ledger.used()
        most = max(most, used)
        if most - used > 2 * LIGHT:
            most, fell = used, turn
        # Again for a while, since a step that was under way keeps its arrays until it ends.
        if turn - fell <= 60 and (turn - fell) % 4 == 0:
            memory.give_back()
