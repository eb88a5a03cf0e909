"""The start page's stage. It has a step size of its own, and leaves the visitor's choices and files alone."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock

import streamlit as st

from linear_playground.ui import stage
from linear_playground.ui.language import speaking, spoken
from linear_playground.ui.server.line import Line
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.stage import Json, Message

from . import story


@dataclass
class Opening:
    eta: float = story.FIRST_ETA
    language: str = ""
    rested: float | None = None  # the step size at which the hand last came to rest
    plays: int = 0
    revision: int = 0
    lock: Lock = field(default_factory=Lock)

    def answer(self, message: Message) -> Json:
        """While the hand moves it shows how each run ends. When the hand rests, the run plays."""
        with self.lock:
            with suppress(KeyError, ValueError):  # no new value, or the slider springs back
                eta = SETTINGS["eta"].check(message.values["eta"]) or story.FIRST_ETA
                self.eta = min(max(eta, story.STOPS[0]), story.STOPS[-1])
            playing = self.rested is None or (message.settle and self.rested != self.eta)
            if playing:
                self.rested, self.plays = self.eta, self.plays + 1
            self.revision += 1
            flags = {"play": self.plays, "settled": self.rested == self.eta, "revision": self.revision}
            return story.content(self.eta, message, playing) | flags

    def answer_directly(self, body: str) -> str:
        message = Message(**json.loads(body) | {"settle": False})
        with speaking(self.language):
            return stage.encode(self.answer(message) | {"ack": message.seq})


@st.fragment
def show() -> None:
    opening = st.session_state.setdefault("start-run", Opening())
    line = st.session_state.setdefault("line-start", Line(opening.answer_directly))
    opening.language = spoken()
    stage.mount("stage", opening.answer(stage.inbox("stage")) | {"line": line.address})
