import json

import numpy as np
import pytest

from linear_playground.ui.screens import theory
from linear_playground.ui.settings.presets import GENERATORS, SAMPLES
from linear_playground.ui.stage import key_of
from tests.headless import App, fitted, values
from tests.tables import kinds

MODELS = ["linear", "logistic", "gaussian", "lda", "poisson"]
NUMERIC = {"line", "plane", "curve", "outliers", "diabetes", "auto_mpg", "anscombe", "counts", "bikes", "housing"}


def drawn(app):
    return app.stages and all(chart["still"] or chart["run"] or chart["now"] for chart in app.stage["charts"])


def suits(page, data):
    negative = page == "poisson" and data in ("line", "plane", "curve", "outliers")
    return ((page in ("linear", "poisson")) == (data in NUMERIC) or data == "counts") and not negative


@pytest.mark.usefixtures("no_studies")
@pytest.mark.parametrize(
    ("page", "data"), [(p, d) for p in MODELS for d in (*GENERATORS, *SAMPLES) if suits(p, d) and d != "mnist"]
)
def test_every_model_opens_on_every_data_set_that_suits_it(page, data):
    assert drawn(App(f"/{page}?data={data}&epochs=5"))


@pytest.mark.parametrize(
    ("link", "why"),
    [
        ("/linear?data=blobs", "predicts a number"),
        ("/poisson?data=iris", "predicts a number"),
        ("/poisson?data=line", "negative"),
        ("/logistic?data=line", "predicts classes"),
        ("/gaussian?data=diabetes", "predicts classes"),
        ("/lda?data=anscombe", "predicts classes"),
    ],
)
def test_data_that_does_not_suit_gets_a_reason_and_a_way_out(link, why):
    app = App(link)
    assert why in app.text
    assert drawn(app.click("Use example data"))


@pytest.mark.parametrize(
    "link",
    [
        *(f"/linear?data=plane&dimensions={d}" for d in (1, 2, 3, 100)),
        *(
            f"/{page}?data=blobs&n=120&dimensions={d}&classes={k}&epochs=20"
            for page in MODELS[1:4]
            for d, k in ((1, 2), (1, 3), (2, 10), (3, 2), (100, 5))
        ),
        "/linear?data=line&eta=100&residuals=squares",
        "/linear?data=line&eta=1e15&x_max=100&batch_size=1",
        "/linear?data=line&fit_intercept=false&solver=momentum",
        "/linear?data=line&n=4&noise=0&slope=0&intercept=0&solver=closed_form",
        "/linear?data=line&solver=hand&pin=degree%3D3",
        "/linear?data=curve&degree=12&solver=adam&l2=0.1&panel=weights",
        "/linear?data=penguins&target=body_mass_g&features=species,sex&view=rows&panel=score",
        "/logistic?data=moons&degree=3&show_newton=true&show_least_squares=true&threshold=0.2&panel=decisions",
        "/logistic?data=blobs&n=4&classes=10&solver=newton",
        "/logistic?data=blobs&noise=0&l2=100&eta=100&start=1,3,2,-4",
        "/logistic?data=wine&features=&view=slice&x_axis=hue&y_axis=hue&show_least_squares=true&panel=decisions",
        "/logistic?data=penguins&features=island&pin=scale%3Dnone&pin=fit_intercept%3Dfalse",
        "/gaussian?data=xor&noise=0&covariance=per_class&priors=1,3&show_logistic=true",
        "/gaussian?data=iris_all&covariance=diagonal&unbiased=true&priors=1,3",
        "/lda?data=penguins&angle=30&within=equal&shrinkage=0.5&pin=",
        "/lda?data=circles&degree=2&angle=100&panel=decisions",
        "/lda?data=blobs&noise=0",
        "/poisson?data=counts&n=4&solver=newton&degree=6&draw=1",
        "/poisson?data=counts&eta=100&l1=0.1&draw=1",
        "/poisson?data=bikes&solver=newton&l2=0.1&weights=registered&panel=weights",
        "/linear?data=outliers&loss=huber&solver=hand&l1=1",
        "/linear?data=line&solver=closed_form&fit_intercept=false&l1=1&panel=weights&draw=2",
        "/linear?data=penguins&target=body_mass_g&features=species&solver=closed_form&tune=degree",
        "/logistic?data=iris_all&solver=newton&l1=0.01&class_weight=balanced&draw=1",
        "/logistic?data=blobs&dimensions=1&classes=3&solver=newton&l2=0.1&panel=weights&draw=1",
        "/lda?data=blobs&noise=0&classes=3&dimensions=4&angle=10",
    ],
)
def test_every_tab_opens(link):
    app = App(link)
    assert {"Evaluation", "Check", "Coefficients", "The maths", "Predict", "Export"} <= set(app.tabs)
    assert ("By epoch" in app.tabs) == (
        link.startswith(("/linear", "/logistic", "/poisson")) and "closed_form" not in link
    )
    for tab in app.tabs:
        assert drawn(app.tab(tab))


@pytest.mark.parametrize("page", MODELS[1:4])
def test_pixels_are_shown_as_images(page):
    titles = [chart["title"] for chart in App(f"/{page}?data=mnist&epochs=3").tab("Pictures").stages[1]["charts"]]
    assert titles[0].startswith("Weights")
    assert "mistakes" in titles[1]


@pytest.mark.parametrize("view", ["classifiers", "solvers", "sweep"])
@pytest.mark.parametrize(
    "data", ["moons", "iris_all", "watermelon", "blobs&n=4&dimensions=1", "line", "diabetes&scale=none"]
)
def test_compare_opens(view, data):
    app = App(f"/compare?compare={view}&data={data}")
    assert drawn(app)


@pytest.mark.parametrize("part", [str(title) for part, title in theory.PARTS.items() if part != "glossary"])
def test_each_part_of_the_theory_has_a_demonstration(part):
    assert drawn(App("/theory", theory=part))


@pytest.mark.parametrize("page", MODELS)
def test_each_page_opens_on_a_healthy_run(page):
    assert App(f"/{page}").verdict == ["good", "good"]


@pytest.mark.parametrize("page", ["linear", "logistic", "poisson"])
def test_the_opening_run_moves_for_at_least_twenty_epochs(page):
    weights = App(f"/{page}").scene.history.weights
    assert np.linalg.norm(weights[20] - weights[-1]) > 0.05 * np.linalg.norm(weights[-1])


@pytest.mark.parametrize("batch_size", [1, 16, None])
@pytest.mark.parametrize("data", [*GENERATORS, *SAMPLES])
def test_default_settings_raise_no_false_alarm(data, batch_size):
    scene = fitted("linear" if data in NUMERIC else "logistic", data=data, batch_size=batch_size)
    assert scene.last == scene.settings["epochs"]
    assert not {"diverged", "overshoot", "batch_noise", "unscaled"} & set(kinds(scene.model))


@pytest.mark.parametrize(
    "link",
    [
        "/logistic?data=blobs&epochs=1&threshold=0.3",
        "/gaussian?data=penguins&threshold=0.7",
        "/lda?data=stretched&angle=20",
    ],
)
def test_the_ringed_points_are_those_across_the_boundary(link):
    main = App(link).stage["charts"][0]
    traces = {trace["name"]: trace for trace in main["still"] + main["run"] + main["now"] if "name" in trace}
    (x0, x1), (y0, y1) = (values(traces["boundary"][axis])[[0, -1]] for axis in "xy")
    ringed, strays = set(values(traces["wrong"]["x"])), []
    for sign in (1, -1):
        across = set()
        for trace in (t for t in main["still"] if t.get("hoverinfo") == "all"):
            x, y, first = (
                values(trace["x"]),
                values(trace["y"]),
                trace["marker"]["symbol"].startswith("circle"),
            )
            across |= set(x[(sign * ((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) > 0) == first])
        strays.append(across)
    assert ringed in strays


def test_apply_fix_pins_the_old_run_and_cures_the_new_one():
    app = App("/linear?data=line&eta=1")
    assert "Diverged." in app.text
    app.click("Apply fix")
    assert app.verdict == ["good", "good"]
    assert "pinned: η 1" in [trace.get("name") for trace in app.stage["charts"][0]["run"]]


def test_an_unsuitable_target_offers_one_that_suits():
    app = App("/linear?data=penguins").click("Predict")
    assert drawn(app)
    assert app.visit.settings()["target"] == "body_mass_g"


def test_one_click_refits_as_the_books_do():
    app = App("/linear?data=auto_mpg&features=horsepower").tab("Coefficients").click("Refit").tab("Coefficients")
    # An Introduction to Statistical Learning, exercise 3.8: mpg = 39.94 − 0.1578·horsepower, on 392 cars.
    assert all(part in app.text for part in ("39.94", "-0.1578", "392 rows"))


def test_visitors_share_a_sample_and_its_scaled_copy():
    first, second = (App(f"/logistic?data=iris&eta={eta}").visit.cache.kept for eta in (0.1, 0.2))
    assert [key.step for key, kept in first.items() if second.get(key) is kept][:3] == ["prepared", "posed", "problem"]


def test_a_fit_that_could_not_be_cancelled_is_refused():
    assert "Lower the degree" in App("/gaussian?data=blobs&classes=10&dimensions=60&degree=2&covariance=per_class").text


def test_a_pin_that_cannot_be_fitted_leaves_the_page_standing():
    app = App("/logistic?data=breast_cancer&features=&pin=degree%3D4")
    assert drawn(app)
    assert "cannot be shown" in app.text


def test_made_up_counts_with_two_values_are_still_numbers():
    app = App("/poisson?data=counts&n=4&solver=newton")
    assert len(set(app.scene.data.y_train)) == 2
    assert "Poisson" in App("/compare?data=counts&n=4").text


def test_a_quadratic_boundary_that_is_scored_in_steps_shows_progress_and_gives_the_same_numbers(monkeypatch):
    link = "/gaussian?data=moons&covariance=per_class"
    at_once = App(link).stage["readout"]
    monkeypatch.setattr("linear_playground.ui.fitting.generative.STEP", 500)
    app = App(link)
    assert app.stage["readout"] == at_once

    app.visit.choices.change(shrinkage=0.5)
    monkeypatch.setattr("linear_playground.ui.fitting.jobs.Job.advance", lambda job, deadline: None)
    app.at.run()
    assert (app.stage["more"], app.stage["progress"], app.stage["charts"]) == (True, 0, [])
    assert app.stage["sliders"][-1]["value"] == 0.5


def test_in_a_drag_of_noise_the_axes_only_widen_and_the_small_charts_catch_up(monkeypatch):
    def move(**values):
        have = [key_of(drawn.chart) for drawn in app.visit.screen.charts.values()]
        return json.loads(line.answer(json.dumps({"values": values, "aside": True, "have": have})))

    def y_range(content):
        return content["charts"][0]["layout"]["yaxis"]["range"]

    app = App("/linear?data=line&noise=1")
    line, (low, high) = app.at.session_state["line-linear"], y_range(app.stage)
    monkeypatch.setattr("linear_playground.ui.screens.model.charts.LAG", 1e9)
    calm = move(noise=0.1)
    assert y_range(calm) == [low, high]
    assert [chart.get("lags") for chart in calm["charts"]] == [None, True, True]
    assert not calm["settled"]
    wider = y_range(move(noise=5))
    assert wider[0] < low < high < wider[1]
    monkeypatch.setattr("linear_playground.ui.screens.model.charts.LAG", 0)
    assert all("still" in chart for chart in move()["charts"][1:])


def test_a_perfect_fits_equation_shows_no_rounding():
    link = "/linear?data=bikes&features=temp,casual,registered&solver=closed_form&panel=weights"
    assert App(link).stage["equation"] == "ŷ = 0·temp + 1·casual + 1·registered + 0"
