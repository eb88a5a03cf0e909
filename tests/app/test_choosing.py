"""Penalties, cross-validation and other draws, as the page shows them."""

import numpy as np
import pytest
from sklearn import linear_model, model_selection, pipeline, preprocessing
from sklearn.impute import SimpleImputer
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from linear_playground.core.data.splitting import folds
from linear_playground.ui.figures.marks import unpack
from linear_playground.ui.figures.regression import predicted_against_actual
from linear_playground.ui.fitting import jobs
from tests.app.test_agreement import cells
from tests.headless import App, values
from tests.tables import table

close = np.testing.assert_allclose
DIABETES = "/linear?data=diabetes&solver=closed_form&test_fraction=0"
CARS = "data=auto_mpg&features=horsepower&gaps=drop&test_fraction=0"


def sliders(app):
    return {slider["name"]: slider for slider in app.stage["sliders"]}


def test_an_exact_fit_has_the_degree_and_the_penalties_on_its_stage():
    app = App(DIABETES).drag(l1=10)
    assert list(sliders(app)) == ["degree", "l1", "l2"]
    assert sliders(app)["l1"]["stops"][0] == 0
    assert sliders(app)["l1"]["stops"][-1] > 90.32  # where the last weight goes
    assert "·age" not in app.stage["equation"]
    assert values(app.traces(1)["5 of 10 at zero"]["x"]).tolist() == [10, 10]
    dots = values(app.stage["charts"][1]["run"][1]["y"])
    close(np.sort(dots[dots != 0]), [-7.0272, -2.1554, 10.3315, 21.2293, 24.2156], atol=1e-3)
    assert "p-value" not in app.tab("Coefficients").text.split("</table>")[0]


def test_the_path_is_scikit_learns():
    traces, frame = App(f"{DIABETES}&l1=1").traces(1), table("diabetes")
    X, y = preprocessing.scale(frame.drop(columns="progression")), frame["progression"] - frame["progression"].mean()
    coefs = linear_model.lasso_path(X, y, alphas=values(traces["bmi"]["x"]) / 2, tol=1e-12, max_iter=10**5)[1]
    assert set(list(traces)[:3]) == {"bmi", "s5", "bp"}
    for name in ("bmi", "sex"):
        close(values(traces[name]["y"]), coefs[list(frame.columns).index(name)], atol=1e-4)


def test_leave_one_out_against_the_degree_is_the_books():
    app = App(f"/linear?{CARS}&solver=closed_form&folds=loo")
    held, train = (values(app.traces(2)[name]["y"]) for name in ("held out ± error", "train"))
    close(held[:2], [24.2315, 19.2482], atol=1e-4)  # An Introduction to Statistical Learning, 5.3.2
    assert (np.diff(train) <= 1e-9).all()
    assert {"simplest 2", "best 7"} <= set(app.traces(2))


def test_the_validation_follows_the_slider_in_hand_and_a_click_goes_there():
    app = App("/linear?data=curve&n=30&solver=closed_form")
    assert app.click_chart(2, 3.2).visit.settings()["degree"] == 3
    assert app.drag(degree=9).drag(l2=0.1).stage["charts"][2]["layout"]["xaxis"]["title"]["text"] == "L2 penalty"
    (best,) = (values(trace["x"])[0] for name, trace in app.traces(2).items() if name.startswith("best"))
    assert app.click_chart(2, 1.1 * best).visit.settings()["l2"] == pytest.approx(best, rel=0.01)
    assert sliders(app)["l2"]["shortcut"]["on"]
    assert App(app.link).stage["charts"] == app.stage["charts"]


def test_more_folds_than_rows_is_said_and_the_page_stands():
    for page in ("linear", "compare"):
        assert "99 folds cannot be made of 20 rows" in App(f"/{page}?data=line&n=20&solver=closed_form&folds=99").text


def test_a_costly_validation_waits_to_be_asked_for():
    assert App("/logistic?data=adult&solver=newton").stage["charts"][1]["title"].startswith("Loss")


@pytest.mark.parametrize(("penalty", "size"), [("l1=45", np.abs), ("l2=1", np.square)])
def test_the_penaltys_outline_touches_a_contour_of_the_loss_at_the_optimum(penalty, size):
    traces = App(f"{DIABETES}&features=bmi,bp&{penalty}&panel=weights").traces(2)
    outline, contour, star = (
        size(values(traces[name]["x"])) + size(values(traces[name]["y"]))
        for name in ("equal penalty", "equal loss", "optimum")
    )
    close(outline, star[0], rtol=1e-6)
    assert np.nanmin(contour) == pytest.approx(star[0], rel=0.03)


def test_weights_are_standardised_with_their_intervals():
    app = App(f"/linear?{CARS}&solver=closed_form&panel=weights")
    spread, traces = app.scene.data.X_train.std(), app.traces(1)
    close(values(traces["this run"]["y"]), [-0.157845 * spread], rtol=1e-5)
    close(values(traces["95% interval"]["y"])[:2], np.array([-0.170517, -0.145172]) * spread, rtol=1e-5)
    assert values(traces["95% interval"]["x"])[0] == values(traces["this run"]["x"])[0]


def test_predictions_that_are_off_the_chart_show_at_its_edge():
    scene = App("/linear?data=auto_mpg&features=weight,horsepower&eta=0.001&epochs=1").scene
    chart = predicted_against_actual(scene)
    *_, below, above = chart.now(scene, 1)
    low, high = chart.layout["yaxis"]["range"]
    assert (len(unpack(below["x"])), len(unpack(above["x"]))) == (len(scene.movers.y), 0)
    assert low < unpack(below["y"]).min() < high


def fan(app):
    (trace,) = (trace for name, trace in app.traces().items() if name.startswith("30 fits"))
    fits = [
        line for line in np.split(values(trace["y"]), np.flatnonzero(np.isnan(values(trace["y"]))) + 1) if len(line)
    ]
    assert len(fits) == 30
    return np.std([np.interp(0.92, np.linspace(0, 1, len(fit) - 1), fit[:-1]) for fit in fits])


@pytest.mark.parametrize(("data", "source"), [("curve&n=30", "fresh points"), ("auto_mpg", "resampled rows")])
def test_other_draws_fan_out_with_the_degree_and_close_up_under_a_penalty(data, source):
    app = App(f"/linear?data={data}&solver=closed_form").drag(draw=1)
    assert f"30 fits to {source}" in app.traces()
    straight, wild, tamed = fan(app), fan(app.drag(degree=9)), fan(app.drag(l2=1))
    assert max(straight, tamed) < 0.8 * wild
    assert fan(App(app.link)) == tamed != fan(app.drag(draw=2))


def test_under_hubers_loss_a_dragged_outlier_loses_its_pull():
    def slopes(app):
        return [np.ptp(values(app.traces()[name]["y"])) for name in ("this run", "least squares")]

    app = App("/linear?data=line&n=15&test_fraction=0&solver=closed_form&loss=huber&tool=move")
    x, y = app.scene.points.X[:, 0], app.scene.points.y
    huber, squared = slopes(app)
    events = [("down", y[x.argmax()]), ("move", -3.5), ("up", -3.5)]
    moved = slopes(app.send(pointer=[{"phase": p, "x": x.max(), "y": y, "pixel": (0.01, 0.01)} for p, y in events]))
    assert abs(moved[0] - huber) < 0.3 * abs(moved[1] - squared)


@pytest.mark.usefixtures("no_studies")
def test_rare_classes_can_be_weighed_instead_of_moving_the_threshold():
    app = App("/logistic?data=blobs&n=1000&balance=0.05&separation=1.4&solver=newton")
    found = app.scene.outcomes(test=False)[2][1, 1]
    assert app.click("Set class weights").scene.outcomes(test=False)[2][1, 1] > found + 20
    assert app.stage["readout"][0][0] == "weighted loss"


def test_a_column_of_weights_counts_as_repeats():
    frame = table("diabetes")
    fit = linear_model.LinearRegression().fit(frame[["bmi"]], frame["progression"], frame["age"])
    close(App(f"{DIABETES}&features=bmi,age&weights=age").scene.model.coef_, fit.coef_)


def test_negative_counts_are_refused_with_a_way_out():
    app = App("/poisson?data=line")
    assert "negative" in app.text
    assert app.click("Use example data").stage["equation"].startswith("ŷ = exp(")


def test_compare_cross_validates_regressions_up_to_leave_one_out():
    assert cells(App(f"/compare?{CARS}&degree=2&folds=loo"), "Least squares")[0].startswith("19.25 ±")


def test_compare_learns_fill_values_inside_each_fold():
    app = App("/compare?data=auto_mpg&features=horsepower,weight&test_fraction=0&folds=3")
    frame = table("auto_mpg")
    X, y = (
        frame[["horsepower", "weight"]].apply(lambda c: c.astype(str).replace("?", "nan").astype(float)),
        frame["mpg"],
    )
    model = pipeline.make_pipeline(SimpleImputer(strategy="median"), linear_model.LinearRegression())
    split = model_selection.PredefinedSplit(folds(np.zeros(len(y), dtype=int), 3, 0))
    (found,) = (kept.results for key, kept in app.visit.cache.kept.items() if key.step == "comparison")
    predicted = np.sort(np.concatenate([fold.predicted for fold in found.folds["Least squares"]]))
    close(predicted, np.sort(model_selection.cross_val_predict(model, X, y, cv=split)), rtol=1e-10)


def test_compare_sets_one_vs_rest_and_one_vs_one_beside_softmax():
    app = App("/compare?data=iris_all&features=sepal_length,sepal_width&test_fraction=0")
    X, y = preprocessing.scale(table("iris")[["sepal_length", "sepal_width"]]), table("iris")["species"]
    for name, way in (("One-vs-rest", OneVsRestClassifier), ("One-vs-one", OneVsOneClassifier)):
        accuracy = way(linear_model.LogisticRegression(C=1e4, tol=1e-8)).fit(X, y).score(X, y)
        assert float(cells(app, name)[1].rstrip("%")) == pytest.approx(100 * accuracy, abs=1.4)
    assert len(values(app.stage["charts"][-1]["still"][0]["x"])) > 20  # the outline of where they disagree


def test_a_long_comparison_shows_its_progress_and_can_be_cancelled(monkeypatch):
    advance = jobs.advance
    app = App("/compare?data=moons")
    monkeypatch.setattr(jobs, "advance", lambda work, seconds: advance(work, 0.02))
    app.visit.choices.change(folds="loo")
    app.at.run()
    assert 0 <= app.stage["progress"] < 1
    assert app.click("Cancel").stage["status"].startswith("Cancelled at")
    assert "Scores" not in app.text
