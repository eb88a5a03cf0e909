"""New rows and test files are read as the training table was, and come back as they went in."""

import csv
import io
import json

import pytest

from linear_playground.ui.export import experiment
from tests.app.own_files import choose, predicted, upload
from tests.headless import App, opened

pytestmark = pytest.mark.usefixtures("no_studies")

EXACT = "/linear?data=upload&solver=closed_form&test_fraction=0"
FLATS = "size;price\n" + "\n".join(f"{n // 10}.{n % 10}00;{n * 10}.000,50" for n in range(11, 29))
DAYS = "day,sales\n" + "\n".join(f"{day:02}/01/2024,{10 * day}.5" for day in range(1, 29))
ZIPS = "zip,rooms,price\n" + "\n".join(f"{10 + k % 3},{k % 4},{100 * (k % 3 == 1) + k % 4}.5" for k in range(24))


def predictions(app, text, name="new.csv"):
    return predicted(upload(app.tab("Predict"), text, name, "new rows"))


def numbers(rows):
    return [float(cell) for cell in rows.filter(like="predicted").iloc[:, 0]]


def test_new_rows_follow_the_training_tables_thousands_and_date_order():
    assert numbers(predictions(upload(App(EXACT), FLATS), "ref;size\na;1.250\nb;980")) == pytest.approx(
        [125_000.5, 98_000.5]
    )
    assert numbers(predictions(upload(App(EXACT), DAYS), "day\n02/01/2024\n01/02/2024")) == pytest.approx([20.5, 320.5])


def test_they_do_so_after_an_experiment_is_reopened():
    app = opened(experiment.saver(upload(App(EXACT), DAYS).visit)[1]())
    assert numbers(predictions(app, "day\n02/01/2024\n01/02/2024")) == pytest.approx([20.5, 320.5])


def test_an_experiment_without_a_reading_still_predicts():
    saved = json.loads(experiment.saver(upload(App(EXACT), FLATS).visit)[1]())
    del saved["tables"]["data"]["reading"]
    assert numbers(predictions(opened(json.dumps(saved).encode()), "size\n1250\n")) == pytest.approx([125_000.5])


def test_new_rows_and_the_test_file_are_read_again_after_a_correction():
    app = upload(App(EXACT), DAYS.split("\n13/")[0])
    predictions(app, "day\n02/01/2024\n03/01/2024")
    data = upload(App("/data", visit=app.visit), "day,sales\n04/01/2024,40.5\n05/01/2024,50.5", "test.csv", "test file")
    choose(data, "Its type", "date_day_first")
    app = App("/linear", visit=app.visit)
    assert app.readout("test R²") == 1
    assert numbers(predicted(app)) == pytest.approx([20.5, 30.5])


@pytest.mark.parametrize(
    ("train", "new", "row", "expected"),
    [
        ("sales_train", "sales_new_dates", 0, 859),
        ("sales_train", "sales_new_levels", 2, 1_090),
        ("flats_train", "flats_new", 0, 125_000),
    ],
)
def test_the_awkward_files_get_their_predictions(shared, train, new, row, expected):
    app = upload(App(EXACT), (shared / "faults" / f"{train}.csv").read_bytes())
    rows = predictions(app, (shared / "faults" / f"{new}.csv").read_bytes())
    assert numbers(rows)[row] == pytest.approx(expected, rel=0.01)


def test_a_test_file_has_the_training_tables_postcodes(shared):
    app = upload(App("/data"), (shared / "faults" / "houses_train.csv").read_bytes()).change(target="price")
    upload(app, (shared / "faults" / "houses_test.csv").read_bytes(), "test.csv", "test file")
    app = App("/linear", visit=app.visit).change(solver="closed_form")
    assert app.readout("test R²") == pytest.approx(0.955, abs=0.005)
    assert "Overfitting" not in app.text


def test_the_download_keeps_every_cells_text_and_every_row():
    cells = [
        ["id", "note", "zip", "rooms"],
        ["1234567890123456789", "NA", "10", "01"],
        ["", "-1,5", "11", "2.0"],
        ["# 3", "+49 30 1234", "12", "many"],
        ["007", "-12 €", "", ""],
        ["Total", "-5%", "10", "1"],
    ]
    text = io.StringIO()
    csv.writer(text).writerows(cells)
    rows = predictions(upload(App(EXACT), ZIPS), text.getvalue())
    assert [list(rows.columns[:4]), *rows.iloc[:, :4].to_numpy().tolist()] == cells
    assert [bool(cell) for cell in rows["predicted price"]] == [True, True, False, False, True]
    assert "many" in rows["note (new)"][2]
    assert "no value" in rows["note (new)"][3]


def test_a_classifier_leaves_the_class_of_a_bad_row_blank():
    app = App("/logistic?data=iris_all&features=petal_length")
    rows = predictions(app, "ref,petal_length\na,1.4\nb,long\n")
    assert rows.iloc[:, 2].tolist() == ["setosa", ""]
    assert rows.filter(like="probability").iloc[1].tolist() == ["", "", ""]


def test_a_value_outside_the_training_range_is_marked_whether_typed_or_uploaded():
    app = App("/linear?data=auto_mpg&features=horsepower").tab("Predict")
    assert "outside" not in app.text
    next(box for box in app.at.number_input if "horsepower" in box.label).set_value(400.0)
    assert "outside the training range, 46 to 230" in app.tab("Predict").text
    notes = predictions(app, "horsepower\n100\n400\n")["note"]
    assert ["outside the training range" in note for note in notes] == [False, True]


def test_a_typed_row_outlasts_another_tab_and_another_fit():
    app = App("/linear?data=auto_mpg&features=horsepower").tab("Predict")
    next(box for box in app.at.number_input if "horsepower" in box.label).set_value(123.0)
    app.tab("Predict").tab("Evaluation").change(degree=2).tab("Predict")
    assert [box.value for box in app.at.number_input if "horsepower" in box.label] == [123]


def test_a_test_file_without_the_target_is_predicted_and_blocks_nothing():
    app = upload(upload(App("/data"), ZIPS), "zip,rooms\n10,1\n12,2\n", "test.csv", "test file")
    assert "cannot test the model" in app.text
    app = App("/linear", visit=app.visit).change(solver="closed_form", features=("rooms",))
    assert predicted(app)["zip"].tolist() == ["10", "12"]


def test_the_one_column_that_a_test_file_lacks_is_offered_as_the_target():
    app = upload(upload(App("/data"), ZIPS), "zip,price\n10,1.5\n12,2.5\n", "test.csv", "test file")
    assert "Predicting “rooms”" in app.click("Predict ` rooms ` instead").text


def test_predictions_are_named_for_their_file_when_another_is_refused():
    app = upload(App(EXACT), ZIPS)
    predictions(app, "zip,rooms\n10,1\n", "monday.csv")
    upload(app.tab("Predict"), b"%PDF-1.4\x00\x01", "tuesday.pdf", "new rows").tab("Predict")
    assert all(part in app.text for part in ("tuesday.pdf was not read", "Predictions for monday.csv"))
    upload(app, "a,b\n1,2\n", "friday.csv", "new rows").tab("Predict")
    assert "friday.csv cannot be predicted" in app.text
    assert not app.at.get("download_button")
