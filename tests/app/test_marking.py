import io
import json

import numpy as np
import pandas as pd
import pytest

from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.export.spreadsheet import to_csv
from linear_playground.ui.homework import assignments, charts, hand_ins, refits, results
from linear_playground.ui.homework.marking import Marking
from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.pages import catalogue
from linear_playground.ui.session import budget, intake
from linear_playground.ui.session.homework import Assignment
from linear_playground.ui.session.visit import Visit
from tests.app.homework_files import (
    ENTRY,
    FLATS,
    PRICE,
    SIZE,
    edited,
    finished,
    hand_in,
    handed_in,
    lesson_file,
    marking,
    marks_of,
    opened_lesson,
)

EXACT_LINE = "size,price\n" + "".join(f"{size},{size}\n" for size in SIZE)


@pytest.fixture(scope="module")
def lesson():
    return lesson_file()


def test_a_goal_is_marked_by_fitting_its_settings_again(lesson):
    marks = marks_of(lesson, hand_in(lesson, eta=0.5))
    least_squares = np.mean((np.polyval(np.polyfit(SIZE, PRICE, 1), SIZE) - PRICE) ** 2)
    assert marks.goals[2].readings["loss"] == pytest.approx(least_squares)
    assert (marks.goals[2].met, marks.remarks) == (True, [])


@pytest.mark.parametrize(
    ("work", "remark"),
    [
        ({"eta": 0.02}, "Goal 2 is claimed, but its settings do not reach it."),
        ({"eta": 1e15}, "Goal 2 is claimed, but its settings do not reach it."),
        ({"epochs": 2_000}, "Goal 2 is claimed with a change to “Epochs”"),
        ({"solver": "closed_form"}, "Goal 2 is claimed with a change to “Solver”"),
        ({"start": (0, 14.6, 1, 8.6)}, "Goal 2 is claimed with a change to “Clicked start”"),
        ({"eta": 0.5, "where": "size < 1"}, "Goal 2 is claimed with a change to “Keep rows where”"),
        ({"solver": "newton"}, "A run could not be repeated."),
        ({"data": "line"}, "A run has a change to “Data set”, which"),
    ],
)
def test_a_false_claim_earns_nothing_and_is_named(lesson, work, remark):
    marks = marks_of(lesson, hand_in(lesson, **work))
    assert not marks.goals[2].met
    assert remark in " ".join(marks.remarks)


def test_a_student_who_edits_the_lesson_is_marked_by_the_teachers(lesson):
    guess, _ = ENTRY["steps"]
    steps = [guess | {"predict": guess["predict"] | {"answer": 1}}, {"text": "", "goal": {"loss": {"at_most": 999}}}]
    found = marking(lesson, hand_in(lesson_file(steps=steps), option=1))
    assert results.overview(found.lesson, found.marked)[1][1][:3] == ["Ada", "✗", "⚠"]
    assert "other goals, answers or settings" in next(iter(found.marked.values())).remarks[0]


def test_mending_a_sentence_outdates_no_hand_in(lesson):
    assert marks_of(lesson_file(question="How long a step?"), hand_in(lesson, eta=0.5)).remarks == []


def test_other_rows_are_named_and_never_used(lesson):
    easy = lesson_file(EXACT_LINE)
    swapped = hand_in(easy, eta=0.12)
    smuggled = edited(hand_in(lesson, eta=0.12), tables=json.loads(easy)["tables"])
    assert marks_of(easy, swapped).goals[2].met
    for raw in (swapped, smuggled):
        marks = marks_of(lesson, raw)
        assert not marks.goals[2].met
        assert "other rows" in marks.remarks[0]


def test_goals_and_answers_that_the_lesson_lacks_are_named(lesson):
    marks = marks_of(lesson, hand_in(lesson, option=7, claims=(1, 9)))
    assert marks.goals == {}
    assert marks.remarks == [
        "It claims a goal that the lesson does not have.",
        "It has an answer that the lesson does not offer.",
    ]


def test_a_hand_in_carries_a_table_only_where_the_lesson_has_none(lesson):
    assert "tables" not in json.loads(hand_in(lesson))
    bare = assignments.download(assignments.made(ENTRY, OwnData(), MODELS))[1]()
    visit, assignment = opened_lesson(bare)
    intake.training_table(visit, "mine.csv", EXACT_LINE.encode(), {})
    marks = marks_of(bare, handed_in(visit, assignment, eta=0.12))
    assert (marks.goals[2].met, marks.remarks) == (True, [])


def test_a_table_with_dates_text_and_gaps_is_the_same_table_once_saved():
    table = "size,town,sold,price\n" + "".join(
        f"{n / 3},{['Oslo', '北京', ''][n % 3]},2024-01-{n + 1:02},{n * 1000}\n" for n in range(20)
    )
    lesson = lesson_file(table)
    visit, assignment = opened_lesson(lesson)
    intake.training_table(visit, "again.csv", table.encode(), {})
    assert assignments.made(ENTRY, visit.own_data, MODELS).lesson.name == assignment.lesson.name


@pytest.mark.parametrize(("controls", "met"), [(["eta"], False), (["eta", "tool"], True)])
def test_moved_points_count_only_where_the_lesson_lets_them_be_moved(controls, met):
    drawing = Drawing().added(1, 1, 0).added(2, 9, 0).added(3, 3, 0)
    entry = ENTRY | {"controls": controls, "settings": {"data": "drawn", "eta": 0.5}}
    lesson = assignments.download(assignments.made(entry, OwnData(drawing=drawing), MODELS))[1]()
    visit, assignment = opened_lesson(lesson)
    visit.canvas.replace(visit.canvas.drawing.moved(1, 2, 2))
    marks = marks_of(lesson, handed_in(visit, assignment))
    assert (marks.goals[2].met, any("other rows" in remark for remark in marks.remarks)) == (met, not met)


@pytest.mark.parametrize("name", ["least-squares", "learning-rate", "overfitting", "fisher", "thresholds"])
def test_following_a_shipped_lesson_draws_no_remark(name):
    visit, lesson = Visit(), catalogue().lessons[name]
    visit.choices.arrive(lesson.page)
    visit.choices.take_step(lesson, len(lesson.steps))
    hand_ins.take(visit, "ada.json", handed_in(visit, Assignment(lesson), claims=()))
    (marks,) = finished(Marking(Assignment(lesson), visit.homework.pile, {})).marked.values()
    assert (marks.remarks, len(marks.runs)) == ([], 1 + len(visit.settings()["pins"]))


def test_a_huge_run_is_stopped_before_it_is_built_and_the_others_are_marked():
    settings = {"data": "blobs", "dimensions": 12, "n": 5_000, "epochs": 2}
    steps = [{"text": "", "goal": {"loss": {"at_most": 9}}}]
    lesson = lesson_file(page="logistic", settings=settings, controls=["degree"], steps=steps)
    before = budget.ledger.used()
    found = marking(lesson, hand_in(lesson, "Ada", claims=(1,), degree=4), hand_in(lesson, "Bo", claims=(1,)))
    assert [row[:2] for row in results.overview(found.lesson, found.marked)[1][1:]] == [["Ada", "?"], ["Bo", "✓"]]
    assert next(iter(found.marked.values())).goals[1].stopped
    assert budget.ledger.used() - before < budget.MB


def test_a_long_run_is_stopped_until_the_teacher_asks_for_it(lesson, monkeypatch):
    monkeypatch.setattr(refits, "thread_time", iter(range(0, 10**6, 10)).__next__)
    monkeypatch.setattr(refits.Allowance, "for_a_student", lambda own: refits.Allowance(seconds=3))
    found = marking(lesson, hand_in(lesson, eta=0.5))
    ((ada, marks),) = found.marked.items()
    assert (marks.goals[2].stopped, marks.goals[2].met) == (True, False)
    found.trust(ada)
    assert finished(found).marked[ada].goals[2].met


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"name": ["Ada"]},
        {"name": "\ud800"},
        {"lesson": "Flats"},
        {"runs": []},
        {"runs": [{"settings": {"data": "line"}}] * 99},
        {"runs": [{"settings": {"eta": 1}}]},
        {"runs": [{"settings": {"data": None}}]},
        {"goals": {"2": {"settings": {"data": "upload", "epochs": 10**9}}}},
        {"goals": {"2": True}},
        {"predictions": {"1": None}},
    ],
    ids=str,
)
def test_a_damaged_hand_in_is_named_and_the_others_open(lesson, change):
    sound, visit = hand_in(lesson), Visit()
    for name, raw in {"odd": edited(sound, **change), "cut": sound[:-9], "csv": FLATS.encode(), "ok": sound}.items():
        hand_ins.take(visit, name, raw)
    pile = visit.homework.pile
    assert (list(pile.refused), [other.file for other in pile.hand_ins]) == (["odd", "cut", "csv"], ["ok"])


def test_names_stay_text_in_the_chart_and_the_spreadsheet(lesson):
    names = ["=1+1", " @x", "<b>%{x}</b>", "Ada", "ADA\u200b"]
    files = [edited(hand_in(lesson, eta=0.5), name=name, answer="=2+2") for name in names]
    found = marking(lesson, *files)
    sheet = pd.read_csv(io.BytesIO(to_csv(results.spreadsheet(found.lesson, found.marked))))
    assert list(sheet["Name"]) == ["<b>%{x}</b>", "'=1+1", "'@x", "Ada (1)", "ADA (2)"]
    assert sheet.loc[0, ["Total", "Goal 2", "Prediction 1: chosen", "Written answer"]].tolist() == [
        2,
        1,
        "Large",
        "'=2+2",
    ]
    drawn = [charts.runs_chart(found.lesson, found.marked, knob, "loss", None) for knob in ("eta", None)]
    for chart in (*drawn, charts.curves_chart(found.marked, None)):
        text = json.dumps([chart.layout, chart.still])
        assert ("<b>" in text, "%{" in text, "&lt;b&gt;" in text) == (False, False, True)


def test_a_run_that_blew_up_is_counted_off_the_chart(lesson):
    found = marking(lesson, *(hand_in(lesson, str(eta), claims=(), eta=eta) for eta in (0.3, 0.5, 50)))
    assert "without 1 off the chart" in charts.runs_chart(found.lesson, found.marked, "eta", "loss", None).title
