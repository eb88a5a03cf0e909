"""The Data page's charts, which follow the sidebar's sliders while those are dragged."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from linear_playground.core import DataError
from linear_playground.ui import stage
from linear_playground.ui.figures.axes import roomier
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.fitting import datasets, first_look
from linear_playground.ui.fitting.first_look import Look
from linear_playground.ui.language import shown, speaking
from linear_playground.ui.server.line import Line
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.stage import Json, Message
from linear_playground.ui.widgets import dials
from linear_playground.ui.widgets.state import current

from ..model import gestures
from ..pages import DATA

KEY, HEIGHT = "against-target", 11.5
Draw = Callable[[Look], list[Chart]]


def show(visit: Visit, look: Look, draw: Draw) -> None:
    charts, line = draw(look), st.session_state.setdefault("line-data", Line())
    line.answer = partial(_answer_directly, visit, draw, list(charts))
    if charts:
        content = _content(visit, charts, stage.inbox(KEY), settled=not dials.is_dragged())
        stage.mount(KEY, content | {"line": line.address}, _received)


def _received(message: Message) -> None:
    dials.note(message)
    gestures.take_in(current(), message)


def _answer_directly(visit: Visit, draw: Draw, last: list[Chart], body: str) -> str:
    message = Message(**json.loads(body))
    with visit.lock, speaking(visit.language):
        if visit.choices.page is not DATA:
            return ""
        gestures.take_in(visit, message)
        if (table := datasets.rows(visit, visit.settings())) is None:
            return ""
        try:
            charts, status = draw(first_look.look(visit, table, datasets.natural(visit, table))), ""
        except DataError as error:
            charts, status = [], shown(error)
        if len(charts) == len(last):
            charts = list(map(_on_axes_of, last, charts))
        last[:] = charts
        return stage.encode(_content(visit, charts, message, settled=False) | {"status": status, "ack": message.seq})


def _on_axes_of(old: Chart, new: Chart) -> Chart:
    layout = dict(new.layout)
    for name, axis in new.layout.items():
        if "range" in axis and "range" in old.layout[name]:
            layout[name] = axis | {"range": roomier(old.layout[name]["range"], axis["range"])}
    return replace(new, layout=layout)


def _content(visit: Visit, charts: list[Chart], message: Message, settled: bool) -> Json:
    visit.screen.revision += 1
    flags = {"settled": settled, "revision": visit.screen.revision}
    return {"charts": stage.charts_content(charts, message.have), "height": HEIGHT} | flags
