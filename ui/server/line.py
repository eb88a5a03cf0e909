"""A short way to Python for the messages of a drag.

Each Streamlit rerun, even of a fragment, costs the browser about 40 ms of its own redrawing: as much as all
three charts. So while the hand moves, the stage uses a WebSocket of its own. The one that says the
hand has come to rest goes through Streamlit, which then redraws the rest of the page.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from secrets import token_urlsafe
from weakref import WeakValueDictionary

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from . import turns

TURN = "turn"  # the browser asks with this word, and hears it back when it may rerun the page

_lines: WeakValueDictionary[str, "Line"] = WeakValueDictionary()


class Line:
    """One visitor's way in. Only their browser knows its address, and it closes when their session lets go of it."""

    def __init__(self, answer: Callable[[str], str] = lambda message: "") -> None:
        self.answer, token = answer, token_urlsafe(24)
        self.address = f"stage-line/{token}"
        _lines[token] = self


def _answer(token: str, message: str) -> str:
    """An empty answer tells the browser to go through Streamlit instead."""
    line = _lines.get(token)
    return line.answer(message) if line else ""


async def _give_turn(socket: WebSocket) -> None:
    await turns.wait()
    with suppress(WebSocketDisconnect, RuntimeError):  # it has closed meanwhile
        await socket.send_text(TURN)


async def _serve(socket: WebSocket) -> None:
    token, waiting = socket.path_params["token"], None
    if token not in _lines:
        await socket.close()
        return
    await socket.accept()
    try:
        with suppress(WebSocketDisconnect):
            async for message in socket.iter_text():
                if message != TURN:
                    await socket.send_text(await turns.in_order(partial(_answer, token, message)))
                elif waiting is None or waiting.done():
                    waiting = asyncio.create_task(_give_turn(socket))
    finally:
        if waiting:
            waiting.cancel()


# Whatever base path the server has comes first.
ROUTE = WebSocketRoute("/{base:path}stage-line/{token}", _serve)
