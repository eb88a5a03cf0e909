"""A lesson that the gallery accepts works, and each step shows what it says, however it is reached."""

import pytest

from linear_playground.ui.export import experiment
from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.pages import catalogue
from linear_playground.ui.settings.lessons import ANSWERS
from linear_playground.ui.settings.table import SETTINGS
from tests.app.course import LESSONS, begun
from tests.headless import App, opened, values

# Between them, these give every setting something to do.
SETUPS = {
    "linear": [
        'data = "line"\nloss = "huber"',
        'data = "anscombe"\nsolver = "hand"',
        'data = "auto_mpg"\nfeatures = []',
    ],
    "poisson": ['data = "counts"\nsolver = "newton"'],
    "logistic": ['data = "blobs"\ndimensions = 3\nepochs = 3'],
    "gaussian": ['data = "wine"'],
    "lda": ['data = "stretched"'],
}
NEVER = {"lesson", "step", "present", "compare", "task", "start", "axes", "errors", "large"}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("LINEAR_PLAYGROUND_LESSONS", str(tmp_path))

    def write(name, page="linear", controls=(), settings='data = "line"', steps='{text = "Look."}'):
        (tmp_path / f"{name}.toml").write_text(
            f'title = "Mine"\npage = "{page}"\nquestion = "Why?"\nnotice = "So."\ncontrols = {list(controls)}\n'
            f"steps = [{steps}]\n[settings]\n{settings}\n"
        )
        return tmp_path / f"{name}.toml"

    return write


def shown_controls(app):
    """The settings that have a widget, a slider or a switch."""
    widgets = {key.rpartition("-")[0] for key in app.at.session_state["widget-keys"].values()}
    dragged = {control["name"] for control in app.stage["sliders"] + app.stage["switches"]}
    parts = [part.proto for part in app.at.get("bidi_component") if part.proto.component_name != "stage"]
    dials = {part.id.rpartition("-dial-")[2] for part in parts if "-dial-" in part.id}
    return dragged | dials | {"priors" if name == "own-priors" else name for name in widgets - {"present"}}


def test_every_setting_works_as_a_control_or_is_refused_by_name(write):
    working = set()
    for page in MODELS:
        for settings in SETUPS[page.path]:
            write("all", page.path, SETTINGS, settings)
            (refusal,) = catalogue().faults
            app = App(f"/{page.path}?lesson=all")
            shown, lesson = shown_controls(app), catalogue().lessons["all"]
            live = page.live_settings(app.visit.settings())
            for name, setting in SETTINGS.items():
                if name not in lesson.controls:
                    assert f"“{name}”" in refusal
                elif name in live:  # the others wait for another solver or data set
                    assert name in shown or f"“{setting.label}”" in app.text, (page.path, name)
            working |= shown
    assert set(SETTINGS) - working == NEVER


@pytest.mark.parametrize(
    ("page", "settings", "control", "label", "value", "words"),
    [
        ("linear", 'data = "auto_mpg"', "target", "Target", "horsepower", "horsepower"),
        ("logistic", 'data = "breast_cancer"\nfeatures = []', "x_axis", "Across", "mean_area", "mean_area"),
    ],
)
def test_a_control_that_depends_on_the_data_changes_the_picture(write, page, settings, control, label, value, words):
    write("one", page, [control], settings)
    app = App(f"/{page}?lesson=one")
    (box,) = app.at.selectbox
    assert box.label == label
    box.set_value(value)
    assert words in [axis["title"]["text"] for axis in app.run().stage["charts"][0]["layout"].values()]


@pytest.mark.parametrize(
    "fault",
    [
        {"settings": 'data = "line"\nsolver = "newton"'},
        {"steps": '{text = "Go.", set = {solver = "newton"}}'},
        {"settings": 'data = "line"\nn = -3'},
        {"controls": ["colour"]},
        {"page": "compare"},
    ],
)
def test_a_lesson_that_cannot_work_is_named_and_not_offered(write, fault):
    write("broken", **fault)
    assert "broken.toml cannot be used" in App("/lessons").text
    assert "broken" not in catalogue().lessons


def test_a_new_lesson_opens_by_its_link_at_once_and_replaces_none(write):
    shipped = App("/linear?lesson=overfitting").stage["equation"]
    write("15-overfitting", settings='data = "plane"')
    assert App("/linear?lesson=15-overfitting").visit.settings()["data"] == "plane"
    assert App("/linear?lesson=overfitting").stage["equation"] == shipped
    assert "15-overfitting" in App("/lessons").text


@pytest.mark.parametrize("edit", [True, False], ids=["edited", "removed"])
def test_links_and_experiments_outlive_their_lesson(write, edit):
    file = write("mine", controls=["eta"], settings='data = "curve"\nn = 30\ndegree = 3\nepochs = 7')
    app = App("/linear?lesson=mine").change(eta=0.05)
    saved = experiment.saver(app.visit)[1]()
    file.unlink()
    if edit:
        write("mine", settings='data = "curve"\nnoise = 2\nl2 = 1')
    for again in (App(app.link), opened(saved)):
        assert (again.stage["equation"], again.stage["readout"]) == (app.stage["equation"], app.stage["readout"])


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=lambda lesson: lesson.name)
def test_steps_taken_in_any_order_give_the_same_settings(lesson):
    steps, seen, visit = range(len(lesson.steps) + 1), {}, begun(lesson)
    for step in [*steps, *reversed(steps)]:
        visit.choices.take_step(lesson, step)
        shown = {name: value for name, value in visit.settings().items() if name not in ANSWERS}
        assert seen.setdefault(step, shown) == shown
        visit.choices.change(seed=step + 1, threshold=0.7, test_fraction=0.5)  # a learner meddles


def test_a_step_keeps_the_line_that_the_learner_has_made():
    app = App("/linear?lesson=least-squares").change(hand_slope=2.8).click("Next").click("Do it")
    assert app.stage["equation"] == "ŷ = 2.8·x + 1"
    assert len([name for name in app.take(1).take(1).traces() if "slope 2.8" in name or "By hand" in name]) == 1
    assert app.click("Restart").stage["equation"] == "ŷ = 1.5·x + 1"


def test_a_teachers_words_stay_their_own_text_on_every_part_of_the_card(write):
    own = "<i>{0}</i> **Next**"
    asked = f'question = "{own}", options = ["{own}", "Both rise"], answer = 1, explanation = "{own}"'
    goal = f'text = "{own}", hint = "{own}", loss.at_most = 0'
    write("mine", steps=f'{{text = "{own}", predict = {{{asked}}}, goal = {{{goal}}}}}')
    app = App("/linear?lesson=mine&lang=zh")
    assert {f"` {own} `", "` Both rise `"} < {button.label for button in app.at.button}
    assert (app.click("Both").text.count("&lt;i&gt;{0}&lt;/i&gt; **Next**"), "<i>" in app.text) == (5, False)


def test_a_link_can_name_a_step():
    assert App("/gaussian?lesson=thresholds&step=2").readout("train accuracy") == 77.2


def test_far_points_leave_the_axes_and_the_logistic_boundary_where_they_were():
    app = App("/gaussian?lesson=generative")
    layout, boundary = app.stage["charts"][0]["layout"], values(app.traces()["logistic regression"]["x"])
    assert app.take(0).stage["charts"][0]["layout"] == layout
    assert values(app.traces()["logistic regression"]["x"])[[0, -1]] == pytest.approx(boundary[[0, -1]], abs=0.6)


def test_a_noisy_path_stays_on_the_chart_and_under_the_star():
    landscape = App("/linear?lesson=batches&step=2").stage["charts"][2]
    for axis in "xy":
        path, (low, high) = values(landscape["run"][-1][axis]), landscape["layout"][f"{axis}axis"]["range"]
        assert low < path.min() < path.max() < high
    assert landscape["now"][-1]["name"] == "optimum"


def test_the_scaling_lesson_goes_just_past_the_limit():
    (eta, *_) = App("/linear?lesson=scaling&step=2").stage["sliders"]
    assert eta["limit"] < eta["value"] < 1.5 * eta["limit"]


def test_present_stays_on_until_it_is_switched_off():
    app = App("/linear?data=line")
    saved = experiment.saver(app.visit)[1]()
    app.change(present=True)
    assert App("/theory", visit=app.visit).link == "/theory?present=true"
    assert App("/linear?lesson=batches", visit=app.visit).visit.settings()["present"]
    assert opened(saved, app.visit).visit.settings()["present"]
    assert App("/theory?present=true").visit.settings()["present"]
