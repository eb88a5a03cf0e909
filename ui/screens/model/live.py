"""A model page's stage: advance the run, and describe the picture."""

import json
from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from linear_playground.core import DataError
from linear_playground.ui import stage
from linear_playground.ui.data.drawing import can_edit
from linear_playground.ui.figures import curves, readouts
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.fitting import runs, scenes
from linear_playground.ui.models.views import VIEWS, Cast
from linear_playground.ui.session.visit import Screen, Visit, current
from linear_playground.ui.settings.lessons import lesson_of
from linear_playground.ui.stage import Json, Message
from linear_playground.ui.stage.socket import Line, behind_drags

from .. import address
from . import details, editing, gestures

MOST_FRAMES = 200
FRAME_WORK = 4e8  # cells of X that the frames of one playback may read


@st.fragment
def show(page: str) -> None:
    """The stage and all that depends on its run. It reruns when the hand comes to rest."""
    visit, message = current(), stage.inbox("stage")
    line = st.session_state.setdefault(f"line-{page}", Line(partial(_answer_directly, visit, page)))
    with behind_drags() if message.settle else nullcontext():
        stage.mount("stage", _content(visit, page, message) | {"line": line.address}, _received)
        if message.settle:
            address.write(visit)
        with st.container(key="details"):
            details.show(page)


def _received(message: Message) -> None:
    visit = current()
    gestures.take_in(visit, message)
    if message.settle and visit.settings()["data"] == "drawn":
        st.rerun()  # the sidebar describes the points too


def _answer_directly(visit: Visit, page: str, body: str) -> str:
    message = Message(**json.loads(body) | {"settle": False})
    with visit.lock:
        if visit.page != page or visit.screen.settled is None:  # a full rerun is on its way
            return ""
        gestures.take_in(visit, message)
        return stage.encode(_content(visit, page, message) | {"ack": message.seq})


def _content(visit: Visit, page: str, message: Message) -> Json:
    with visit.lock:
        settle = message.settle or visit.screen.settled is None
        try:
            work = scenes.gather(visit, page)
        except DataError as error:
            done, content = [], _without_model(visit, page, error)
        else:
            # On large data, the run itself is painted before any time goes on the pins or the optimum.
            alone = not work.main.job.done and work.scene.data.X_train.size > 50_000
            runs.advance(work.jobs[:1] if alone else work.jobs)
            done, content = [job.done for job in work.jobs], _with_model(visit, page, work, message, settle)
        state = visit.settings(), visit.drawing, done[:1], all(done)  # changes whenever the details would
        if settle:
            visit.screen.settled = state
        elif visit.screen.settled == state:  # the drag ended where it began, so the address is right
            visit.changed = False
        visit.revision, visit.autoplay = visit.revision + 1, False
        flags = {"more": not all(done), "settled": visit.screen.settled == state, "revision": visit.revision}
        return content | flags | {"heading": VIEWS[page].title}


def _without_model(visit: Visit, page: str, error: DataError) -> Json:
    if visit.settings()["data"] != "drawn":
        return {"charts": [], "status": str(error), "height": 1}
    chart = editing.canvas(visit, page != "linear")
    visit.screen = Screen(main=chart, settled=visit.screen.settled)
    return {"charts": stage.charts_content([chart]), "switches": editing.tool_switches(visit, None, page != "linear")}


def _charts(visit: Visit, cast: Cast, scene: Scene, settle: bool) -> list[Chart]:
    """While the hand moves, each chart keeps its axes and still marks, unless it watches what has changed."""
    watched = {**scene.settings, "held": (visit.held, len(visit.drawing.points))}
    shape = scene.data.class_names, scene.data.feature_names
    before = {} if settle or visit.screen.shape != shape else visit.screen.charts
    charts: dict[Hashable, tuple[Chart, object]] = {}
    for build in cast.charts:
        chart, values = before.get(build, (None, None))
        if chart is None or values != [watched[name] for name in chart.watch]:
            chart = build(scene)
            if build is cast.charts[0] and editing.tool_of(visit) and can_edit(scene.data):
                chart = replace(chart, pointer="drag")
        charts[build] = chart, [watched[name] for name in chart.watch]
    visit.screen = Screen(charts, shape, scene.data, charts[cast.charts[0]][0], visit.screen.settled)
    return [chart for chart, _ in charts.values()]


def frame_epochs(last: int, most: int = MOST_FRAMES) -> list[int]:
    """Every epoch of a short run. A long one changes fastest at first, so its frames thin out."""
    if last < most:
        return list(range(last + 1))
    return [*range(most // 2), *np.unique(np.geomspace(most // 2, last, most // 2).round().astype(int)).tolist()]


def _moment(scene: Scene, epoch: int) -> Json:
    return {"equation": readouts.equation(scene, epoch), "readout": readouts.readout(scene, epoch)}


def _with_model(visit: Visit, page: str, work: scenes.Work, message: Message, settle: bool) -> Json:
    scene = VIEWS[page].adjust(work.scene)
    cast = VIEWS[page].cast(scene)
    charts = _charts(visit, cast, scene, settle)
    lesson = lesson_of(scene.settings)
    tools = (
        editing.tool_switches(visit, scene.data, page != "linear")
        if page != "lda" or scene.settings["degree"] == 1
        else []
    )
    content = _moment(scene, scene.last) | {
        "charts": stage.charts_content(charts, message.have, scene, scene.last),
        "sliders": [slider for slider in cast.sliders if lesson is None or slider["name"] in lesson.controls],
        "switches": [*cast.switches, *(tools if lesson is None or "tool" in lesson.controls else ())],
    }
    if scene.history is None or (scene.last == 0 and work.main.job.done and not scene.history.diverged):
        return content
    cells = (
        scene.data.X_train.size
        if scene.threshold != 0.5 or scene.settings["panel"] == "decisions"
        else 4_000 * len(scene.data.feature_names)
    )
    epochs = frame_epochs(scene.last, int(np.clip(FRAME_WORK / cells, 12, MOST_FRAMES)))
    total = curves.planned(scene)
    content |= {
        "timeline": {
            "epochs": epochs,
            "unit": curves.step_name(scene),
            "total": total,
            "run": f"{id(scene.history)} {scene.last}",
        },
        "status": "Diverged" if scene.history.diverged else "" if work.main.job.done else "Training",
        "progress": None if work.main.job.done else scene.last / max(total, scene.last + 1),
        "play": visit.autoplay,
    }
    if message.frames:
        content["frames"] = [
            _moment(scene, e) | {"epoch": e, "now": [chart.now(scene, e) for chart in charts]} for e in epochs
        ]
    return content
