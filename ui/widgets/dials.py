"""Sliders beside the stage, which move its pictures while they are dragged. Streamlit's are silent until released."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from secrets import token_hex

import streamlit as st

from linear_playground.ui import stage
from linear_playground.ui.stage import Message
from linear_playground.ui.stage.controls import slider

from .state import current


def dial(name: str, value: float, stops: Sequence[float], on_change: Callable[[float], None]) -> None:
    """`on_change` is for a page without a direct line. Where there is one, the stage takes the values in."""

    def received(message: Message) -> None:
        note(message)
        if name in message.values:
            with current().lock, suppress(ValueError):  # the slider springs back
                on_change(message.values[name])

    # Each run's content is new, because the browser may have moved on from a value that Python has come back to.
    content = {"slider": slider(name, value, stops, hint=""), "settled": not is_dragged(), "turn": token_hex(4)}
    stage.mount(f"dial-{name}", content, received, kind="dial")


def note(message: Message) -> None:
    """For a message that reruns the whole page."""
    st.session_state["dragged-next"] = not message.settle


def begin_run() -> None:
    st.session_state["dragged"] = st.session_state.pop("dragged-next", False)


def is_dragged() -> bool:
    """Is this rerun one of a drag's? Then the address waits."""
    return bool(st.session_state.get("dragged"))
