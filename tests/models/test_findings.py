from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import GaussianClassifier, LinearRegression, LogisticRegression, prepare
from linear_playground.core.words import figure
from tests.tables import adult, fitted, generated, kinds, sample, table

DATA = {
    "line": lambda: generated("line"),
    "wide line": lambda: generated("line", x_max=100),
    "blobs": lambda: generated("blobs"),
    "far blobs": lambda: generated("blobs", separation=12),
    "rare blobs": lambda: generated("blobs", n=2000, balance=0.05, separation=1.3),
    "xor": lambda: generated("xor"),
    "wiggly": lambda: generated("curve", n=40, degree=12, test_fraction=0.5),
    "mpg": lambda: sample("auto_mpg", "mpg", ["weight", "horsepower"]),
    "diabetes": lambda: sample("diabetes", "progression"),
    "diabetes cubed": lambda: sample("diabetes", "progression", degree=3),
    "penguins": lambda: sample("penguins", "sex", ["bill_depth_mm", "body_mass_g"]),
    "penguin years": lambda: sample("penguins", "sex", ["year"]),
    "cancer": lambda: sample("breast_cancer", "diagnosis", ["mean_radius", "mean_texture"]),
    "wine": lambda: sample("wine", "cultivar"),
    "rich by hours": lambda: sample("adult_train", "income", ["hours_per_week", "sex"]),
    "adult": adult,
}


def model_for(data, **settings):
    return (LogisticRegression if data.class_names else LinearRegression)(**{"solver": "descent"} | settings)


@pytest.mark.parametrize(
    ("kind", "name", "settings"),
    [
        ("diverged", "line", {"eta": 1.05}),
        ("diverged", "line", {"eta": 1.002}),
        ("diverged", "diabetes", {"eta": 0.2, "batch_size": 1}),
        ("diverged", "diabetes", {"eta": 100, "solver": "momentum"}),
        ("overshoot", "line", {"eta": 1.0}),
        ("overshoot", "blobs", {"eta": 100}),
        ("overshoot", "cancer", {"eta": 100}),
        ("overshoot", "adult", {"eta": 10, "batch_size": 100, "epochs": 10}),
        ("overshoot", "blobs", {"eta": 80, "batch_size": 16}),
        ("batch_noise", "blobs", {"eta": 2, "batch_size": 1}),
        ("batch_noise", "line", {"eta": 0.3, "batch_size": 2}),
        ("batch_noise", "diabetes", {"eta": 0.03, "batch_size": 2}),
        ("unscaled", "wide line", {"scale": "none"}),
        ("unscaled", "mpg", {"scale": "none", "eta": 0.01}),
        ("unscaled", "penguins", {"scale": "max"}),
        ("unscaled", "mpg", {"scale": "max", "solver": "adam", "eta": 3, "epochs": 3}),
        ("unscaled", "diabetes", {"scale": "none", "solver": "momentum", "epochs": 3}),
        ("unfinished", "blobs", {"eta": 0.001}),
        ("unfinished", "diabetes", {"epochs": 3}),
        ("unfinished", "cancer", {"eta": 1e-4, "solver": "adam"}),
        ("unfinished", "cancer", {"decay": 5.0}),
        ("separable", "far blobs", {}),
        ("separable", "wine", {"solver": "newton"}),
        ("overfit", "wiggly", {"solver": "closed_form"}),
        ("overfit", "diabetes cubed", {"solver": "closed_form"}),
    ],
)
def test_a_fault_is_named_first_and_its_fix_cures_it(kind, name, settings):
    data = DATA[name]()
    model = fitted(model_for(data, **settings), data)
    assert kinds(model)[0] == kind
    assert all("{" not in finding.message for finding in model.findings_)
    cured = fitted(replace(model, **model.findings_[0].fix), data)
    assert kind not in kinds(cured)
    if kind == "separable":
        assert np.abs(cured.history_.scaled[-1] - fitted(replace(cured, epochs=2000), data).weights_).max() < 0.1
    else:
        curve = "test_loss" if kind == "overfit" else "train_loss"
        assert getattr(cured.history_, curve)[-3:].mean() < getattr(model.history_, curve)[-3:].mean()


@pytest.mark.parametrize("model", [LogisticRegression(), GaussianClassifier()])
@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("no_skill", "penguin years"),
        ("imbalanced", "rare blobs"),
        ("imbalanced", "rich by hours"),
    ],
)
def test_a_fit_that_predicts_little_gets_a_hint(model, kind, name):
    assert kinds(fitted(model, DATA[name]())) == [kind]


def test_a_blown_up_run_stops_early_with_finite_numbers():
    model = LinearRegression(solver="descent", scale="none", eta=0.01).fit([50, 80, 120], [150, 230, 360])
    assert 1 < len(model.history_.train_loss) < 100
    assert np.isfinite([*model.history_.train_loss, *model.coef_]).all()
    assert kinds(model) == ["unscaled", "diverged"]
    for finding in model.findings_:
        assert (
            replace(model, **finding.fix).fit([50, 80, 120], [150, 230, 360]).score([50, 80, 120], [150, 230, 360])
            > 0.99
        )


def test_following_the_findings_takes_adult_from_homework_to_a_steady_85_percent():
    model = fitted(LogisticRegression(solver="descent", scale="none", eta=10, batch_size=100, epochs=10), adult())
    assert np.ptp(model.history_.test_score[1:]) > 0.3
    assert model.findings_[0].fields["large"] == ["fnlwgt"]
    for _ in range(3):
        model = fitted(replace(model, **model.findings_[0].fix), adult())
    assert model.diagnosis_.verdict
    assert all(finding.is_note for finding in model.findings_)
    assert model.history_.test_score[3:].min() > 0.845


@pytest.mark.parametrize("solver", ["momentum", "adam"])
@pytest.mark.parametrize("name", ["line", "blobs", "mpg", "diabetes", "cancer"])
def test_the_swings_of_momentum_and_adam_on_auto_raise_no_alarm_at_any_length(solver, name):
    data = DATA[name]()
    for epochs in range(1, 130, 3):
        training = fitted(model_for(data, solver=solver, epochs=epochs), data).diagnosis_.training
        assert {finding.kind for finding in training.findings} <= {"unfinished"}, epochs


def test_a_healthy_run_says_when_it_converged():
    model = fitted(LinearRegression(solver="descent", eta=0.1), DATA["line"]())
    assert model.findings_ == []
    assert 10 < model.diagnosis_.converged_epoch < 30
    assert str(model.diagnosis_.converged_epoch) in model.diagnosis_.verdict


@pytest.mark.parametrize(
    ("model", "batch_size"), [(LinearRegression, 1), (LinearRegression, None), (LogisticRegression, 16)]
)
def test_auto_eta_copes_with_rarely_lit_pixels(model, batch_size):
    data = prepare(table("mnist_test"), "digit", "classification", positive=[5, 6, 7, 8, 9], test_fraction=0)
    run = fitted(model(solver="descent", batch_size=batch_size, epochs=30), data)
    assert not {"diverged", "overshoot", "batch_noise"} & set(kinds(run))
    assert run.history_.train_loss[-1] < 0.8 * run.problem_.baseline


@pytest.mark.parametrize("solver", ["descent", "momentum", "adam"])
@pytest.mark.parametrize("batch_size", [None, 16])
@pytest.mark.parametrize("level", [20, 1000])
def test_following_fixes_only_ever_helps_and_ends_healthy(solver, batch_size, level):
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    y = level + 2 * x + noise
    model = LinearRegression(solver=solver, batch_size=batch_size).fit(x, y)
    assert "overshoot" not in kinds(model)
    for _ in range(4):
        if model.findings_:
            before, model = model.history_.train_loss[-3:].mean(), replace(model, **model.findings_[0].fix).fit(x, y)
            assert model.history_.train_loss[-1] < before
    assert model.findings_ == []


def test_partial_separation_names_its_column_and_its_rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.normal(size=1000), "closed": np.arange(1000) < 150})
    (finding,) = LogisticRegression().fit(rows, (rows["x"] + rng.logistic(size=1000) > 0) & ~rows["closed"]).findings_
    assert (finding.kind, finding.fields) == ("separable", {"rows": 150, "columns": ["closed"]})


def test_no_skill_tells_a_slight_effect_and_a_missing_intercept_from_luck():
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    assert LinearRegression().fit(x, 0.08 * x + noise).findings_[0].fields["beyond_luck"]
    assert not LinearRegression().fit(x, noise).findings_[0].fields["beyond_luck"]
    assert LinearRegression(fit_intercept=False).fit(x, 100 + x + noise).findings_[0].fix == {"fit_intercept": True}


def test_with_a_penalty_the_findings_name_the_penalised_loss():
    data = DATA["diabetes"]()
    short, exact = (
        fitted(LinearRegression(solver="descent", l2=1, epochs=2), data),
        fitted(LinearRegression(l2=1), data),
    )
    fields = short.findings_[0].fields
    assert (
        fields["measure"] == short.problem_.objective_name != fitted(LinearRegression(), data).problem_.objective_name
    )
    assert fields["end"] == short.history_.objective[-1] > short.history_.train_loss[-1]
    assert fields["best"] == pytest.approx(exact.history_.objective[-1])
    assert figure(exact.history_.objective[-1]) in exact.diagnosis_.training.sentence
    assert figure(exact.history_.train_loss[-1]) in exact.diagnosis_.training.sentence


@pytest.mark.parametrize(
    ("name", "penalty"),
    [("diabetes", {"l1": 500}), ("diabetes", {"l2": 1e6}), ("cancer", {"l1": 1}), ("wine", {"l2": 100, "l1": 0.1})],
)
def test_a_penalty_that_leaves_no_skill_takes_the_blame(name, penalty):
    data = DATA[name]()
    model = fitted((LogisticRegression if data.class_names else LinearRegression)(**penalty), data)
    assert kinds(model) == ["overpenalised"]
    cured = fitted(replace(model, **model.findings_[0].fix), data)
    assert not {"overpenalised", "overfit", "no_skill"} & set(kinds(cured))
    assert cured.history_.test_loss[-1] < 0.7 * model.history_.test_loss[-1]


def test_a_penalty_that_silences_noise_takes_no_blame():
    X = np.random.default_rng(0).normal(size=(100, 31))
    assert kinds(LinearRegression(l1=2).fit(X[:, 1:], X[:, 0])) == ["no_skill"]


def test_overfitting_under_l1_asks_for_more_l1():
    data = DATA["diabetes cubed"]()
    model = fitted(LinearRegression(l1=0.001), data)
    assert (kinds(model)[0], list(model.findings_[0].fix)) == ("overfit", ["l1"])
    assert "overfit" not in kinds(fitted(replace(model, **model.findings_[0].fix), data))
