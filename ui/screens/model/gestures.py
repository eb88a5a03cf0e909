"""What a message from the stage means: new values for settings, and the pointer on a chart."""

from contextlib import suppress

import numpy as np

from linear_playground.core.words import rounded
from linear_playground.ui.figures import landscape
from linear_playground.ui.fitting import runs, scenes
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.stage import Json, Message

from . import editing


def take_in(visit: Visit, message: Message) -> None:
    with visit.lock:
        _set_values(visit, dict(message.values))
        for event in message.pointer:
            if event["phase"] == "click":
                _start_at(visit, rounded(event["x"], 4), rounded(event["y"], 4))
            elif visit.screen.main:
                editing.point_at(visit, event, visit.screen.data, visit.screen.main)


def _set_values(visit: Visit, values: Json) -> None:
    if values.get("tool") == "undo":
        editing.undo(visit)
        del values["tool"]
    # The side charts follow the slider in hand.
    if "threshold" in values:
        values.setdefault("panel", "decisions")
    elif visit.settings()["panel"] == "decisions" and values.keys() & {"eta", "epochs", "batch_size", "angle"}:
        values.setdefault("panel", "loss")
    if visit.screen.data and (values.get("batch_size") or 0) >= len(visit.screen.data.y_train):
        values["batch_size"] = None
    for name, value in values.items():
        with suppress(ValueError):  # the slider springs back
            visit.change(**{name: SETTINGS[name].check(value)})


def _start_at(visit: Visit, x: float, y: float) -> None:
    """A click on the landscape."""
    scene = scenes.gather(visit, visit.page).scene
    if scene.history is None:  # it was meant for a page that has been left
        return
    if runs.by_hand(scene.settings, scene.history.problem):
        intercept, slope = scene.history.problem.design.to_user(np.array([y, x]))
        visit.change(hand_intercept=rounded(intercept, 4), hand_slope=rounded(slope, 4))
    else:
        across, up = landscape.surface_of(scene.history).pair
        visit.change(start=(float(across), x, float(up), y))
