"""L1 and the elastic net, for every loss, exact and by descent."""

import numpy as np
import pytest
from sklearn import linear_model

from linear_playground.core import DataError, GaussianClassifier, LinearRegression, LogisticRegression, path
from linear_playground.core.selection.paths import tracing
from linear_playground.core.selection.steps import finish
from tests.tables import FAMILY, fitted, random_classes, random_numbers, sample, standardised

close = np.testing.assert_allclose


def slope_left(model):
    """How far the weights are from the conditions for a minimum, as a share of l1."""
    problem, w = model.problem_, model.weights_
    g, l1 = problem.gradient(w), model.l1 * problem.penalised_columns
    return np.where(w != 0, np.abs(g + l1 * np.sign(w)), np.abs(g) - l1).max() / model.l1


@pytest.mark.parametrize("solver", ["closed_form", "newton", "descent", "momentum", "adam"])
def test_the_lasso_on_diabetes_has_five_exact_zeros(solver):
    data = sample("diabetes", "progression", test_fraction=0)
    model = fitted(LinearRegression(l1=10, solver=solver, epochs=1500), data)
    kept = {name: weight for name, weight in zip(data.feature_names, model.weights_[1:], strict=True) if weight}
    expected = {"sex": -2.1554, "bmi": 24.2156, "bp": 10.3315, "s3": -7.0272, "s5": 21.2293}
    assert kept == pytest.approx(expected, abs=1e-4)
    assert model.summary()["p_value"].isna().all()
    assert not model.diagnosis_.training.findings


def test_the_lassos_path_on_diabetes_starts_at_90_32_and_lets_bmi_in_first():
    data = sample("diabetes", "progression", test_fraction=0)
    found = path(LinearRegression(), data.X_train, data.y_train, "l1")
    assert found.values[0] == pytest.approx(90.32, abs=0.005)
    assert found.coefs.shape == (100, 10)
    assert not found.coefs[0].any()
    entered = np.argsort((found.coefs != 0).argmax(axis=0), kind="stable")
    assert [found.features[j] for j in entered[:5]] == ["bmi", "s5", "bp", "s3", "sex"]


@pytest.mark.parametrize(("n", "d"), [(120, 6), (30, 80), (30, 1100), (3000, 90)])
@pytest.mark.parametrize("l2", [0, 0.2])
def test_the_elastic_net_matches_scikit_learn(n, d, l2):
    X, y, _ = random_numbers(0, n, d)
    ours = LinearRegression(l1=0.4, l2=l2).fit(X, y)
    other = linear_model.ElasticNet(alpha=0.2 + l2, l1_ratio=0.2 / (0.2 + l2), tol=1e-11, max_iter=100_000)
    other.fit(standardised(X), y)
    close(ours.weights_, [other.intercept_, *other.coef_], atol=1e-7)
    assert ((ours.coef_ == 0) == (other.coef_ == 0)).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_sparse_logistic_regression_matches_scikit_learn(classes):
    X, y = random_classes(1, d=6, classes=classes)
    ours = LogisticRegression(l1=0.02).fit(standardised(X), y)
    other = linear_model.LogisticRegression(C=1 / (0.02 * len(y)), l1_ratio=1, solver="saga", tol=1e-11, max_iter=9999)
    close(ours.coef_, other.fit(standardised(X), y).coef_, atol=1e-5)
    assert 0 < (ours.coef_ == 0).sum() == (other.coef_ == 0).sum()


@pytest.mark.parametrize(("model", "target"), FAMILY)
@pytest.mark.parametrize("shape", ["plain", "copies", "powers", "wide", "large"])
@pytest.mark.parametrize("more", [{}, {"scale": "none", "l2": 0.01}, {"fit_intercept": False}])
def test_an_exact_sparse_fit_has_no_slope_left(model, target, shape, more):
    X, *targets = random_numbers(2, *{"wide": (30, 150), "large": (4000, 80)}.get(shape, (120, 5)))
    if shape == "copies":
        X = np.column_stack([X, X[:, 0], 1.8 * X[:, 1] + 32, np.ones(len(X))])
    if shape == "powers":
        X = np.tanh(standardised(X)[:, :1]) ** np.arange(1, 13)
    y = target(*targets)
    top = model.unfitted(**more).pose(X, y).largest_l1
    assert slope_left(model.unfitted(l1=top / 200, **more).fit(X, y)) < 0.01
    if "fit_intercept" not in more:
        assert not model.unfitted(l1=top, **more).fit(X, y).coef_.any()
        assert model.unfitted(l1=0.99 * top, **more).fit(X, y).coef_.any()


@pytest.mark.parametrize(("model", "target"), FAMILY)
@pytest.mark.parametrize("solver", ["descent", "momentum", "adam"])
@pytest.mark.parametrize("batch_size", [None, 119])
def test_descent_on_auto_reaches_the_same_zeros(model, target, solver, batch_size):
    X, *targets = random_numbers(3)
    y = target(*targets)
    exact = model.unfitted(l1=0.3 * model.pose(X, y).largest_l1, l2=0.01).fit(X, y)
    run = exact.unfitted(solver=solver, epochs=3000, batch_size=batch_size, decay=0.01 if batch_size else 0).fit(X, y)
    close(run.coef_, exact.coef_, atol=0.01 if batch_size else 1e-3)
    assert (exact.coef_ == 0).any()
    assert batch_size or ((run.coef_ == 0) == (exact.coef_ == 0)).all()
    assert not run.diagnosis_.training.findings


@pytest.mark.parametrize(("model", "target"), [*FAMILY, (LinearRegression(solver="descent", epochs=5), FAMILY[0][1])])
@pytest.mark.parametrize(("name", "more"), [("l1", {"l2": 0.05}), ("l2", {"scale": "max"}), ("l2", {"l1": 0.02})])
def test_a_path_is_the_fit_at_each_value_in_any_order(model, target, name, more):
    X, *targets = random_numbers(4)
    y, values, model = target(*targets), [0.01, 0.3, 0, 0.05], model.unfitted(**more)
    for found in (path(model, X, y, name, values), finish(tracing(model, model.pose(X, y), name, values))):
        for place, value in enumerate(values):
            fit = model.unfitted(**{name: value}).fit(X, y)
            close(found.coefs[place], np.squeeze(fit.coef_), atol=2e-4)
            close(found.intercepts[place], np.squeeze(fit.intercept_), atol=5e-4)
            close(fit.at(found.weights[place]).decision_function(X), fit.decision_function(X), atol=1e-3)
            close(found.losses[place], fit.history_.train_loss[-1], rtol=1e-4)
    assert not model.__sklearn_is_fitted__()


@pytest.mark.parametrize("name", ["l1", "l2"])
@pytest.mark.parametrize("more", [{}, {"scale": "none"}, {"scale": "max", "fit_intercept": False}])
def test_a_path_tries_the_same_values_posed_or_not_and_reports_its_progress(name, more):
    X, y, _ = random_numbers(5, n=1500)
    model = LinearRegression(**more)
    whole, steps = path(model, X, y, name), finish(tracing(model, model.pose(X, y), name))
    close(whole.values, steps.values)
    close(whole.weights, steps.weights, atol=1e-7)
    shares = list(tracing(LogisticRegression(), LogisticRegression().pose(X, y > 3), name))
    assert len(shares) > 100
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (LinearRegression(), "eta", None),
        (LinearRegression(), "l1", [-1]),
        (LinearRegression(), "l1", []),
        (LinearRegression(), "l2", [np.nan]),
        (LinearRegression(scale="z"), "l1", None),
        (GaussianClassifier(), "l1", None),
    ],
)
def test_a_path_that_cannot_be_made_is_refused(model, name, values):
    with pytest.raises(DataError):
        path(model, *random_classes(0), name, values)


def test_a_new_penalty_shares_the_posed_data():
    posed = LinearRegression(l2=0.5).pose(*random_classes(0))
    other = posed.penalised(l1=0.1)
    assert other.task is posed.task
    assert (other.regulariser.l1, other.regulariser.l2) == (0.1, 0.5)
    assert other.penalised(l1=0.1, l2=0.5) is other
