"""What the stage shows of a model: its charts, sliders, numbers and frames."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.words import Text, reason
from linear_playground.ui import stage
from linear_playground.ui.figures.readouts import readout
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.figures.terms import meaning_of
from linear_playground.ui.fitting import studies
from linear_playground.ui.fitting.gathering import Work
from linear_playground.ui.models.page import AnyModelPage, StageLayout
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.stage import Json, Message
from linear_playground.ui.stage.controls import MOST_FRAMES, frame_epochs

from ..lessons import goal_box
from ..pages import lesson_of
from . import charts, editing

FRAME_WORK = 4e8  # cells of X that the frames of one playback may read


def without_model(visit: Visit, error: DataError) -> Json:
    if visit.settings()["data"] != "drawn":
        return {"charts": [], "status": reason(error), "height": 1}
    tools = editing.tools(visit, None)
    chart = editing.blank_chart(visit, tools.in_hand)
    visit.screen.charts, visit.screen.data, visit.screen.main = {}, None, chart
    return {"charts": stage.charts_content([chart]), "switches": tools.switches, "status": tools.status}


def with_model(visit: Visit, page: AnyModelPage, work: Work, message: Message, settle: bool) -> Json:
    scene, layout = work.scene, page.charts(work.scene)
    lesson = lesson_of(visit)
    if lesson and lesson.bare:
        layout = replace(layout, charts=layout.charts[:1], switches=())
    editable = layout.editable and (lesson is None or "tool" in lesson.controls)
    tools = editing.tools(visit, scene.data) if editable else editing.Tools()

    def allowed(controls: Sequence[Json]) -> list[Json]:
        return [control for control in controls if lesson is None or control["name"] in lesson.controls]

    if not work.run.done and scene.as_run() is None:  # such a run has nothing to show until it ends
        waiting = {
            "status": Text("Scoring the rows"),
            "progress": work.run.progress,
            "sliders": allowed(layout.sliders),
        }
        return waiting | {"charts": [{"name": str(place), "lags": True} for place in range(len(message.have))]}
    drawn = charts.current(visit, layout, scene, message, settle, bool(tools.in_hand))
    lagging = [place for place, each in enumerate(drawn) if each.lags]

    def moment(epoch: int) -> Json:
        return {"equation": page.equation(scene, epoch), "readout": readout(scene, epoch)}

    content = moment(scene.last) | {
        "charts": stage.charts_content([each.chart for each in drawn], message.have, scene, scene.last, lagging),
        "large": scene.settings["large"],
        "sliders": allowed(layout.sliders),
        "switches": [*layout.switches, *allowed(layout.optional), *tools.switches],
        "status": tools.status or layout.status or ("" if work.run.done else Text("Training", "under way")),
        "progress": _progress(work, layout),
        "lesson": lesson and goal_box.follow(visit, lesson, work),
    }
    if layout.timeline is None:
        return content
    epochs = frame_epochs(scene.last, _affordable_frames(scene))
    frames = [
        moment(epoch) | {"epoch": epoch, "now": [each.chart.now(scene, epoch) for each in drawn]}
        for epoch in message.wanted(epochs)
    ]
    run = {"epochs": epochs, "run": f"{work.run.name} {scene.last}", "meaning": meaning_of(layout.timeline["unit"])}
    return content | {
        "timeline": layout.timeline | run,
        "play": visit.screen.autoplay,
        **({"frames": frames} if frames else {}),
    }


def _progress(work: Work, layout: StageLayout) -> float | None:
    if not work.run.done and layout.timeline:
        return float(work.scene.last / max(layout.timeline["total"], work.scene.last + 1))
    return next((study.progress for study in studies.apart(work.others)[1] if not study.done), None)


def _affordable_frames(scene: Scene) -> int:
    reads_all_rows = scene.threshold != 0.5 or scene.settings["panel"] == "decisions"
    cells = scene.data.X_train.size if reads_all_rows else 4_000 * len(scene.data.feature_names)
    return int(np.clip(FRAME_WORK / cells, 12, MOST_FRAMES))
