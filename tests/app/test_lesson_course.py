"""Every goal can be reached with its lesson's controls, and the card and the gallery follow the learner."""

import json
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from linear_playground.ui.fitting.goals import judge
from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.lessons import pictures
from linear_playground.ui.screens.model import gestures
from linear_playground.ui.session.course import Course, Record
from linear_playground.ui.settings.lesson_files import FOLDER
from linear_playground.ui.settings.lesson_format import from_toml
from linear_playground.ui.stage import Message
from tests.app.course import LESSONS, begun, finished
from tests.headless import App

# What each goal's hint, or its step, tells the learner to do.
SOLUTIONS = {
    "model": {1: {"hand_intercept": 1.2}, 2: {"hand_slope": 0.4, "hand_intercept": -0.3}},
    "least-squares": {1: {"hand_slope": 3.2, "hand_intercept": -0.3}},
    "features": {1: {"features": ("weight",)}, 2: {"features": ("weight", "model_year")}},
    "descent": {2: {"epochs": 30}},
    "learning-rate": {4: {"eta": 0.5}},
    "epochs": {1: {"epochs": 1000}},
    "scaling": {4: {"scale": "standard", "eta": 0.5}},
    "batches": {4: {"eta": 0.01}},
    "overfitting": {4: {"l2": 0.001}},
    "bias-variance": {3: {"degree": 3}},
    "cross-validation": {2: {"degree": 3}},
    "lasso": {2: {"l1": 20.0}},
    "classifier": {3: {"features": ("body_mass_g", "bill_depth_mm")}},
    "boundaries": {2: {"degree": 2}},
    "thresholds": {4: {"threshold": 0.1}},
    "fisher": {2: {"angle": 135.0}},
    "newton": {4: {"solver": "momentum"}},
    "residuals": {2: {"degree": 2}, 3: {"formula": "log(mpg) ~ horsepower"}},
    "interactions": {2: {"formula": "class ~ x1 * x2"}, 3: {"formula": "survived ~ sex * C(class)"}},
    "counts": {3: {"formula": "count ~ temp + C(hour(datetime))"}},
    "leaks": {2: {"features": ("humidity", "temp")}},
    "your-table": {2: {"features": ("median_income", "ocean_proximity")}},
}


@pytest.mark.parametrize("name", [name for name, lesson in LESSONS.items() if lesson.goals and name != "outliers"])
def test_each_goal_is_open_at_its_start_and_can_be_met_with_the_lessons_controls(name):
    lesson = LESSONS[name]
    walker = begun(lesson)
    for number in lesson.goals:
        jumper = begun(lesson)
        for visit in (jumper, walker):
            visit.course.go_to(visit.choices, lesson, number)
            found = judge(lesson, number, finished(visit))
            assert (found.met, found.strayed) == (False, [])
        solution = SOLUTIONS[name][number]
        walker.choices.change(**solution)
        scene = finished(walker)
        assert judge(lesson, number, scene).met
        assert solution.keys() <= set(lesson.controls)
        for slider in lesson.page.charts(scene).sliders:
            if slider["name"] in solution:
                assert pytest.approx(solution[slider["name"]]) in list(slider["stops"])


def test_dragging_the_last_point_down_meets_its_goal_and_keeps_the_drawing():
    app = App("/linear?lesson=outliers")
    assert app.stage["lesson"]["goal"]["state"] == "open"
    data, (bottom, _) = app.scene.data, app.stage["charts"][0]["layout"]["yaxis"]["range"]
    last = data.X_train[:, 0].argmax()
    x, y = float(data.X_train[last, 0]), float(data.y_train[last])
    moves = [("down", y), ("move", bottom), ("up", bottom)]
    app.send(pointer=[{"phase": phase, "x": x, "y": y, "pixel": (0.01, 0.01)} for phase, y in moves])
    assert app.stage["lesson"]["goal"]["state"] == "met"
    assert app.visit.course.record(LESSONS["outliers"]).drawings == {1: app.visit.canvas.drawing}


def labels(app):
    return [button.label for button in app.at.button]


def test_a_prediction_hides_its_step_until_it_is_answered_once():
    app, step = App("/linear?lesson=batches"), LESSONS["batches"].steps[0]
    assert ("Do it" in labels(app), step.text in app.text, "five steps" in app.text) == (False, False, False)
    app.click("More")
    assert ("Do it" in labels(app), step.text in app.text, "five steps" in app.text) == (True, True, True)
    assert "Not quite. The answer: Fewer" in app.text
    assert app.click("Do it").visit.settings()["batch_size"] == 10
    assert app.click("Restart").visit.course.record(LESSONS["batches"]).answers == {1: 3}
    assert "Steps still open: 2, 3 and 4." in app.click("Summary").text
    assert "Predict first" in app.click("Clear my answers").text


def test_a_goal_ticks_during_a_drag_stays_ticked_and_says_why_it_cannot():
    app, lesson = App("/linear?lesson=descent&step=1").click("Next"), LESSONS["descent"]
    assert app.stage["lesson"]["goal"] == {"step": 2, "state": "open", "label": "Goal", "now": "Now: loss 0.73"}
    assert "own “Solver”" in app.change(solver="closed_form").stage["lesson"]["goal"]["now"]
    line = app.click("Put it back").at.session_state["line-linear"]
    for epochs in (40, 2):
        answer = json.loads(line.answer(json.dumps({"values": {"epochs": epochs}})))
        assert answer["lesson"]["goal"]["state"] == "met"
    assert app.visit.course.record(lesson).met[2]["epochs"] == 40


def test_the_first_lesson_shows_one_chart_and_keeps_the_learners_line_from_step_to_step():
    app = App("/linear?lesson=model").drag(hand_intercept=1.2).click("Next")
    assert (len(app.stage["charts"]), app.tabs, app.stage["equation"]) == (1, [], "ŷ = 0·petal_length + 1.2")


def test_the_browsers_memory_gives_back_answers_and_the_settings_that_met_a_goal():
    lesson, visit = LESSONS["lasso"], begun(LESSONS["lasso"], 2)
    gestures.take_in(visit, Message(values={"l1": 20}))
    record = Record({1: 2}, {2: visit.settings()}, passed={1}, place=3)
    course = Course()
    course.take_in(json.loads(json.dumps({"latest": "lasso", "lessons": {"lasso": record.entry(lesson)}})))
    again = course.record(lesson)
    assert (again.answers, again.place, again.open_steps(lesson), again.met[2]["l1"]) == ({1: 2}, 3, [3], 20)


@pytest.mark.parametrize(
    "entry",
    [3, {}, {"place": "x"}, {"place": 99, "passed": [0, 99], "answers": {"1": 9, "2": 1}, "met": {"1": {}}}],
)
def test_a_memory_that_does_not_fit_its_lesson_is_left_out(entry):
    course = Course()
    course.take_in({"lessons": {"lasso": entry}})
    assert course.record(LESSONS["lasso"]) == Record()


def test_the_gallery_has_a_light_picture_of_each_lesson_and_leads_on_from_the_last_one_open():
    app = App("/lessons")
    for lesson in LESSONS.values():
        address = pictures.at_hand(lesson)
        marks = [node.tag.rpartition("}")[2] for node in ElementTree.fromstring(b64decode(address[26:])).iter()]
        assert address in app.text
        assert len(address) < 80_000
        assert marks.count("circle") >= 10 or "image" in marks
    app.visit.course.records = {"lasso": Record(passed={3}, place=2), "generative": Record({2: 1}, passed={1})}
    app.visit.course.latest = "lasso"
    assert all(words in app.run().text for words in ("1 of 26 lessons done", "1 of 3 steps", "✓ Done"))
    onward = app.at.get("page_link")[0].proto
    assert ("Continue: The lasso" in onward.label, onward.query_string) == (True, "lesson=lasso&step=2")
    assert "Done" not in app.click("Forget my progress").text


def test_the_goal_in_the_manuals_example_can_be_met_by_its_hint():
    manual = (FOLDER.parent / "docs" / "teaching.md").read_text(encoding="utf-8")
    lesson = from_toml(manual.partition("```toml")[2].partition("```")[0], "rings", MODELS)
    visit = begun(lesson, 3)
    assert not judge(lesson, 3, finished(visit)).met
    visit.choices.change(eta=1.0)
    assert judge(lesson, 3, finished(visit)).met


def test_a_summary_leads_to_the_next_lesson_and_the_last_one_to_the_data_page():
    names = list(LESSONS)
    for name, following in (("features", "lesson=descent"), (names[-1], "")):
        app = App(f"/linear?lesson={name}").click("Summary")
        onward = app.at.get("page_link")[-1].proto
        assert (onward.page, onward.query_string) == ("linear" if following else "data", following)
        assert all(line in app.text for line in LESSONS[name].learnt[:2])
