"""Which of a stage's charts are made afresh. While the hand moves, as few as keep the picture true."""

from collections.abc import Hashable
from dataclasses import replace
from time import monotonic

from linear_playground.ui.figures.axes import Span, roomier
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.models.page import Builder, StageLayout
from linear_playground.ui.session.visit import Drawn, Visit
from linear_playground.ui.settings.table import DATA_SETTINGS
from linear_playground.ui.stage import Message, key_of

ROWS = sorted(DATA_SETTINGS - {"degree"})  # every chart watches these
LAG = 0.5  # seconds. New axes and contours cost as much as all else, so a small chart has them only so often


def current(
    visit: Visit, layout: StageLayout, scene: Scene, message: Message, settle: bool, editing: bool
) -> list[Drawn]:
    """In a drag, each chart keeps its axes and still marks, unless it watches what has changed."""
    screen, rows = visit.screen, [scene.settings[name] for name in ROWS]
    watched = {**scene.watched(), "held": (visit.canvas.held, len(visit.canvas.drawing.points))}
    columns = screen.data and (screen.data.class_names, screen.data.encoder.base_names)
    kept = screen.charts if columns == (scene.data.class_names, scene.columns) and not settle else {}
    is_moving = visit.choices.changed and not message.frames and message.epoch is None

    def is_good(old: Drawn) -> bool:
        values = [watched[name] for name in old.chart.watch]
        return old.rows == rows and (old.values == values or None in values)  # what is not ready keeps its last picture

    def may_lag(old: Drawn) -> bool:
        return is_moving and monotonic() - old.made < LAG and key_of(old.chart) in message.have

    drawn: dict[Hashable, Drawn] = {}
    for place, build in enumerate(layout.charts):
        old = kept.get(build)
        if old and is_good(old):
            drawn[build] = replace(old, lags=False)
        elif old and place not in (0, scene.settings["large"]) and may_lag(old):
            drawn[build] = replace(old, lags=True)
        else:
            chart = _on_axes_of(old.chart, build, scene) if old and old.rows != rows and not place else build(scene)
            if editing and not place:
                chart = replace(chart, pointer="drag")
            drawn[build] = Drawn(chart, [watched[name] for name in chart.watch], rows)
    screen.charts, screen.data, screen.main = drawn, scene.data, drawn[layout.charts[0]].chart
    return list(drawn.values())


def _spans(chart: Chart) -> list[Span]:
    return [axis["range"] for name in ("xaxis", "yaxis") if "range" in (axis := chart.layout.get(name, {}))]


def _on_axes_of(old: Chart, build: Builder, scene: Scene) -> Chart:
    """The main chart of other rows, on axes that hold still where they can."""

    def built(spans: list[Span]) -> Chart:
        return build(replace(scene, settings={**scene.settings, "axes": tuple(end for span in spans for end in span)}))

    before = _spans(old)
    chart = built(before)
    return chart if _spans(chart) == before else built(list(map(roomier, before, _spans(chart))))
