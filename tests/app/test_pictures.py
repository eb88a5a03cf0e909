"""Each mark stands where its numbers say."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linear_playground.ui.data.drawing import MOST_POINTS, Drawing
from linear_playground.ui.figures.axes import curve_within, path_within
from linear_playground.ui.figures.colours import class_colour
from linear_playground.ui.session.canvas import Canvas
from linear_playground.ui.session.visit import Visit
from tests.headless import App, values


def drawn(link, *points):
    rows = np.array([(*point, 0) for point in points], dtype=float).reshape(-1, 4)
    return App(link, visit=Visit(canvas=Canvas(Drawing(rows))))


def press(app, x, y):
    return app.send(pointer=[{"phase": phase, "x": x, "y": y, "pixel": (0.01, 0.01)} for phase in ("down", "up")])


def tools(app):
    return [
        option["label"] for switch in app.stage["switches"] if switch["name"] == "tool" for option in switch["options"]
    ]


@pytest.mark.parametrize("eta", [5, 100, 1e15])
def test_a_line_that_has_blown_up_still_passes_through_the_origin(eta):
    line = App(f"/linear?data=line&fit_intercept=false&eta={eta}").traces()["this run"]
    x, y = values(line["x"]), values(line["y"])
    (k,) = np.flatnonzero(np.diff(y > 0))
    assert x[k] - y[k] * (x[k + 1] - x[k]) / (y[k + 1] - y[k]) == pytest.approx(0, abs=1e-9)


@given(st.floats(-0.99, 0.99), st.integers(3, 40), st.sampled_from([1, -1]))
def test_a_curve_kept_within_reach_keeps_its_root(root, power, sign):
    grid = np.linspace(-1, 1, 7)
    x, y = curve_within(grid, sign * 10.0**power * (grid - root), (-1, 1))
    assert np.abs(y).max() < 1e5
    assert np.interp(0, sign * y, x) == pytest.approx(root, abs=1e-9)


def test_a_far_step_keeps_its_direction():
    centre = np.array([1.0, 2.0])
    near, far = path_within(centre + np.array([[3, 1], [3e20, 1e20]]), centre, ((0, 1), (0, 1))) - centre
    assert near.tolist() == [3, 1]
    assert far == pytest.approx([1e4, 1e4 / 3])


@pytest.mark.parametrize("page", ["linear", "logistic", "gaussian", "lda"])
@pytest.mark.parametrize("count", [1, 4])
def test_a_drawings_axes_hold_all_its_points(page, count):
    points = [(11, -2, 0), (3, 4, 1), (5, 14, 0), (-3, 2, 1)][:count]
    layout = drawn(f"/{page}?data=drawn", *points).stage["charts"][0]["layout"]
    for axis, places in zip(("xaxis", "yaxis"), np.array(points).T, strict=False):
        assert layout[axis]["range"][0] < places.min() <= places.max() < layout[axis]["range"][1]


def test_no_point_is_added_where_the_chart_is_not_of_the_datas_own_columns():
    app = App("/lda?data=stretched&tool=add+1").change(degree=2)
    assert (tools(app), app.stage["charts"][0]["pointer"]) == ([], "")
    assert press(app, 0.5, 0.5).visit.settings()["data"] == "stretched"


def test_an_edit_changes_only_the_points():
    app = App("/linear?data=line&solver=hand&hand_slope=2&hand_intercept=-3&tool=add+0").click("Pin")
    before = app.visit.settings()
    after = press(app, 1, 1).visit.settings()
    assert (len(app.visit.canvas.drawing.points), app.stage["equation"]) == (101, "ŷ = 2·x − 3")
    assert [after[name] for name in ("scale", "pins")] == [before[name] for name in ("scale", "pins")]
    assert (
        app.change(solver="descent", data="auto_mpg").stage["readout"] == App("/linear?data=auto_mpg").stage["readout"]
    )


def test_editing_other_data_asks_before_it_replaces_a_drawing():
    app = drawn("/linear?data=line&tool=add+0", (1, 1, 0), (2, 3, 0))
    assert tools(press(app, 1, 1)) == ["Replace it", "Keep it"]
    assert len(app.visit.canvas.drawing.points) == 2
    assert len(press(app.send(values={"tool": "replace"}), 1, 1).visit.canvas.drawing.points) == 101


def test_the_limit_on_points_is_said():
    full = drawn("/linear?data=drawn&tool=add+0", *((k / 70, k % 7, 0) for k in range(MOST_POINTS)))
    for app in (full, App("/linear?data=line&n=1000&tool=move")):
        assert str(MOST_POINTS) in app.stage["status"]


def test_a_canvas_asks_for_clicks_only_where_a_click_adds():
    app = drawn("/linear?data=drawn", (1, 1, 0))
    assert app.stage["charts"][0]["title"].startswith("Click to add")
    assert not app.send(values={"tool": "erase"}).stage["charts"][0]["title"].startswith("Click")
    assert len(press(app.send(values={"tool": ""}), 4, 4).visit.canvas.drawing.points) == 2


@pytest.mark.parametrize("page", ["logistic", "gaussian", "lda"])
def test_a_class_keeps_its_colour_while_another_has_no_points(page):
    app = drawn(f"/{page}?data=drawn", (1, 1, 0), (2, 3, 0), (7, 6, 2), (8, 9, 2))
    assert app.traces()["C"]["marker"]["color"] == class_colour(2)
    assert class_colour(1) not in str(app.stage["charts"])


def test_priors_that_no_longer_fit_are_not_dropped_silently():
    assert "priors are for 2 classes" in App("/gaussian?data=blobs&priors=1,3").change(classes=3).text


def test_the_stage_says_how_many_discriminants_it_uses():
    app = App("/lda?data=wine")
    assert "2 discriminants" in app.stage["status"]
    assert "1 direction" in app.change(angle=app.stage["sliders"][0]["value"]).stage["status"]


@pytest.mark.parametrize("angle", [0, 36, 45, 90, 133])
def test_no_direction_beats_fishers(angle):
    for app in (
        drawn(f"/lda?data=drawn&angle={angle}", (1, 1, 0), (8, 3, 1)),
        App(f"/lda?data=blobs&noise=0&angle={angle}"),
    ):
        assert int(re.search(r"reaches (\d+)% of the J", app.text)[1]) <= 100


@pytest.mark.parametrize("scale", ["max", "standard"])
def test_on_digits_the_weights_shown_are_those_of_the_strokes(scale):
    app = App(f"/logistic?data=mnist&scale={scale}&epochs=20").tab("Pictures")
    images, _, _, weights, _ = app.stages[1]["charts"]
    landscape = app.stage["charts"][2]
    titles = [axis["title"]["text"] for axis in landscape["layout"].values()]
    pixels = np.array(
        [int(n) for n in re.findall(r"pixel(\d+)", str([weights["layout"]["xaxis"]["ticktext"], titles]))]
    )
    lit = (app.scene.data.X_train > 0).mean(axis=0)[[app.scene.columns.index(f"pixel{n}") for n in pixels]]
    assert len(lit) >= 13
    assert lit.min() > 0.05
    path = [np.ptp(values(landscape["run"][-1][a])) / np.ptp(landscape["layout"][f"{a}axis"]["range"]) for a in "xy"]
    assert max(path) > 0.02
    image = np.abs(values(images["still"][0]["z"]).reshape(36, 36)[:28, 4:32])
    assert image[3:26, 3:26].sum() > 0.9 * image.sum()
