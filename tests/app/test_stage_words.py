"""Every term on a stage explains itself, and the start page tells the truth about its run."""

import re

import numpy as np
import pandas as pd
import pytest

from linear_playground.ui import stage
from linear_playground.ui.figures.axes import ticks
from linear_playground.ui.fitting import jobs
from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.model import content
from linear_playground.ui.screens.pages import PAGES
from linear_playground.ui.screens.start import story
from linear_playground.ui.screens.start.live import Opening
from linear_playground.ui.screens.tabs import check
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import FOLDER
from linear_playground.ui.stage import Message
from tests.headless import App, values

STAGES = [
    *((page.path, {}) for page in MODELS),
    ("linear", {"panel": "weights", "draw": 1, "residuals": "squares", "tool": "move", "batch_size": 8}),
    ("linear", {"solver": "hand", "loss": "huber"}),
    ("linear", {"solver": "closed_form", "l1": 0.1, "degree": 2}),
    ("linear", {"fit_intercept": False, "panel": "score"}),
    ("linear", {"data": "auto_mpg", "formula": "log(mpg) ~ weight + horsepower", "view": "rows", "l2": 0.1}),
    ("logistic", {"data": "blobs", "dimensions": 1, "solver": "newton", "panel": "decisions"}),
    ("logistic", {"data": "blobs", "dimensions": 3, "show_newton": True, "panel": "score"}),
    ("gaussian", {"data": "blobs", "dimensions": 1}),
    ("gaussian", {"data": "iris_all"}),
    ("lda", {"data": "iris_all", "angle": 20}),
    ("lda", {"data": "blobs", "dimensions": 3}),
]


def terms(shown):
    """Each term of a stage's content, with its explanation."""
    for chart in shown["charts"]:
        yield chart["title"], chart["meaning"]
        traces = [*chart["still"], *chart["run"], *chart["now"]]
        yield from ((trace["name"], trace["meaning"]) for trace in traces if trace.get("name"))
    for slider in shown.get("sliders", ()):
        yield slider["label"], slider["help"]
        if button := slider.get("shortcut"):
            yield button["label"], button["meaning"]
    for switch in shown.get("switches", ()):
        yield from ((option["label"], option["meaning"]) for option in switch["options"])
    yield from ((label, meaning) for label, _, meaning in shown.get("readout", ()))
    if timeline := shown.get("timeline"):
        yield timeline["unit"], timeline["meaning"]


def unexplained(*stages):
    found = [term for shown in stages for term in terms(shown)]
    assert found
    return [words for words, meaning in found if words and not re.fullmatch(r"\S.{8,150}\.", meaning)]


def staged(path, chosen):
    visit, page = Visit(), PAGES[path]
    visit.choices.arrive(page)
    visit.choices.adopt(page, {"n": 40, "epochs": 5} | chosen)
    for _ in range(2):  # a study starts from the finished run
        jobs.advance(page.work(visit).jobs, float("inf"))
    work = page.work(visit)
    return content.with_model(visit, page, work, Message(), settle=True), work.scene


@pytest.mark.parametrize(("path", "chosen"), STAGES, ids=str)
def test_every_term_of_a_model_and_its_tabs_has_an_explanation(path, chosen):
    shown, scene = staged(path, chosen)
    pictures = [chart.frozen(scene) for build in PAGES[path].pictures(scene) if (chart := build(scene))]
    assert not unexplained(shown, {"charts": stage.charts_content([*pictures, *check.charts(scene)])})


@pytest.mark.parametrize("link", ["/", "/compare?data=line&n=20&epochs=5&compare=solvers", "/compare?n=30", "/theory"])
def test_every_term_on_the_other_pages_has_an_explanation(link):
    assert not unexplained(*App(link).stages)


def test_long_names_on_an_axis_keep_their_ends_and_chinese_counts_twice():
    names = ["model_year = 70", "model_year = 71", "short", "每加仑汽油行驶的英里数"]
    assert ticks(names)["ticktext"] == ["model_…ar = 70", "model_…ar = 71", "short", "每加仑…英里数"]


def test_the_digits_that_are_framed_are_those_that_the_model_misreads():
    shown, scene = staged("logistic", {"data": "mnist", "positive": (), "epochs": 1})
    frames, answers = shown["charts"][0]["now"]
    images = values(shown["charts"][0]["still"][0]["z"]).reshape(4, 44, 7, 36)[:, :28, :, 4:32]
    first = int(next(name for name in scene.data.columns if name != "digit").removeprefix("pixel"))
    lit = [int(name.removeprefix("pixel")) - first for name in scene.data.features]
    pixels = images.transpose(0, 2, 1, 3).reshape(28, -1)[:, lit]
    rows = [np.flatnonzero((image == scene.data.X_test).all(axis=1))[0] for image in pixels]
    said = scene.model.predict(pixels)
    assert answers["text"] == [str(digit) for digit in said]
    assert np.isnan(values(frames["x"])).sum() == (said != scene.data.y_test[rows]).sum() > 0
    assert not unexplained(shown)


@pytest.mark.parametrize(
    ("eta", "lead"), [(0.01, "Too slow."), (1, "It swings."), (1.1, "You broke it."), (3, "You broke it.")]
)
def test_the_start_page_names_what_is_wrong_and_its_button_mends_it(eta, lead):
    opening = Opening()
    broken = opening.answer(Message(values={"eta": eta}))["remark"]
    assert (broken["tone"], broken["lead"]) == ("bad", lead)
    assert opening.answer(Message(values=broken["action"]["values"]))["remark"]["tone"] == "good"


def test_the_start_page_tells_the_slope_and_the_miss_of_least_squares():
    cars = pd.read_csv(FOLDER / "auto_mpg.csv")
    line = np.polynomial.Polynomial.fit(cars["weight"], cars["mpg"], 1).convert()
    shown = Opening().answer(Message())
    assert f"costs a car {-1000 * line.coef[1]:.1f} miles" in shown["remark"]["text"]
    assert shown["readout"][0][1] == f"{np.std(cars['mpg'] - line(cars['weight'])):.1f} miles per gallon"


def test_the_start_page_plays_on_arrival_and_when_the_hand_rests_somewhere_new():
    opening = Opening()
    messages = [Message(), Message(values={"eta": 2}), Message(settle=True), Message(settle=True)]
    assert [opening.answer(message)["play"] for message in messages] == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("sent", "eta"), [("much", story.FIRST_ETA), (-1, story.FIRST_ETA), (None, story.FIRST_ETA), (1e9, 3)]
)
def test_the_start_page_keeps_its_step_size_on_the_slider(sent, eta):
    assert Opening().answer(Message(values={"eta": sent}))["sliders"][0]["value"] == eta


def test_the_start_page_leaves_the_visitors_choices_alone():
    visit = Visit()
    visit.choices.arrive(PAGES["linear"])
    visit.choices.change(data="diabetes", eta=0.01)
    before = {path: dict(layer) for path, layer in visit.choices.layers.items()}
    app = App("/", visit=visit)
    app.at.session_state["start-run"].answer(Message(values={"eta": 2}))
    assert app.run().stage["remark"]["lead"] == "You broke it."
    assert visit.choices.layers == before
