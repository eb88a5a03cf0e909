"""The memory that one visitor, and the whole server, may use. Work is estimated and admitted before it is done."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from threading import Lock
from time import monotonic
from typing import Protocol
from weakref import WeakSet

from linear_playground.core import DataError
from linear_playground.core.words import Text, together

MB, GB = 2**20, 2**30
VISITOR = 2 * GB
LIGHT = 16 * MB  # a visitor who needs no more is on an ordinary page
LIGHT_SHARE = 0.1  # of the server's room is kept for them, so that large tables cannot shut out a class
IDLE = 10  # seconds without a change, after which a visitor's results may make way for another's
BUSY = Text(
    "The server is short of memory just now, because others are working on large tables. Nothing of yours is lost. Try "
    "again in a moment, or ask for less."
)


class Refused(DataError):
    """Work that the budget has no room for."""


class Busy(Refused):
    """It would fit, but for what other visitors hold."""


@dataclass(frozen=True)
class Cost:
    """In bytes. A visitor does one thing at a time, so only their largest `working` counts."""

    held: int = 0
    working: int = 0


Holdings = dict[Hashable, Cost]  # what several visitors share is under one name, and counts once for the server


class Holder(Protocol):
    seen: float  # when they last asked for anything
    granted: int  # what they were last admitted with

    @property
    def is_absent(self) -> bool: ...

    def holdings(self) -> Holdings: ...

    def spare(self) -> bool:
        """Give up all that can be worked out again, if that disturbs nothing. Was it done?"""

    def abandon(self) -> bool:
        """Give up the files too, if their tab has gone. Was it done?"""


def _too_large(size: int, room: float) -> Text:
    allowed = (VISITOR if size > VISITOR else room) / GB
    needed = max(size / GB, allowed * 1.03)
    if size > VISITOR:
        return Text(
            "This would need about {needed:.1f} GB of memory, and one visitor may use {allowed:g} GB.",
            needed=needed,
            allowed=allowed,
        )
    return Text(
        "This would need about {needed:.2f} GB of memory, and this server can give {allowed:.2f} GB.",
        needed=needed,
        allowed=allowed,
    )


def _total(visitors: Iterable[Holdings]) -> int:
    held: dict[Hashable, int] = {}
    working = 0
    for holdings in visitors:
        held |= {name: cost.held for name, cost in holdings.items()}
        working += max((cost.working for cost in holdings.values()), default=0)
    return sum(held.values()) + working


class Ledger:
    def __init__(self, room: float = float("inf")) -> None:
        self.room = room  # for all visitors together
        self._holders: WeakSet[Holder] = WeakSet()
        self._lock = Lock()

    def join(self, holder: Holder) -> None:
        with self._lock:
            self._holders.add(holder)

    def _everyone(self) -> list[Holder]:
        with self._lock:
            return list(self._holders)

    def used(self) -> int:
        return _total(holder.holdings() for holder in self._everyone())

    def admit(self, asker: Holder, advice: str) -> None:
        """Raise unless there is room for all that the asker holds, the new work included.

        It is entered before it is judged, so two who ask at once see each other, and neither waits for a lock.
        """
        needed = _total([asker.holdings()])
        granted, asker.granted = asker.granted, 0
        room = self.room if needed <= LIGHT else self.room * (1 - LIGHT_SHARE)
        if needed > min(VISITOR, room):
            raise Refused(together(_too_large(needed, room), advice))
        # One run in place of another, as in a drag, is never refused.
        if needed > granted and self.used() > room and not self._make_room(asker, room):
            raise Busy(together(BUSY, advice))
        asker.granted = needed

    def _make_room(self, asker: Holder, room: float) -> bool:
        """Results go first, and the files of absent visitors last. Of each, those that have lain longest."""
        others = sorted((holder for holder in self._everyone() if holder is not asker), key=lambda holder: holder.seen)
        resting = [holder for holder in others if monotonic() - holder.seen >= IDLE]
        resting.sort(key=lambda holder: _total([holder.holdings()]) <= LIGHT)  # little is gained from those
        if any(holder.spare() and self.used() <= room for holder in resting):
            return True
        absent = [holder for holder in others if holder.is_absent and _total([holder.holdings()]) > MB]
        if _total(holder.holdings() for holder in (asker, *others) if holder not in absent) > room:
            return False  # their files would be lost for nothing
        return any(holder.abandon() and self.used() <= room for holder in absent)


ledger = Ledger()
