"""Shedding load: drags are answered at once, and what follows a drag waits for its turn.

The findings and the open tab cost several times what a move does. A browser asks for a turn before it asks for those,
and has one place in the queue at most. So the queue is no longer than the class, and a turn serves the newest run.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from time import monotonic

from starlette.concurrency import run_in_threadpool

# Seconds.
BRIEF = 0.06  # work that has lasted longer is some visitor's large table, which nobody else should wait for
PATIENCE = 0.25  # however many drags there are, turns are given at least this often
GAP = 0.004  # between two looks for a spare moment

MOVE = 0.02  # a move that has lasted longer is not waited for

_under_way: dict[object, float] = {}  # when each began
_COMING = object()  # the rerun of the last turn given, while it is on its way from the browser
_queue = asyncio.Lock()  # first come, first served
_rerun = Lock()
_moves = asyncio.Semaphore(2)  # while one is in NumPy or a compiled loop, the other has the interpreter


@contextmanager
def at_work() -> Iterator[None]:
    _under_way[work := object()] = monotonic()
    try:
        yield
    finally:
        del _under_way[work]


async def in_order(move: Callable[[], str]) -> str:
    """Moves that arrive together are done one after another. All at once, each would end as late as the last."""
    with at_work():
        async with _moves:
            task = asyncio.ensure_future(run_in_threadpool(move))
            await asyncio.wait([task], timeout=MOVE)
        return await task


def _is_busy() -> bool:
    return monotonic() - max(_under_way.copy().values(), default=-BRIEF) < BRIEF


async def wait() -> None:
    """Until those who asked earlier have had their turns, and Python has a moment to spare."""
    async with _queue:
        deadline = monotonic() + PATIENCE
        await asyncio.sleep(GAP)
        while _is_busy() and monotonic() < deadline:
            await asyncio.sleep(GAP)
        _under_way[_COMING] = monotonic()


@contextmanager
def behind_drags() -> Iterator[None]:
    """For a rerun that can wait, so that a drag shares Python with one such thread and not with a crowd.

    Nobody waits long, since the one before may have a large table.
    """
    taken = _rerun.acquire(timeout=0.4)
    try:
        with at_work():
            _under_way.pop(_COMING, None)
            yield
    finally:
        if taken:
            _rerun.release()
