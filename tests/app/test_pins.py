import re

import numpy as np
import pytest

from linear_playground.ui.settings.pins import MOST_PINS
from tests.headless import App, values

pytestmark = pytest.mark.usefixtures("no_studies")


def pins(app):
    return {name: trace["line"]["color"] for name, trace in app.traces().items() if name.startswith("pinned")}


@pytest.mark.parametrize(
    ("link", "change", "label"),
    [
        ("/lda?data=iris&angle=20", {"angle": 120.0}, "pinned: angle 20"),
        ("/lda?data=iris&threshold=0.2", {"threshold": 0.9}, "pinned: threshold 0.2"),
        ("/logistic?data=blobs", {"threshold": 0.9}, "pinned: threshold 0.5"),
        ("/gaussian?data=blobs&threshold=0.1", {"threshold": 0.5}, "pinned: threshold 0.1"),
    ],
)
def test_a_pin_is_drawn_where_the_boundary_was(link, change, label):
    app = App(link)
    boundary = app.traces()["boundary"]
    pinned = app.click("Pin").change(**change).traces()[label]
    for axis in "xy":
        np.testing.assert_allclose(values(pinned[axis]), values(boundary[axis]))


def test_a_pin_that_the_main_chart_cannot_draw_has_its_numbers_and_its_roc_curve():
    app = App("/gaussian?data=adult").click("Pin").change(covariance="diagonal")
    assert re.search(r"pinned: covariance Shared.*?test accuracy 84.4%", app.text)
    assert "#cc79a7" in [trace.get("line", {}).get("color") for trace in app.stage["charts"][2]["still"]]


def test_no_pin_goes_unasked_and_each_keeps_its_colour():
    app = App("/linear?data=line")
    for epochs in range(1, MOST_PINS + 2):
        app.change(epochs=epochs).click("Pin")
    before = pins(app)
    assert len(set(before.values())) == MOST_PINS
    assert "pinned already" in app.text
    del before["pinned: epochs 2"]
    assert pins(app.click("Remove", 1)) == pins(App(app.link)) == before
    assert before.items() < pins(app.click("Pin").change(epochs=50)).items()
    assert len(set(pins(app).values())) == MOST_PINS


def test_three_starts_have_three_labels():
    app = App("/linear?data=line")
    for x in (1, 2, 3):
        app.send(pointer=[{"chart": "2", "phase": "click", "x": x, "y": -1}]).click("Pin")
    assert list(pins(app.click("Reset start"))) == [f"pinned: start at ({x}, -1)" for x in (1, 2, 3)]


def test_a_run_opened_from_the_sweep_keeps_the_pins():
    app = App("/linear?data=line&eta=0.02&decay=3").click("Pin")
    App("/compare", visit=app.visit).change(compare="sweep").click("Open this run")
    again = App("/linear", visit=app.visit)
    assert (again.visit.settings()["eta"], again.visit.settings()["decay"]) == (0.1, 0)
    assert list(pins(again)) == ["pinned: η 0.02, batch size all, decay 3"]
