"""A model page's stage: take in the hand's messages, advance the run, and answer with the picture."""

import json
from contextlib import nullcontext
from functools import partial

import streamlit as st

from linear_playground.core import DataError
from linear_playground.ui import stage
from linear_playground.ui.fitting import jobs, studies
from linear_playground.ui.fitting.gathering import Work
from linear_playground.ui.language import speaking
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.server.line import Line
from linear_playground.ui.server.turns import behind_drags
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.stage import Json, Message
from linear_playground.ui.widgets.state import current

from ..shell import address
from . import content, details, gestures

UNFELT = 0.012  # seconds
LARGE = 50_000  # cells of X past which the run itself is painted before any time goes on the pins or the optimum


@st.fragment
def show(page: AnyModelPage) -> None:
    """The stage and all that depends on its run. It reruns when the hand comes to rest."""
    visit, message = current(), stage.inbox("stage")
    line = st.session_state.setdefault(f"line-{page.path}", Line(partial(_answer_directly, visit, page)))
    with behind_drags() if message.settle else nullcontext():
        answer = _answer(visit, page, message)
        if message.settle and not (answer["charts"] or answer["more"]):
            st.rerun()  # the hand has gone where there is no model, and the whole page shows the way back
        stage.mount("stage", answer | {"line": line.address}, _received)
        if message.settle:
            address.write(visit)
        details.show(page, tab_can_wait=message.below)


def _received(message: Message) -> None:
    visit = current()
    gestures.take_in(visit, message)
    if message.settle and (visit.screen.aside or visit.settings()["data"] == "drawn"):
        st.rerun()  # the sidebar describes the data too


def _answer_directly(visit: Visit, page: AnyModelPage, body: str) -> str:
    message = Message(**json.loads(body) | {"settle": False})
    with visit.lock, speaking(visit.language):
        if visit.choices.page is not page or visit.screen.settled is None:  # a full rerun is on its way
            return ""
        gestures.take_in(visit, message)
        return stage.encode(_answer(visit, page, message) | {"ack": message.seq})


def _advanced(visit: Visit, page: AnyModelPage, moving: bool) -> Work:
    """After one slice of work. While the hand moves, studies get only what will not be felt."""
    work = page.work(visit)
    if not work.run.done and work.scene.data.X_train.size > LARGE:
        jobs.advance([work.run])
        return work
    needed, optional = studies.apart(work.jobs)
    waiting = [job for job in work.others if not job.done]
    if not jobs.advance(needed):
        jobs.advance(optional, UNFELT if moving else jobs.SLICE)
    return page.work(visit) if any(job.done for job in waiting) else work  # a scene has only what was done before it


def _answer(visit: Visit, page: AnyModelPage, message: Message) -> Json:
    with visit.lock:
        screen = visit.screen
        settle = message.settle or screen.settled is None
        in_hand = bool(message.pointer) or visit.choices.changed  # between two moves of a drag as well
        try:
            work = _advanced(visit, page, moving=in_hand and not settle)
        except DataError as error:
            done, more, shown = [], False, content.without_model(visit, error)
        else:
            done, more = [job.done for job in studies.apart(work.jobs)[0]], not all(job.done for job in work.jobs)
            shown = content.with_model(visit, page, work, message, settle)
        state = visit.settings(), visit.canvas.drawing, done[:1], all(done)  # changes whenever the details would
        if settle:
            screen.settled = state
        elif screen.settled == state:  # the drag ended where it began, so the address is right
            visit.choices.changed = False
        screen.revision, screen.autoplay = screen.revision + 1, False
        flags = {"more": more, "settled": screen.settled == state and not screen.aside, "revision": screen.revision}
        return shown | flags | {"heading": page.title}
