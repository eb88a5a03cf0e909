"""The stage: charts and dragged controls in one component, because Streamlit's sliders are silent until released.

Python decides everything that is shown. The JavaScript in `assets/` draws it and reports input.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
from streamlit.components import v2

from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.terms import meaning_of
from linear_playground.ui.language import all_shown, spoken
from linear_playground.ui.server import stage_files

from .words import WORDS

LOADER = (Path(__file__).with_name("assets") / "loader.js").read_text(encoding="utf-8")
Json = dict[str, Any]


@dataclass(frozen=True)
class Message:
    """What the browser sent. There is one in flight at a time, holding the newest values."""

    seq: int = 0
    values: Json = field(default_factory=dict)
    pointer: Sequence[Json] = ()
    settle: bool = False  # the hand has come to rest
    aside: bool = False  # the values are from a slider beside the stage
    below: bool = False  # the open tab is out of sight, and can wait
    frames: bool = False  # playback needs them
    epoch: int | None = None  # where the timeline stands, if not at the end
    have: Sequence[str] = ()  # still layers that need not be sent again

    def wanted(self, epochs: Sequence[int]) -> list[int]:
        """The epochs to send frames of: all of a timeline's for playback, and the one that it stands at."""
        wanted = set(epochs) if self.frames else set()
        if self.epoch is not None and 0 <= self.epoch <= epochs[-1]:
            wanted.add(self.epoch)
        return sorted(wanted)


def inbox(key: str) -> Message:
    """The message that caused this rerun; an empty one if something else did."""
    message: Message = st.session_state.pop(f"{key}-message", Message())
    return message


def encode(content: Json) -> str:
    """Left to Streamlit, a stray NumPy number or NaN would spoil the whole message without a word."""
    return json.dumps(all_shown(content), default=np.generic.item, allow_nan=False, separators=(",", ":"))


def mount(key: str, content: Json, on_message: Callable[[Message], None] | None = None, kind: str = "stage") -> None:
    """Show `content`; `assets/stage.js` lists what it may hold. The other kind is `assets/dial.js`."""

    def received() -> None:
        message = Message(**st.session_state[key]["message"])
        if message.seq == st.session_state.get(f"{key}-ack"):  # an echo, from a stage that had left the page
            return
        st.session_state[f"{key}-message"], st.session_state[f"{key}-ack"] = message, message.seq
        if on_message:
            on_message(message)

    words = {"words": WORDS} if kind == "stage" else {}
    data = {
        **stage_files.addresses(),
        "content": encode({"ack": st.session_state.get(f"{key}-ack", 0), "settled": True, **words, **content}),
    }
    component = v2.component(kind, js=LOADER, isolate_styles=False)
    component(key=key, data=data, on_message_change=received)


def key_of(chart: Chart) -> str:
    return chart.key + spoken()  # a still layer that the browser has is of no use in another language


def charts_content(
    charts: Sequence[Chart], have: Sequence[str] = (), scene: Any = None, epoch: int = 0, lagging: Sequence[int] = ()
) -> list[Json]:
    """The browser keeps what it shows of the charts in the `lagging` places."""

    def content(chart: Chart) -> Json:
        return (
            {"title": chart.title, "meaning": meaning_of(chart.title), "key": key_of(chart)}
            | {"under": chart.under, "timed": chart.timed, "pointer": chart.pointer}
            | ({} if key_of(chart) in have else {"layout": chart.layout, "still": chart.still})
            | {"run": chart.run(scene), "now": chart.now(scene, epoch)}
        )

    return [
        {"name": str(place)} | ({"lags": True} if place in lagging else content(chart))
        for place, chart in enumerate(charts)
    ]


def figures(key: str, charts: Sequence[Chart], height: float = 20) -> None:
    """Charts in a row, with no controls. The height is in lines of text."""
    mount(key, {"charts": charts_content(charts), "height": height})
