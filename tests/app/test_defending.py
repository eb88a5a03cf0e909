"""From a fit to a model that can be defended: the verdict and its cures, checks, intervals, comparisons, the report."""

import io
import json
import re
from html import unescape
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.app.test_agreement import cells, downloads
from tests.app.test_export import NAMES, with_upload
from tests.headless import App, values
from tests.tables import kinds, table

close = np.testing.assert_allclose


def exact(page="linear", **settings):
    solver = "closed_form" if page == "linear" else "newton"
    return App(f"/{page}?{urlencode({'solver': solver, 'test_fraction': 0, 'gaps': 'drop'} | settings)}")


def cars():
    return table("auto_mpg").assign(horsepower=lambda f: pd.to_numeric(f["horsepower"], errors="coerce")).dropna()


def charts(app, key=-1):
    return {chart["title"].split(" (")[0]: chart for chart in app.stages[key]["charts"]}


def number(text):
    return float(text.replace(",", ""))


def test_the_verdict_has_two_parts_with_their_own_colours():
    assert exact(data="anscombe", subset="II").verdict == ["good", "warning"]
    assert App("/linear?eta=5").verdict == ["warning", "unknown"]


def test_a_curve_is_shown_and_cured():
    app = exact(data="anscombe", subset="II")
    assert "Residuals against x" in charts(app)
    assert app.click("Apply fix").readout("train R²") == 1


def test_an_outlier_is_named_by_its_row_and_cured():
    app = exact(data="anscombe", subset="III")
    ringed = next(trace for trace in charts(app)["Influence of each row"]["still"] if "name" in trace)
    assert ringed["name"].endswith("row 3")
    assert app.click("Apply fix").scene.model.coef_[0] == pytest.approx(0.345, abs=0.01)


@pytest.mark.parametrize("link", ["curve&n=15&degree=12", "curve&n=20&degree=12&data_seed=3"])
def test_the_cure_for_too_high_a_degree_helps_on_fresh_points(link):
    app = App(f"/linear?data={link}&solver=closed_form&split=fresh")
    assert "overfit" in kinds(app.scene.model)
    before = app.scene.measures(test=True)[0]
    assert app.click("Apply fix").scene.measures(test=True)[0] < min(before, 0.3)


def test_negative_counts_lead_to_the_poisson_page():
    app = exact(data="bikes", formula="count ~ temp + C(hour(datetime)) + weather")
    app.at.session_state["More on this run"] = True
    assert "Negative counts." in app.run().text
    assert "Poisson" in app.text + " ".join(button.label for button in app.at.button)


def test_each_mark_of_a_check_names_its_row_and_stands_where_statsmodels_has_it():
    app = exact(data="auto_mpg", features="horsepower,weight").tab("Check")
    frame, found = cars(), charts(app, -2)
    influence = smf.ols("mpg ~ horsepower + weight", frame).fit().get_influence()
    (dots,) = (trace for trace in found["Influence of each row"]["still"] if "customdata" in trace)
    assert dots["customdata"] == (frame.index + 1).tolist()
    close(values(dots["x"]), influence.hat_matrix_diag)
    close(values(dots["y"]), influence.cooks_distance[0])
    close(values(found["Q–Q: are the misses normal?"]["still"][-1]["y"]), np.sort(influence.resid_studentized_external))
    assert list(charts(app)) == ["Residuals against horsepower", "Residuals against weight"]


def test_a_classifier_is_checked_for_calibration():
    chart = charts(App("/gaussian?data=blobs&n=5000&separation=1").tab("Check"))["Calibration"]
    (train,) = (trace for trace in chart["still"] if trace.get("name") == "train")
    close(values(train["y"]), values(train["x"]), atol=0.05)


def test_robust_errors_stand_beside_the_usual_ones_where_they_differ():
    app = exact(data="housing").tab("Coefficients")
    assert [number(cell) for cell in cells(app, "population")[1:3]] == [1.076, 5.196]
    assert cells(app, "population")[3] == "< 0.001"
    assert [number(cell) for cell in cells(app.click("Use robust"), "population")[1:3]] == [5.196, 1.076]
    assert "robust error" not in App("/linear?data=line&n=2000").tab("Coefficients").text


def test_odds_ratios_have_their_intervals_and_a_sentence():
    app = exact("logistic", data="titanic", formula="survived ~ sex").tab("Coefficients")
    fit = smf.logit("survived ~ sex", table("titanic")).fit(disp=0)
    wanted = np.exp([fit.params.iloc[1], *fit.conf_int().iloc[1]])
    shown = [number(cell) for cell in cells(app, "sex = male") if cell[0] != "<"]
    assert all(np.isclose(shown, value, rtol=1e-3).any() for value in wanted)
    assert f"by {1 / wanted[0]:.3g} (95%: {1 / wanted[2]:.3g} to {1 / wanted[1]:.3g})" in app.text


def test_the_bands_and_the_downloaded_intervals_are_statsmodels():
    app, fit = exact(data="auto_mpg", features="horsepower"), smf.ols("mpg ~ horsepower", cars()).fit()
    for name, column in (("95% confidence", "mean_ci_lower"), ("95% prediction", "obs_ci_lower")):
        x, y = (values(app.traces()[name][axis])[:81] for axis in "xy")
        close(y, fit.get_prediction({"horsepower": x}).summary_frame()[column])
    rows = pd.read_csv(io.BytesIO(downloads(app)["predictions.csv"]))
    close(rows[["95% from", "95% to"]], fit.get_prediction().conf_int(obs=True))


def test_an_effect_is_a_curve_with_a_band_for_each_level_that_it_depends_on():
    formula = "count ~ temp + C(hour(datetime)) * workingday"
    chart = charts(exact(data="bikes", formula=formula).tab("Coefficients"))["The effect of hour(datetime)"]
    frame = table("bikes").assign(hour=lambda f: pd.to_datetime(f["datetime"]).dt.hour)
    fit = smf.ols("count ~ temp + C(hour) * workingday", frame).fit()
    wanted = fit.get_prediction(pd.DataFrame({"hour": range(24), "temp": frame["temp"].median(), "workingday": 1}))
    band, curve = chart["still"][-2:]
    assert curve["name"] == "workingday = 1"
    close(values(curve["y"]), wanted.predicted_mean)
    close(values(band["y"])[:24], wanted.conf_int()[:, 0])


def test_a_log_target_comes_back_in_its_own_units_without_the_bias():
    app = exact(data="auto_mpg", formula="log(mpg) ~ horsepower")
    fit, mpg = smf.ols("np.log(mpg) ~ horsepower", cars()).fit(), cars()["mpg"]
    wanted = np.exp(fit.fittedvalues) * np.exp(fit.resid).mean()
    assert app.readout("in own units") == pytest.approx(1 - ((mpg - wanted) ** 2).mean() / mpg.var(ddof=0), abs=6e-4)
    rows = pd.read_csv(io.BytesIO(downloads(app)["predictions.csv"]))
    close(rows["predicted mpg"], wanted)
    close(rows[["95% from", "95% to"]], np.exp(fit.get_prediction().conf_int(obs=True)))


def test_a_pin_survives_a_change_of_terms_and_is_tested_against():
    app = exact("logistic", data="titanic", formula="survived ~ sex + C(class)").click("Pin")
    app.change(formula="survived ~ sex * C(class)")
    frame = table("titanic").rename(columns={"class": "c"})
    for again in (app, App(app.link)):
        row = cells(again, "pinned: survived ~ sex + C(class)")
        assert row[-1].startswith("likelihood ratio 28.79 on 2 degrees of freedom, p < 0.001")
        assert number(row[2]) == pytest.approx(smf.logit("survived ~ sex + C(c)", frame).fit(disp=0).aic, abs=0.01)
        assert number(cells(again, "this model")[3]) < number(row[3])


def test_nested_regressions_get_an_f_test():
    app = (
        exact(data="auto_mpg", features="horsepower")
        .click("Pin")
        .change(features=("horsepower", "weight", "model_year"))
    )
    small, large = (
        smf.ols(formula, cars()).fit() for formula in ("mpg ~ horsepower", "mpg ~ horsepower + weight + model_year")
    )
    assert f"F {large.compare_f_test(small)[0]:.4g} on 2 and 388" in app.text
    assert number(cells(app, "this model")[1]) == pytest.approx(large.rsquared_adj, abs=1e-5)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"where": "model_year > 75"}, "other rows"),
        ({"formula": "log(mpg) ~ weight"}, "another target"),
        ({"loss": "huber"}, "loss"),
    ],
)
def test_what_is_not_comparable_is_not_compared(change, why):
    app = exact(data="auto_mpg").click("Pin").change(**change)
    *numbers, remark = cells(app, unescape(re.search(r"<th scope='row'>(pinned: .*?)</th>", app.text)[1]))
    assert numbers[1:] == ["–"] * 3
    assert remark.startswith("Not comparable")
    assert why in remark


@pytest.mark.parametrize("page", ["logistic", "gaussian", "lda"])
def test_in_the_report_a_users_text_stays_text(page):
    app = with_upload(f"/{page}?data=upload")
    html = downloads(app)["report.html"].decode()
    body = html[html.index("<main>") : html.index("</main>")]
    assert all(name in unescape(body) for name in NAMES)
    assert "<b>" not in body
    figures = [json.loads(unescape(data)) for data in re.findall(r'data-figure="(.*?)"', body)]
    assert len(figures) >= 2
    assert "<b>" not in json.dumps([[f["layout"], [trace["name"] for trace in f["data"]]] for f in figures])
    assert f"<td>{app.readout('test accuracy')}%</td>" in body


@pytest.mark.parametrize(("page", "kind"), [("linear", "fanning"), ("poisson", "overdispersed")])
def test_a_penalised_fit_is_not_offered_robust_errors(page, kind):
    app = exact(page, data="diabetes", l2=0.01)
    assert kind in kinds(app.scene.model)
    assert "standard errors" not in app.text
