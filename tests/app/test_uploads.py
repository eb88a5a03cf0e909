"""Nothing that a visitor brings is lost."""

import gzip
import io
import json
import re
from unittest.mock import patch

import pandas as pd
import pytest

from linear_playground.ui.data import uploads
from linear_playground.ui.export import experiment
from linear_playground.ui.server import reloads, sessions, tabs
from linear_playground.ui.server.welcome import TABLE_VARIABLE
from linear_playground.ui.session.visit import Visit
from tests.app.own_files import choose, upload
from tests.headless import App

pytestmark = pytest.mark.usefixtures("no_studies")

TABLE = "\n".join(
    ["x,reading,y", *(f"{k % 7},{-999 if k % 9 == 0 else k % 5},{2 * (k % 7) + k % 5 + k / 1000}" for k in range(60))]
)
TOWNS = "\n".join(["zip,town,price", *(f"{10 + k % 3},{'AB'[k % 2]},{k * k % 17}.5" for k in range(40))])


def xlsx(sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
    return file.getvalue()


def test_an_upload_is_parsed_once_and_outlasts_reruns_and_a_page_switch():
    with patch.object(uploads, "read_table", wraps=uploads.read_table) as reader:
        app = upload(App("/data"), TABLE)
        for _ in range(10):
            app.run()
        assert "·reading" in App("/linear", visit=app.visit).stage["equation"]
    assert reader.call_count == 1


def test_a_second_file_starts_with_its_own_target():
    app = upload(App("/data"), TABLE).change(target="x")
    assert "Predicting “b” from 1 column" in upload(app, "x,b\n1,2.5\n2,4\n4,7").text


@pytest.mark.parametrize(
    "text",
    [
        "Dear all\nThe table is attached.",
        "Dear all, good morning\nHere it is, at last\nYours, Ann",
        "The quick brown fox\njumps over lazy dogs",
        "42",
        "a,b\n",
        "a,b\n1,2",
        "y\n1\n2\n4",
        "a,b\n1,2\n1,3\n1,5",
        b"%PDF-1.4\x00\x01",
    ],
)
def test_a_file_that_gives_no_model_is_refused_and_all_stays(text):
    app = upload(upload(App("/data"), TABLE), TABLE, "test.csv", "test file").change(target="x")
    upload(app, text, "letter.txt")
    assert "letter.txt was not read" in app.text
    assert all(part in app.text for part in ("mine.csv is still in use", "Predicting “x”", "come from test.csv"))


def test_a_pasted_number_is_refused():
    app = upload(App("/data"), TABLE)
    app.at.text_area[0].set_value("42")
    assert "Predicting “y” from 2 columns" in app.click("Use these cells").text
    assert "was not read" in app.text


def test_a_refused_file_can_be_read_in_another_way():
    book = xlsx({"Cover": [["Size", "Sum"], *[[1, 2]] * 9], "Data": [["x", "y"], [1, 2.5], [2, 4], [4, 7]]})
    app = upload(App("/data"), book, "book.xlsx")
    assert "book.xlsx was not read" in app.text
    assert "Predicting “y”" in choose(app, "Sheet", "Data").text


def test_a_failed_correction_keeps_the_last_good_reading_and_its_controls():
    app = choose(choose(upload(App("/data"), TOWNS), "Column", "zip"), "Its type", "text")
    choose(choose(app, "Column", "town"), "Its type", "number")
    assert "still read as before" in app.text
    assert [box.value for box in app.at.selectbox if box.label == "Its type"] == ["automatic"]
    choose(app, "Separator", "semicolon")
    assert "still read as before" in app.text
    choose(app, "Encoding", "cp1252")
    assert "still read as before" not in app.text
    assert "[zip = 12]" in App("/linear", visit=app.visit).stage["equation"]


def test_an_empty_sheet_leaves_the_list_of_sheets():
    app = upload(App("/data"), xlsx({"Data": [["x", "y"], [1, 2.5], [2, 4], [4, 7]], "Empty": []}), "book.xlsx")
    assert "Predicting “y”" in choose(app, "Sheet", "Empty").text
    assert [box.value for box in app.at.selectbox if box.label == "Sheet"] == ["Automatic (Data)"]


def test_an_unsure_encoding_is_asked_about():
    text = "size,price\n" + "\n".join(f"{k * k % 11},£{k}.5" for k in range(20))
    app = upload(App("/data"), text.encode("cp1252"))
    assert "Which of these looks right?" in app.text
    [right] = [button.label for button in app.at.button if "£" in button.label]
    assert "Which of these" not in app.click(right).text
    assert "Predicting “price”" in app.text


def test_one_click_cures_a_code_for_gaps():
    app = upload(App("/linear?data=upload&test_fraction=0"), TABLE)
    spoilt = app.readout("train R²")
    assert "code for a gap" in app.text
    assert app.click("Treat it as a gap in ` reading `").readout("train R²") > spoilt + 0.05
    assert "code for a gap" not in app.text
    assert re.search("reading</strong> 0 to 4; [^<]*; 7 gaps", App("/data", visit=app.visit).text)


def test_a_cure_leaves_the_same_number_in_other_columns(shared):
    app = upload(App("/linear?data=upload"), (shared / "faults" / "exam.csv").read_bytes())
    app.change(solver="closed_form", test_fraction=0.0).click("Treat it as a gap in ` siblings `")
    assert app.scene.model.coef_[0] == pytest.approx(4.46, abs=0.005)
    assert (app.scene.data.y_train == 99).sum() == 19


def test_a_target_of_0_1_and_a_code_is_classes_once_cured():
    text = "x,ill\n" + "\n".join(f"{k * k % 23}.5,{-99 if k % 10 == 0 else k % 2}" for k in range(60))
    app = upload(App("/data?task=regression"), text).change(task="regression").click("Treat it as a gap")
    assert "The positive class is “1”" in app.text
    assert "Linear regression" not in [button.label for button in app.at.button]


def test_a_gap_code_for_a_column_that_is_not_there_is_dropped():
    app = upload(App("/linear?data=upload&column_gap_codes=reading%3D-999,age%3D99"), TABLE)
    assert app.visit.settings()["column_gap_codes"] == ("reading=-999",)
    assert app.stage["equation"]


def test_one_click_drops_copies_of_rows():
    rows = [f"{k * 0.37 % 5:.2f},{k * k * 0.11 % 3:.2f},{k**3 * 0.07 % 2:.2f}" for k in range(60)]
    app = upload(App("/data"), "\n".join(["a,b,y", *rows * 5])).click("Drop the copies")
    assert "48 training and 12 test rows" in app.text


def test_the_test_file_is_not_said_to_test_after_a_refit_on_all_rows():
    app = upload(upload(App("/data"), TABLE), TABLE, "test.csv", "test file")
    app = App("/data", visit=App("/linear", visit=app.visit).tab("Coefficients").click("Refit").visit)
    assert "Test rows come from" not in app.text
    assert "Test rows come from test.csv" in app.click("Test on it again").text


def test_an_uploads_choices_outlast_a_look_at_a_sample():
    app = upload(App("/data"), TABLE).change(target="x").change(features=("y",))
    for source in ("Sample", "Upload"):
        next(group for group in app.at.get("button_group") if group.label == "Source").set_value(source)
        app.run()
    assert "Predicting “x” from 1 column" in app.text


def test_one_click_swaps_the_positive_one_of_two_classes():
    app = App("/logistic?data=iris&solver=newton&l2=0.1")
    before, (first, second) = app.scene.model.coef_, app.scene.data.class_names
    [radio] = [radio for radio in app.at.radio if radio.label == "Positive class"]
    radio.set_value(first)
    assert app.run().scene.data.class_names == [second, first]
    assert app.scene.model.coef_ == pytest.approx(-before)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda raw: json.dumps(json.loads(raw), indent=2).encode()])
def test_an_experiment_opens_on_the_table_uploader(pack):
    saver = upload(App("/linear?data=upload&epochs=7"), TABLE)
    app = upload(App("/data"), pack(experiment.saver(saver.visit)[1]()), "experiment.json")
    assert App("/linear", visit=app.visit).stage["equation"] == saver.stage["equation"]


def test_every_visitor_starts_with_the_servers_table(monkeypatch, tmp_path):
    (tmp_path / "class.csv").write_text(TOWNS)
    monkeypatch.setenv(TABLE_VARIABLE, str(tmp_path / "class.csv"))
    first, second = App("/linear"), App("/linear")
    assert "town" in first.stage["equation"]
    assert first.scene.data is second.scene.data
    assert "·reading" in upload(first, TABLE).stage["equation"]
    assert "class.csv: 40 rows" in second.run().text
    assert "class.csv" not in App("/linear?data=line").text


@pytest.fixture
def connected(monkeypatch):
    """The sessions whose sockets are open."""
    found = set()
    monkeypatch.setattr(tabs, "known", {})
    monkeypatch.setattr(sessions, "is_connected", found.__contains__)
    monkeypatch.setattr(sessions, "has_downloads", lambda _: False)
    monkeypatch.setattr(sessions, "withdraw_downloads", lambda _: None)
    return found


@pytest.mark.parametrize(("closes", "seconds"), [(True, 120), (False, 12 * 3600)])
def test_an_upload_outlasts_a_closed_tab_by_two_minutes_and_a_sleeping_one_by_12_hours(connected, closes, seconds):
    visit = upload(App("/linear?data=upload"), TABLE).visit
    [tab] = tabs.known.values()
    connected.add(tab.session)
    for now in (0, 100_000):
        tabs.look_round(now)
    assert visit.cache.kept
    connected.clear()
    tab.farewell.said = closes
    for now in (200_000, 200_005):
        tabs.look_round(now)
    assert not visit.cache.kept
    tabs.look_round(200_000 + seconds - 1)
    assert visit.files.uploads
    tabs.look_round(200_000 + seconds)
    assert (visit.files.uploads, tabs.known) == ({}, {})


def test_a_new_address_in_the_same_tab_keeps_the_upload_and_only_its_choices(connected):
    upload(App("/linear?data=upload&epochs=7"), TABLE).change(target="x")
    [earlier], visit = tabs.known.values(), Visit()
    reloads.inherit(tabs.Tab(visit, "another"), earlier, resumed=False)
    app = App("/linear", visit=visit)
    assert (app.visit.settings()["data"], app.visit.settings()["epochs"]) == ("line", 100)
    assert "Predicting “x”" in app.change(data="upload").text
