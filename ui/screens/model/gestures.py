"""What a message from the stage means: new values for settings, and the pointer on a chart."""

from contextlib import suppress

from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.stage import Json, Message

from . import editing


def take_in(visit: Visit, message: Message) -> None:
    with visit.lock:
        if message.aside:
            visit.screen.aside = True
            _change(visit, message.values)
        else:
            _set_values(visit, dict(message.values))
        charts = [drawn.chart for drawn in visit.screen.charts.values()]
        for event in message.pointer:
            if event["phase"] != "click":
                if visit.screen.main:
                    editing.point_at(visit, event, visit.screen.data, visit.screen.main)
            elif int(event["chart"]) < len(charts) and (chart := charts[int(event["chart"])]).clicked:
                _change(visit, chart.clicked(event["x"], event["y"]))


def _set_values(visit: Visit, values: Json) -> None:
    if "tool" in values:
        editing.pick(visit, str(values.pop("tool")))
    # The side charts follow the slider in hand.
    for name in values.keys() & SETTINGS["tune"].options.keys():
        values.setdefault("tune", name)
    if "threshold" in values:
        values.setdefault("panel", "decisions")
    elif visit.settings()["panel"] == "decisions" and values.keys() & {"eta", "epochs", "batch_size", "angle", "tune"}:
        values.setdefault("panel", "loss")
    if visit.screen.data and (values.get("batch_size") or 0) >= len(visit.screen.data.y_train):
        values["batch_size"] = None
    _change(visit, values)


def _change(visit: Visit, values: Json) -> None:
    for name, value in values.items():
        with suppress(ValueError):  # the slider springs back
            visit.choices.change(**{name: SETTINGS[name].check(value)})
