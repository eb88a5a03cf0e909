"""The Data page asks for the target, shows each column against it, and leads on."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linear_playground.ui.export import experiment
from linear_playground.ui.settings.presets import FOLDER
from tests.app.own_files import choose, upload
from tests.headless import App, opened, values

pytestmark = pytest.mark.usefixtures("no_studies")

QUESTION = "Which column do you want to predict?"
SALES = "price,zip,area,visits,<b>x</b>\n" + "\n".join(
    f"{100 + 7 * k + k * k % 11},0{2134 + k % 3},{20 + k * k % 37},{1 + k % 2},{k * k % 13}.5" for k in range(40)
)


def titles(app):
    return [chart["title"] for chart in app.stage["charts"]]


def data_of(app):
    return App("/linear", visit=app.visit).scene.data


def test_the_guess_is_preselected_and_kept_in_links_and_experiments():
    app = upload(App("/data"), SALES)
    assert [box.value for box in app.at.selectbox if box.label == QUESTION] == ["price"]
    assert "target=price" in app.link
    saved = json.loads(experiment.saver(app.visit)[1]())
    assert data_of(opened(json.dumps(saved).encode())).target.name == "price"
    del saved["settings"]["target"]  # as the first release saved it
    assert data_of(opened(json.dumps(saved).encode())).target.name == "<b>x</b>"


def test_a_file_that_follows_a_link_keeps_the_links_choices():
    assert upload(App("/linear?data=upload&target=area"), SALES).scene.data.target.name == "area"
    assert upload(App("/linear?data=upload&features=area"), SALES).scene.data.target.name == "<b>x</b>"
    assert upload(App("/linear?data=upload&l1=2"), SALES).scene.model.l1 == 2


def test_each_column_is_held_against_the_target_closest_first():
    app, frame = App("/data?data=titanic&test_fraction=0"), pd.read_csv(FOLDER / "titanic.csv")
    share, r = smf.ols("survived ~ sex", frame).fit().rsquared_adj, frame["class"].corr(frame["survived"])
    assert titles(app)[:2] == [f"sex: explains {share:.0%}", f"class: r = −{-r:.2f}"]
    assert values(app.stage["charts"][0]["still"][1]["y"]) == pytest.approx(frame.groupby("sex")["survived"].mean())
    assert f"mean {frame['age'].mean():.3g}, median 28, SD {frame['age'].std():.3g}; 177 gaps" in app.text
    assert "400 training rows are drawn" in app.text


def test_the_correlations_are_those_of_the_rows():
    app = App("/data?data=iris_all&test_fraction=0", **{"Correlations between the columns": True})
    (chart,) = app.stages[1]["charts"]
    frame = pd.read_csv(FOLDER / "iris.csv")[chart["layout"]["xaxis"]["ticktext"]]
    assert values(chart["still"][0]["z"]) == pytest.approx(frame.corr().to_numpy().ravel())


@pytest.mark.parametrize("formula", ["", "price ~ zip + area + visits + `<b>x</b>`"])
def test_a_role_is_changed_in_the_columns_row(formula):
    app = upload(App("/data"), SALES).change(formula=formula)
    assert "<b>x" not in app.text
    choose(choose(app, "Role of ` visits `", "weight"), "Role of ` zip `", "unused")
    data = data_of(app)
    assert (data.features, set(data.weights_train)) == (["area", "<b>x</b>"], {1, 2})
    data = data_of(choose(App("/data", visit=app.visit), "Role of ` visits `", "feature"))
    assert (data.features[-1], data.weights_train) == ("visits", None)
    assert data_of(choose(App("/data", visit=app.visit), "Role of ` area `", "target")).target.name == "area"


def test_a_role_that_would_leave_no_model_is_refused_with_the_reason():
    app = choose(App("/data?data=line"), "Role of ` x `", "unused")
    assert "is the last" in app.text
    assert data_of(app).features == ["x"]


def test_a_type_is_changed_in_the_columns_row():
    app = choose(upload(App("/data"), SALES), "Type of ` visits `", "text")
    assert "visits" in [category.name for category in data_of(app).encoder.categories]
    app = choose(App("/data?data=titanic"), "Type of ` class `", "text")
    assert app.visit.settings()["formula"] == "survived ~ sex + C(class) + age"
    assert choose(app, "Type of ` class `", "number").visit.settings()["formula"] == "survived ~ sex + class + age"
    assert "Both open Logistic" in choose(app, QUESTION, "class").text
    assert "Both open Linear" in choose(app, "Type of ` class `", "number").text


@pytest.mark.parametrize(
    ("sample", "door", "path", "solver"),
    [
        ("auto_mpg", "Watch it learn", "linear", "descent"),
        ("auto_mpg", "Get the exact fit", "linear", "closed_form"),
        ("titanic", "Get the exact fit", "logistic", "newton"),
    ],
)
def test_a_door_leads_to_the_model_that_suits(sample, door, path, solver):
    visit = App(f"/data?data={sample}").click(door).visit
    assert (visit.choices.page.path, visit.settings()["solver"], visit.settings()["data"]) == (path, solver, sample)


def test_poisson_is_offered_only_for_counts():
    offered = [[button.label for button in App(f"/data?data={name}").at.button] for name in ("counts", "line")]
    assert ["Poisson regression" in labels for labels in offered] == [True, False]


def test_many_whole_numbers_are_an_amount_and_a_few_can_be_either():
    app = upload(App("/data"), "x,stars,count\n" + "\n".join(f"{k * k % 17}.5,{k % 4},{k % 15}" for k in range(60)))
    assert "Both open Linear" in app.text
    assert "Both open Logistic" in choose(app, QUESTION, "stars").text
    assert {"Linear regression", "Poisson regression"} <= {button.label for button in app.at.button}


def test_a_wide_table_is_paged_and_any_column_can_be_found():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 40)).round(2)).add_prefix("c")
    app = upload(App("/data"), frame.assign(target=frame["c25"] + frame["c3"] / 2).to_csv(index=False))
    assert (len(titles(app)), titles(app)[0][:4]) == (12, "c25:")
    assert len(titles(choose(app, "Columns shown", 39))) == 2
    assert [title[:3] for title in titles(choose(app, "Find a column", "c7"))] == ["c7:"]


def test_awkward_columns_are_shown_too():
    rows = [
        f"{k},,7,2024-01-01 {k % 24:02}:00+02:00,{(-1) ** k}e300,note {k},t{k % 14},{k % 3 == 0},{k * k % 9}.5"
        for k in range(60)
    ]
    app = upload(App("/data"), "\n".join(["id,empty,same,when,huge,note,kind,flag,y", *rows]))
    assert sorted(title.partition(":")[0] for title in titles(app)) == ["flag", "huge", "kind", "when"]
    for target in ("kind", "flag", "when", "note", "same"):
        assert "free text" in choose(app, QUESTION, target).text
