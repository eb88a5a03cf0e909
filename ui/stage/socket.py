"""A short way to Python for the messages of a drag.

Each Streamlit rerun, even of a fragment, costs the browser about 40 ms of its own redrawing: as much as all
three charts. So while the hand moves, the stage uses a WebSocket of its own. The one that says the
hand has come to rest goes through Streamlit, which then redraws the rest of the page.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from secrets import token_urlsafe
from threading import Lock
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

_lines: WeakValueDictionary[str, "Line"] = WeakValueDictionary()
_turn = Lock()


@contextmanager
def behind_drags() -> Iterator[None]:
    """Take turns at work that can wait, so that a drag shares Python with one such thread and not with a crowd.

    Nobody waits long for a turn, since it may be held by a visitor with a large table.
    """
    taken = _turn.acquire(timeout=0.4)
    try:
        yield
    finally:
        if taken:
            _turn.release()


class Line:
    """One visitor's way in. Only their browser knows its address, and it closes when their session lets go of it."""

    def __init__(self, answer: Callable[[str], str]) -> None:
        self.answer, token = answer, token_urlsafe(24)
        self.address = f"stage-line/{token}"
        _lines[token] = self


def _answer(token: str, message: str) -> str:
    """An empty answer tells the browser to go through Streamlit instead."""
    line = _lines.get(token)
    return line.answer(message) if line else ""


async def _serve(socket: WebSocket) -> None:
    token = socket.path_params["token"]
    if token not in _lines:
        await socket.close()
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        async for message in socket.iter_text():
            await socket.send_text(await run_in_threadpool(_answer, token, message))


# Whatever base path the server has comes first.
ROUTE = WebSocketRoute("/{base:path}stage-line/{token}", _serve)
