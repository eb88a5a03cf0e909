"""Clicks write a formula, the page suggests terms, and a mistake loses nothing."""

import io
import subprocess
import sys
import zipfile
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linear_playground.ui.export import experiment, script
from linear_playground.ui.fitting import datasets
from linear_playground.ui.settings.presets import FOLDER
from tests.app.own_files import choose, predicted, upload
from tests.headless import App, opened

FLATS = "area,rooms,town,price\n" + "\n".join(
    f"{20 + 3 * k},{k % 4},{('Oslo', 'a=b', 'Bergen')[k % 3]},{100 + 7 * k + k * k % 11}" for k in range(40)
)


def terms(path, **settings):
    return App(f"/{path}?{urlencode(settings)}", Terms=True)


def flats(**settings):
    return upload(terms("linear", data="upload", solver="closed_form", test_fraction=0, **settings), FLATS)


def edit(app, name, button, **picks):
    app.at.session_state["edit"] = name
    app.run()
    for key, option in picks.items():
        app.at.selectbox(key=f"pick-{key}").set_value(option)
        app.run()
    assert app.at.button(key="apply-edit").label == button
    app.at.button(key="apply-edit").click()
    return app.run()


def box(app, label="Formula"):
    return next(area for area in app.at.text_area if area.label == label)


def typed(app, text, label="Formula"):
    box(app, label).set_value(text)
    return app.run()


def formula(app):
    return app.visit.settings()["formula"]


def exactly(sample):
    """From the Data page, as a newcomer comes."""
    app = App(f"/data?data={sample}").click("Get the exact fit")
    return App(f"/{app.visit.choices.page.path}", visit=app.visit, Terms=True)


def test_two_suggestions_take_bikes_from_a_quarter_to_three_quarters():
    app = exactly("bikes").tab("Coefficients").click("Refit")
    frame = pd.read_csv(FOLDER / "bikes.csv.gz", parse_dates=["datetime"]).assign(hour=lambda f: f["datetime"].dt.hour)
    assert app.readout("train R²") == 0.243
    for label, more, r2 in (
        ("Add the hour of", "C(hour)", 0.6133),
        ("Add ` workingday ` ×", "C(hour) * workingday", 0.7501),
    ):
        assert app.at.button(key="suggestion-0").label.startswith(label)
        scene = app.click(label).scene
        fit = smf.ols(f"count ~ temp + humidity + weather + workingday + {more}", frame).fit()
        assert scene.model.score(scene.data.X_train, scene.data.y_train) == pytest.approx(r2, abs=5e-5)
        assert scene.model.predict(scene.data.X_train) == pytest.approx(fit.fittedvalues.to_numpy(), abs=1e-6)


def test_housing_is_led_to_a_log_price():
    app = exactly("housing").click("Predict the log of").tab("Coefficients").click("Refit")
    frame = pd.read_csv(FOLDER / "housing.csv.gz")
    fit = smf.ols(f"np.log(median_house_value) ~ {' + '.join(frame.columns[:-1])}", frame).fit(cov_type="HC3")
    table, numbers = app.scene.model.summary(errors="robust"), list(frame.columns[:8])
    assert table.loc[numbers, "coef"].to_numpy() == pytest.approx(fit.params[numbers].to_numpy())
    assert table.loc[numbers, "std_err"].to_numpy() == pytest.approx(fit.bse[numbers].to_numpy())


def test_titanic_is_led_to_sex_by_class():
    app = edit(exactly("titanic"), "remove", "Remove it", remove="age")
    edit(app, "category", "Treat as a category", category="class").click("Add ` sex ` × ` C(class) `")
    scene = app.tab("Coefficients").click("Refit").scene
    frame = pd.read_csv(FOLDER / "titanic.csv").rename(columns={"class": "deck"})
    fit = smf.logit("survived ~ sex * C(deck)", frame).fit(disp=False)
    assert [*scene.model.intercept_, *scene.model.coef_[0]] == pytest.approx(list(fit.params), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "button", "picks", "written"),
    [
        ("log", "Take the log", {}, "log(price) ~ area + rooms + town"),
        ("log", "Take the log", {"log": "area"}, "price ~ log(area) + rooms + town"),
        ("square", "Add the square", {}, "price ~ area + rooms + town + I(area**2)"),
        ("ratio", "Add the ratio", {"top": "rooms"}, "price ~ area + rooms + town + I(rooms / area)"),
        ("category", "Treat as a category", {"category": "rooms"}, "price ~ area + C(rooms) + town"),
        ("interaction", "Add the interaction", {"second": "town"}, "price ~ area + rooms + town + area:town"),
        ("remove", "Remove it", {}, "price ~ area + rooms"),
    ],
)
def test_a_click_writes_the_formula(name, button, picks, written):
    app = edit(flats(), name, button, **picks)
    assert formula(app) == box(app).value == app.scene.data.formula == written


def test_a_log_can_be_taken_off_again():
    app = flats(formula="log(price) ~ log(area)")
    edit(app, "remove", "Remove it", remove="only the log() around area")
    assert formula(edit(app, "remove", "Remove it", remove="the log() around the target")) == "price ~ area"
    assert "without a term" in edit(app, "remove", "Remove it").text
    assert formula(app) == "price ~ area"


def test_a_part_of_a_date_is_added():
    app = edit(terms("linear", data="bikes", solver="closed_form"), "date_part", "Add the part", part="weekday")
    assert formula(app).endswith("+ C(weekday(datetime))")


def test_a_reference_level_waits_while_its_category_is_gone():
    app = edit(flats(formula="price ~ C(rooms) + town"), "reference", "Set the reference", level="2")
    edit(app, "reference", "Set the reference", reference="town", level="a=b")
    assert [category.reference for category in app.scene.data.encoder.categories] == ["2", "a=b"]
    assert typed(app, "price ~ rooms").scene.data.feature_names == ["rooms"]
    assert typed(app, "price ~ C(rooms)").scene.data.encoder.categories[0].reference == "2"


def test_rows_are_left_out_by_mouse_and_by_typing():
    app = typed(flats(where="area > 0"), "area < 50 or rooms == 3", "Keep rows where")
    edit(app, "rows", "Leave them out", where="town", label="Oslo")
    edit(app, "rows", "Leave them out", where="area", relation=">")
    frame = pd.read_csv(io.StringIO(FLATS)).query("(area < 50 or rooms == 3) and town != 'Oslo' and area > 20")
    assert app.scene.data.train_rows.tolist() == frame.index.tolist()


def test_a_mistake_keeps_the_model_and_the_text_and_is_mended_in_one_click():
    app = flats()
    equation = app.stage["equation"]
    typed(app, "price ~ aera + <b>")
    assert (app.stage["equation"], box(app).value) == (equation, "price ~ aera + <b>")
    assert "<b>" not in app.text
    assert "<mark>aera</mark>" in typed(app, "price ~ aera").text
    assert formula(app.click("Use ` area `")) == "price ~ area"
    assert "<mark>" not in app.text


def test_the_log_of_zero_names_its_rows_and_offers_two_ways_on():
    app = edit(flats(), "log", "Take the log", log="rooms")
    assert "rows 1, 5, 9" in app.text
    assert formula(app) == ""
    assert formula(app.click("Use ` log1p(rooms) `")) == "price ~ area + log1p(rooms) + town"
    assert len(typed(app, "price ~ log(rooms)").click("Leave out 10 rows").scene.data.y_train) == 30


@pytest.mark.parametrize("path", ["linear", "data", "compare"])
def test_mistakes_in_a_link_are_mended_one_after_the_other(path):
    app = terms(path, data="auto_mpg", formula="mpg ~ wieght", where="model_yaer > 75")
    assert "<mark>wieght</mark>" in app.text
    assert "<mark>model_yaer</mark>" in app.click("Use ` weight `").text
    assert "Predicting “mpg” from 1 column" in app.click("Use ` model_year `").text


@pytest.mark.parametrize(
    "settings",
    [
        {"formula": text}
        for text in ("~", "(", "mgp ~ weight", "~ weight", "mpg ~ mpg", "C(cylinders) ~ weight", "I(mpg > 20) ~ .", " ")
    ]
    + [{"where": "mpg > 1e9"}, {"reference": "origin=Mars,=,weight=3", "formula": "mpg ~ C(origin)"}],
    ids=str,
)
def test_no_link_gives_a_traceback(settings):
    for path in ("linear", "logistic", "data"):
        app = terms(path, data="auto_mpg", epochs=2, **settings)
        assert app.stages or 'role="alert"' in app.text


def test_the_formula_decides_the_target_and_the_task():
    app = typed(terms("data", data="auto_mpg"), "I(weight > 3000) ~ mpg")
    assert "Both open Logistic" in app.text
    assert "Both open Linear" in typed(app, "log(cylinders) ~ mpg").text
    assert formula(choose(app, "Which column do you want to predict?", "mpg")) == ""
    assert "holds measurements" in terms("logistic", data="auto_mpg", formula="log(cylinders) ~ mpg").text


def test_the_box_of_features_edits_a_formula():
    app = flats(formula="price ~ log(area) * rooms")
    next(box for box in app.at.multiselect if box.label == "Features").set_value(["area", "town"])
    assert formula(app.run()) == "price ~ log(area) + town"


def test_terms_travel_in_links_experiments_and_the_script(tmp_path):
    settings = {"formula": "log(mpg) ~ C(cylinders) + weight", "reference": "cylinders=6", "where": "model_year > 72"}
    app = terms("linear", data="auto_mpg", solver="closed_form", **settings)
    assert "cylinders = 6" not in app.scene.data.feature_names
    for again in (App(app.link), opened(experiment.saver(app.visit)[1]())):
        assert again.scene.model.coef_.tolist() == app.scene.model.coef_.tolist()
    frame = datasets.rows(app.visit, app.visit.settings()).frame
    zipfile.ZipFile(io.BytesIO(script.bundle(app.tab("Export").at.code[-1].value, frame, None))).extractall(tmp_path)
    check = "import run; print(run.model.coef_.tolist())"
    printed = subprocess.check_output([sys.executable, "-c", check], cwd=tmp_path, text=True, encoding="utf-8")
    assert printed.splitlines()[-1] == str(app.scene.model.coef_.tolist())


def test_a_test_file_and_new_rows_need_only_the_formulas_columns():
    app = upload(upload(App("/data"), FLATS), "area,price\n30,120\n60,200\n", "test.csv", "test file")
    app = App("/linear", visit=app.change(formula="price ~ log(area)").visit).change(solver="closed_form")
    assert app.scene.data.X_test[:, 0] == pytest.approx(np.log([30, 60]))
    answers = predicted(upload(app.tab("Predict"), "area\n30\n", "new.csv", "new rows"))
    assert float(answers["predicted price"][0]) == pytest.approx(app.scene.model.predict(app.scene.data.X_test)[0])
    app.change(formula="price ~ log(area):rooms")
    assert "test.csv lacks “rooms”, so it is not used for testing. Change the formula" in app.text


def test_a_test_file_without_the_columns_of_a_formulas_target_is_still_predicted():
    table = "a,b,x\n" + "".join(f"{k * 7 % 11 + 1.5},{k * 5 % 13 + 2.5},{k * 3 % 17 + 0.5}\n" for k in range(30))
    app = upload(upload(App("/data"), table), "x\n3.5\n6.5\n", "test.csv", "test file")
    app = App("/linear", visit=app.change(formula="I(a / b) ~ .").visit)
    assert "test.csv has no values of “a” and “b”" in app.text
    assert len(predicted(app.tab("Predict"))) == 2


def test_only_a_straight_formula_can_be_edited_as_points():
    def tools(text):
        return [
            switch
            for switch in terms("linear", data="line", formula=text).stage["switches"]
            if switch["name"] == "tool"
        ]

    assert tools("y ~ x")
    assert not tools("y ~ x + I(x**2)")


def test_nothing_is_searched_while_the_section_is_folded():
    app = App("/data?data=titanic")
    assert not [key for key in app.visit.cache.kept if key.step.startswith("suggestions")]
