import json
from html import unescape

import pytest

from linear_playground.ui.fitting import datasets
from linear_playground.ui.homework import assignments, drafts
from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.pages import PAGES
from linear_playground.ui.session import intake
from linear_playground.ui.session.homework import Homework
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lessons import DECISIVE
from tests.app.homework_files import FLATS, edited, hand_in, lesson_file, opened_lesson
from tests.app.own_files import upload
from tests.driver import ROOT
from tests.headless import App

pytestmark = pytest.mark.usefixtures("no_studies")

TRAP = "<img src=x onerror=alert(1)> **{bold}** [a](b)"


def fill(app, label, text):
    next(box for box in (*app.at.text_input, *app.at.text_area) if box.label == label).set_value(text)
    return app.run()


def test_a_teacher_writes_a_lesson_from_the_screen_and_tries_it():
    app = upload(App("/linear?data=upload&epochs=10&eta=0.01"), FLATS).tab("Export").click("Make a lesson")
    assert "will carry all 40 rows of “mine.csv”, in 2 columns: “size” and “price”" in app.text
    fill(app, "Title", "Flats").click("Done").drag(eta=0.5).change(l2=0.001).click("Add a step")
    assert "Step 1 needs its text" in app.text
    next(box for box in fill(app, "What students should do", "Go.").at.toggle if box.label == "Set a goal").set_value(
        True
    )
    assert "meets this goal" in app.run().text
    (step,) = app.visit.homework.draft.entry["steps"]
    assert step["set"] == {"l2": 0.001}  # η is left for the student to find
    app.click("Done").click("Try it")
    assert (app.visit.settings()["eta"], app.stage["sliders"][0]["name"]) == (0.01, "eta")
    assert "This is what a student sees" in app.text
    app.click("Go on writing")
    assert (app.visit.settings()["lesson"], app.visit.course.own) == (None, {})


def pupils(**settings):
    """A draft on a table whose second half repeats the first, but for its names."""
    rows = [f"Pupil {chr(65 + n % 26)}{n},{'ab'[n % 2]}-house,{n % 30 * 1.5},{n % 30 * 7 % 31}.5" for n in range(60)]
    return draft_on("\n".join(["name,house,hours,mark", *rows[: settings.pop("rows", 30)]]), **settings)


def draft_on(table, controls=("eta",), **settings):
    visit = Visit()
    visit.choices.arrive(PAGES["linear"])
    intake.training_table(visit, "class.csv", table.encode(), {})
    visit.choices.change(data="upload")
    visit.choices.change(**settings)
    drafts.begin(visit, controls)
    visit.homework.draft.entry["title"] = "Marks"
    return visit, visit.homework.draft


def saved(draft):
    return assignments.download(drafts.finished(draft, PAGES["linear"]))[1]()


@pytest.mark.parametrize(
    ("settings", "columns"),
    [
        ({}, "house hours mark"),
        ({"features": ("hours",)}, "hours mark"),
        ({"formula": "mark ~ log1p(hours)"}, "hours mark"),
        ({"features": ("hours",), "where": "house == 'a-house'"}, "house hours mark"),
        ({"features": ("hours",), "controls": ["features"]}, "house hours mark"),
        ({"features": ("hours",), "rows": 60, "drop_repeats": True}, "name house hours mark"),
    ],
)
def test_a_lesson_carries_only_the_columns_that_it_can_use_and_gives_the_teachers_rows(settings, columns):
    teacher, draft = pupils(**settings)
    raw = saved(draft)
    student = opened_lesson(raw)[0]
    assert list(student.files.uploads["data"].rows.frame) == columns.split()
    assert (b"Pupil" in raw, b"a-house" in raw) == ("name" in columns, "house" in columns)
    ours, theirs = (datasets.natural(visit, visit.files.uploads["data"].rows) for visit in (teacher, student))
    assert (ours.X_train.tolist(), ours.y_test.tolist()) == (theirs.X_train.tolist(), theirs.y_test.tolist())


def test_a_lesson_keeps_a_target_that_fewer_columns_would_not_suggest():
    table = "y,x1,x2,x3\n" + "".join(f"{n * 1.5},{n % 7}.5,{n % 5}.5,{n % 3}.5\n" for n in range(30))
    student = opened_lesson(saved(draft_on(table, features=("x1",))[1]))[0]
    assert (student.settings()["target"], list(student.files.uploads["data"].rows.frame)) == ("y", ["y", "x1"])


def test_the_teacher_has_every_column_again_after_a_trial_and_can_give_them_all():
    visit, draft = pupils()
    drafts.try_out(visit, draft, PAGES["linear"])
    assert "name" not in visit.files.uploads["data"].rows.frame
    drafts.end_trial(visit, draft)
    assert "name" in visit.files.uploads["data"].rows.frame
    draft.whole_table = True
    assert b"Pupil" in saved(draft)


def test_each_captured_step_leads_to_the_screen_that_it_was_taken_from():
    visit, page = Visit(), PAGES["logistic"]
    visit.choices.arrive(page)
    drafts.begin(visit, [])
    draft, screens = visit.homework.draft, []
    changes = [{"eta": 0.3, "n": 60}, {"data": "iris"}, {"threshold": 0.3}, {"positive": ("setosa",)}, {"eta": None}]
    for change in [*changes, {"data": "circles"}, {}]:
        visit.choices.change(**change)
        drafts.add_step(visit, draft)
        draft.entry["steps"][-1]["text"] = draft.entry["title"] = "Go."
        screens.append({name: visit.settings()[name] for name in DECISIVE})
    lesson = opened_lesson(assignments.download(drafts.finished(draft, page))[1]())[1].lesson
    assert [{name: lesson.after(step + 1)[name] for name in DECISIVE} for step in range(len(screens))] == screens
    assert not lesson.steps[-1].settings


def test_every_shipped_lesson_opens_as_a_file_and_is_unchanged_by_editing():
    for path in (ROOT / "lessons").glob("*.toml"):
        visit, first = opened_lesson(path.read_bytes(), path.name)
        drafts.reopen(visit, first)
        again = opened_lesson(assignments.download(drafts.finished(visit.homework.draft, first.lesson.page))[1]())[1]
        assert vars(again.lesson) | {"name": ""} == vars(first.lesson) | {"name": ""}


def test_a_lessons_words_stay_text():
    asked = {"question": TRAP, "options": [TRAP, "No"], "answer": 1}
    raw = lesson_file(title=TRAP, question=TRAP, steps=[{"text": TRAP, "predict": asked}])
    app = upload(App("/linear?data=upload"), raw, "any name")
    assert "<img" not in app.text
    assert unescape(app.text).count(TRAP) == 3
    assert [button.label for button in app.at.button if TRAP in button.label] == [f"` {TRAP} `"]


def test_a_link_made_in_a_lesson_file_opens_without_it_and_then_with_it():
    raw = lesson_file(settings={"data": "line", "eta": 0.01})
    link = upload(App("/linear?data=upload"), raw, "flats.json").drag(eta=0.2).link
    stranger = App(link)
    assert "lesson that comes as a file" in stranger.text
    assert (stranger.visit.settings()["eta"], stranger.link) == (0.2, link)
    visit = stranger.visit
    assignments.start(visit, assignments.keep(visit, assignments.read(visit, "flats.json", raw, MODELS)))
    assert ("How large a step?" in stranger.run().text, visit.settings()["eta"]) == (True, 0.2)


@pytest.mark.parametrize(
    ("name", "raw", "cause"),
    [
        ("a.toml", b"title = ", "not valid TOML"),
        ("a.toml", b"\xff\xfe", "not valid TOML"),
        ("a.toml", b"title = 'x'", "lacks “page”"),
        ("a.json", lambda raw: raw[:-30], "damaged"),
        ("a.json", lambda raw: edited(raw, version=2), "newer"),
        ("a.json", lambda raw: edited(raw, lesson=json.loads(raw)["lesson"] | {"title": "x" * 10**6}), "at most"),
    ],
)
def test_a_bad_lesson_file_is_refused_and_changes_nothing(name, raw, cause):
    app = upload(App("/linear?data=upload"), raw(lesson_file()) if callable(raw) else raw, name)
    assert f"{name} was not read" in app.text
    assert cause in app.text
    assert (app.visit.files.uploads, app.visit.course.own) == ({}, {})


def test_a_student_is_told_when_their_own_table_has_replaced_the_lessons():
    app = upload(App("/linear?data=upload"), lesson_file(), "flats.json")
    equation, other = app.stage["equation"], opened_lesson(lesson_file(FLATS + "9,99\n"))[0]
    app.visit.files = other.files
    assert "not the rows that came with the lesson" in app.run().text
    assert app.click("Use the lesson's rows").stage["equation"] == equation


def test_the_desk_names_each_file_that_is_not_plainly_in_the_table():
    lesson, other = lesson_file(), lesson_file(title="Houses")
    files = {
        "ada.json": hand_in(lesson, eta=0.5),
        "ada2.json": hand_in(lesson, "ada"),
        "bo.json": hand_in(lesson, TRAP, eta=0.4),
        "cut.json": hand_in(lesson)[:50],
        "cy.json": hand_in(other, "Cy"),
    }

    def drop(files):
        app.at.file_uploader[0].set_value([(name, raw, "application/json") for name, raw in files.items()])
        return app.run().text

    app = App("/lessons", visit=Visit(homework=Homework(is_marking=True)))
    assert "“Flats”. Drop its file here too" in drop(files)
    text = drop({"flats.json": lesson, "ada.json": files["ada.json"]})
    assert "Flats: 3 hand-ins" in text
    assert "cut.json was not read" in text
    assert "“Houses”. Drop its file here too, to mark them: “cy.json”" in text
    assert "Ada (1) is “ada.json”. ada (2) is “ada2.json”." in text
    assert "<td>3 / 3</td><td>2 / 3</td>" in text
    assert "<img" not in text
    assert len(app.stage["charts"]) == 2
