"""The lesson format's goals and predictions, and how a goal is judged."""

import numpy as np
import pytest

from linear_playground.core import DataError
from linear_playground.core.words import Text
from linear_playground.ui.fitting.goals import judge
from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.pages import catalogue, lesson_of
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lesson_format import from_entry, from_toml
from tests.app.course import begun, finished

ASKED = {"question": "Which?", "options": ["This", "That"], "answer": 2}


def lesson_with(step=(), **changes):
    entry = {
        "title": "Mine {0} <b>",
        "page": "linear",
        "question": "Why?",
        "notice": "So.",
        "controls": ["eta", "epochs"],
        "settings": {"data": "line", "scale": "standard", "eta": 0.001, "epochs": 20},
        "steps": [{"text": "Look.", **dict(step)}],
    }
    return from_entry(entry | changes, "mine", MODELS)


def judged(lesson, **settings):
    visit = begun(lesson, 1)
    visit.choices.change(**settings)
    scene = finished(visit)
    return judge(lesson, 1, scene), scene


def test_a_goal_reads_the_loss_that_arithmetic_gives():
    lesson = lesson_with({"goal": {"loss": {"at_most": 2}, "settings": {"epochs": {"at_most": 20}}}})
    found, scene = judged(lesson, eta=0.3)
    misses = scene.data.X_train @ scene.model.coef_ + scene.model.intercept_ - scene.data.y_train
    assert (found.met, found.readings) == (True, {"loss": pytest.approx(np.mean(misses**2))})
    assert lesson.goals[1].wording == "Reach loss at most 2 and Epochs at most 20."
    assert not any(judged(lesson, **other)[0].met for other in ({}, {"eta": 0.3, "epochs": 21}, {"eta": 1e9}))


@pytest.mark.parametrize("easier", [{"noise": 0.0}, {"solver": "closed_form"}, {"data": "curve"}])
def test_a_goal_is_not_met_by_changing_what_the_lesson_fixes(easier):
    found, _ = judged(lesson_with({"goal": {"loss": {"at_most": 2}}}), eta=0.3, **easier)
    assert found.readings["loss"] < 2
    assert not found.met
    assert easier.keys() <= set(found.strayed)


def test_a_lesson_that_offers_other_data_accepts_it():
    lesson = lesson_with({"goal": {"loss": {"at_most": 2}}}, controls=["eta", "data"])
    assert judged(lesson, eta=0.3, data="curve")[0].met


def test_a_goal_can_ask_for_a_finding_or_for_its_absence():
    breaking, mending = (lesson_with({"goal": {key: "diverged"}}) for key in ("finding", "no_finding"))
    met = [judged(lesson, eta=eta)[0].met for lesson in (breaking, mending) for eta in (0.3, 1.5)]
    assert met == [False, True, True, False]


def test_a_goal_on_test_rows_is_not_met_where_there_are_none():
    lesson = lesson_with({"goal": {"test_loss": {"at_most": 1e9}}}, settings={"data": "line", "test_fraction": 0})
    assert not judged(lesson)[0].met


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"goal": "loss < 1"}, "“goal” must be a table"),
        ({"goal": {"text": "Win."}}, "needs at least one of"),
        ({"goal": {"accuracy": {"at_least": 0.5}}}, "cannot have “accuracy”"),
        ({"goal": {"loss": 1}}, "needs a number"),
        ({"goal": {"loss": {"below": 1}}}, "needs a number"),
        ({"goal": {"loss": {"at_most": float("nan")}}}, "needs a number"),
        ({"goal": {"loss": {"at_least": 2, "at_most": 1}}}, "above its"),
        ({"goal": {"finding": ["wobbly"]}}, "no finding “wobbly”"),
        ({"goal": {"finding": "overfit", "no_finding": "overfit"}}, "both"),
        ({"goal": {"settings": {"colour": 1}}}, "no setting “colour”"),
        ({"goal": {"settings": {"solver": {"at_most": 1}}}}, "“solver” cannot be"),
        ({"predict": ASKED | {"answer": 0}}, "from 1 to 2"),
        ({"predict": ASKED | {"options": ["This", "This"]}}, "different options"),
        ({"predict": {"options": ["a", "b"], "answer": 1}}, "lacks “question”"),
    ],
)
def test_a_fault_in_a_step_is_named_with_its_number(step, words):
    with pytest.raises(DataError, match=f"^See step 1\\. .*{words}"):
        lesson_with(step)


@pytest.mark.parametrize("key", ["title", "page", "controls", "settings", "steps", "learnt"])
def test_a_part_of_the_wrong_kind_is_a_data_error(key):
    for value in (None,) if key == "title" else (None, 3, "x", {"a": []}):
        with pytest.raises(DataError):
            lesson_with(**{key: value})


def test_text_that_is_not_toml_is_refused_with_its_line():
    with pytest.raises(DataError, match="line 2"):
        from_toml('title = "a"\npage = \n', "mine", MODELS)


def test_only_shipped_words_are_open_to_translation():
    assert {type(text) for text in lesson_with({"predict": ASKED}).prose()} == {str}
    assert {type(text) for lesson in catalogue().lessons.values() for text in lesson.prose()} == {Text}


def test_a_visitors_own_lesson_is_theirs_alone_and_keeps_its_answers_until_it_changes():
    visit, other, lesson = Visit(), Visit(), lesson_with({"predict": ASKED})
    visit.course.add(lesson)
    visit.course.record(lesson).answers[1] = 2
    for one in (visit, other):
        one.choices.take_step(lesson, 0)
    assert (lesson_of(visit), lesson_of(other)) == (lesson, None)
    visit.course.add(lesson_with({"predict": ASKED}))
    assert visit.course.record(lesson).answers == {1: 2}
    visit.course.add(lesson_with())
    assert visit.course.record(lesson).answers == {}
