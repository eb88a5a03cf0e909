"""A cure does what its sentence says, whatever else is set."""

from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linear_playground.ui.data import uploads
from linear_playground.ui.session.files import Files
from linear_playground.ui.session.visit import Visit
from tests.app.own_files import predicted, upload
from tests.app.test_defending import cars, exact
from tests.headless import App


def mine(frame, **settings):
    files = Files({"data": uploads.read("mine.csv", frame.to_csv(index=False).encode(), {})})
    link = urlencode({"data": "upload", "solver": "closed_form", "test_fraction": 0} | settings)
    return App(f"/linear?{link}", visit=Visit(files=files))


def hourly():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"day": rng.uniform(0, 400, 300).round(2), "unit cost": rng.normal(50, 3, 300)})
    frame["when"] = pd.Timestamp("2023-01-01") + pd.to_timedelta(frame["day"], "D")
    return frame.assign(noise=rng.normal(size=300), hour=frame["when"].dt.hour, size=rng.normal(-80, 5, 300))


def test_a_curve_along_a_date_gets_its_square():
    frame = hourly().eval("y = (day - 150)**2 / 2000 + size + noise")
    app = mine(frame, formula="y ~ when + size").click("Apply fix")
    right = smf.ols("y ~ day + I(day**2) + size", frame).fit()
    assert app.scene.measures(test=False)[1] == pytest.approx(right.rsquared)
    answer = predicted(upload(app.tab("Predict"), "when,size\n2023-01-11,-80", "new.csv", "new rows"))
    assert float(answer["predicted y"][0]) == pytest.approx(right.predict({"day": 10, "size": -80})[0])


def test_a_part_of_a_date_becomes_a_category():
    frame = hourly().eval("y = 5 * (hour % 2) + size + noise")
    app = mine(frame, formula="y ~ hour(when) + size")
    assert "The fix treats “hour(when)” as a category." in app.text
    assert app.click("Apply fix").scene.settings["formula"] == "y ~ C(hour(when)) + size"


def test_a_few_dates_become_a_category():
    frame = hourly().eval("day = day // 20").eval("y = 5 * (day % 2) + size + noise")
    frame["when"] = pd.Timestamp("2023-03-20") + pd.to_timedelta(frame["day"], "D")
    app = mine(frame[["when", "size", "y"]], formula="y ~ .").click("Apply fix")
    assert app.scene.measures(test=False)[1] == pytest.approx(smf.ols("y ~ C(day) + size", frame).fit().rsquared)


@pytest.mark.parametrize(
    ("shape", "penalty"), [("(size + 80)**2 / 5", "l1"), ("(size + 80) * (`unit cost` - 50) / 2", "l2")]
)
def test_a_penalty_does_not_hold_the_new_term_at_nothing(shape, penalty):
    app = mine(hourly().eval(f"y = {shape} + size + noise"), formula="y ~ size + `unit cost`", **{penalty: 0.05})
    assert "`" not in app.text.partition("The fix")[2].partition(".")[0]
    assert app.click("Apply fix").readout("train R²") > 0.97


def test_the_lasso_keeps_its_strength_when_the_target_is_logged():
    app = exact(data="auto_mpg", formula="mpg ~ horsepower + weight", l1=0.5)
    before = app.readout("train R²")
    settings = app.click("Apply fix").scene.settings
    assert settings["formula"].startswith("log(mpg)")
    assert settings["l1"] == pytest.approx(0.5 * np.log(cars()["mpg"]).std() / cars()["mpg"].std(), rel=0.03)
    assert settings["pins"][0].run["l1"] == 0.5
    assert app.readout("train R²") > before


def test_mending_a_formula_without_an_intercept_switches_the_intercept_off():
    app = exact(data="auto_mpg", formula="mpg ~ horsepower - 1").click("Mend it")
    assert app.scene.model.coef_ == pytest.approx(smf.ols("mpg ~ horsepower - 1", cars()).fit().params.to_numpy())


def test_with_row_weights_the_tabs_say_what_is_counted():
    frame, app = cars(), exact(data="auto_mpg", formula="mpg ~ horsepower", weights="cylinders")
    weighted = smf.wls("mpg ~ horsepower", frame, weights=frame["cylinders"]).fit()
    assert f"{weighted.rsquared:.5g}" in app.text.partition("weighted R²")[2][:40]
    assert f"those of {frame['cylinders'].sum():,} rows" in app.tab("Coefficients").text


def test_rounding_is_no_difference_between_the_two_kinds_of_error():
    app = mine(pd.DataFrame({"x": [0.1, 0.7, 1.3, 2.9, 4.3]}).eval("y = 3 * x + 1")).tab("Coefficients")
    assert "differ much" not in app.text


def test_a_neglected_class_is_named():
    app = exact("logistic", data="titanic", formula="survived ~ sex", threshold=0.98)
    assert "That class is “1”." in app.text


def test_compare_says_that_its_errors_are_those_of_the_log():
    assert "The errors are in log(mpg), not in mpg." in App("/compare?data=auto_mpg&formula=log(mpg)~weight").text


@pytest.mark.parametrize("target", ["species", "I(sex == 'male')"])
def test_a_formulas_own_target_does_not_inherit_the_samples_positive_class(target):
    app = App(f"/gaussian?{urlencode({'data': 'penguins', 'formula': f'{target} ~ bill_length_mm'})}")
    assert app.scene.settings["positive"] is None
    assert App(app.link).scene.data.class_names == app.scene.data.class_names


@pytest.mark.parametrize(
    "link",
    [
        "/logistic?data=titanic&solver=newton",
        "/linear?data=auto_mpg&formula=log(mpg)~horsepower%2Bweight&solver=closed_form&l1=0.02",
    ],
)
def test_the_first_cure_is_not_suggested_a_second_time(link):
    text = App(link).text
    assert "An interaction is missing." in text
    assert "Suggested." not in text
