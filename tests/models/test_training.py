import numpy as np
import pytest
from scipy.optimize import approx_fprime

from linear_playground.core import LinearRegression, LogisticRegression
from linear_playground.core.objectives.losses import CrossEntropy
from tests.tables import random_classes, sample

close = np.testing.assert_allclose
PROBLEMS = [(LinearRegression, 3), (LogisticRegression, 2), (LogisticRegression, 3)]


@pytest.mark.parametrize(("model", "classes"), PROBLEMS)
def test_gradients_and_hessians_match_numeric_derivatives(model, classes):
    X, y = random_classes(0, n=40, classes=classes)
    problem = model(l2=0.1).pose(X, y)
    w = np.random.default_rng(0).normal(size=problem.shape)
    numeric = approx_fprime(w.ravel(), lambda v: problem.objective(v.reshape(w.shape)))
    close(problem.gradient(w).ravel(), numeric, atol=1e-5)
    numeric = approx_fprime(w.ravel(), lambda v: problem.gradient(v.reshape(w.shape)).ravel())
    close(problem.hessian(w), numeric, atol=1e-5)


@pytest.mark.parametrize(("model", "classes"), PROBLEMS)
@pytest.mark.parametrize("solver", ["descent", "momentum", "adam"])
def test_two_steps_follow_the_textbook_rule(model, classes, solver):
    X, y = random_classes(1, classes=classes)
    run = model(solver=solver, eta=0.1, epochs=2, l2=0.05, decay=1.0, init="uniform").fit(X, y)
    w, velocity, square = run.history_.scaled[0], 0, 0
    for step, eta in ((1, 0.1), (2, 0.05)):
        g = run.problem_.gradient(w)
        if solver == "adam":
            velocity, square = 0.9 * velocity + 0.1 * g, 0.999 * square + 0.001 * g**2
            w = w - eta * velocity / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        else:
            velocity = g + 0.9 * velocity * (solver == "momentum")
            w = w - eta * velocity
    close(run.weights_, w)


@pytest.mark.parametrize(("model", "classes"), PROBLEMS)
@pytest.mark.parametrize("solver", ["descent", "momentum", "adam"])
@pytest.mark.parametrize("l2", [0.0, 0.1])
@pytest.mark.parametrize(("batch_size", "decay"), [(None, 0.002), (16, 0.05)])
def test_every_iterative_solver_reaches_the_optimum(model, classes, solver, l2, batch_size, decay):
    y = np.arange(200) % classes
    X = np.random.default_rng(2).normal(size=(200, 2)) + y[:, None] * [0.5, -0.3]
    run = model(solver=solver, epochs=3000, l2=l2, batch_size=batch_size, decay=decay).fit(X, y)
    close(run.coef_, model(l2=l2).fit(X, y).coef_, atol=0.01 if batch_size else 3e-3)


def test_descent_reports_coefficients_in_the_users_units():
    x = np.arange(1.0, 6)
    model = LinearRegression(solver="descent").fit(x, 2 * x + 5)
    close([model.intercept_, *model.coef_], [5, 2])
    close(model.history_.weights[[0, -1]], [[0, 0], [5, 2]], atol=1e-12)


def test_the_loss_is_the_mean_over_rows_not_over_batches():
    model = LinearRegression(solver="descent", batch_size=4, eta=1e-12, epochs=1).fit(np.arange(5.0), [1, 1, 1, 1, 3])
    close(model.history_.train_loss, [2.6, 2.6])


def test_short_last_batch_counts_by_its_size():
    settings = {
        "batch_size": 4,
        "eta": 1.0,
        "epochs": 1,
        "shuffle": False,
        "scale": "none",
        "fit_intercept": False,
    }
    model = LinearRegression(solver="descent", **settings).fit([0, 0, 0, 0, 1.0], [0, 0, 0, 0, 3])
    close(model.coef_, [2 * 3 / 4])


@pytest.mark.parametrize("batch_size", [441, 147, None])
def test_one_leftover_row_does_not_spoil_diabetes(batch_size):
    data = sample("diabetes", "progression", test_fraction=0)
    model = LinearRegression(solver="descent", batch_size=batch_size).fit(data.X_train, data.y_train)
    assert model.score(data.X_train, data.y_train) == pytest.approx(0.515, abs=0.004)


def test_a_score_of_800_against_the_class_costs_800():
    assert CrossEntropy().rows(np.array([800.0, -800.0]), np.zeros(2)).tolist() == [800, 0]


def test_a_seed_repeats_a_run_and_more_epochs_only_extend_it():
    X, y = random_classes(3)
    runs = [
        LogisticRegression(solver="descent", batch_size=8, seed=seed, epochs=epochs).fit(X, y).history_.weights
        for seed, epochs in ((1, 5), (1, 500), (2, 5))
    ]
    assert np.array_equal(runs[0], runs[1][:6])
    assert not np.array_equal(runs[0], runs[2])


def test_history_measures_train_and_test_rows_from_the_start():
    X, y = random_classes(4)
    model = LogisticRegression(solver="descent", epochs=7).fit(X[:150], y[:150], validation=(X[150:], y[150:]))
    history = model.history_
    assert len(history.train_loss) == len(history.test_loss) == len(history.seconds) == 8
    close([history.train_loss[0], history.test_loss[0]], np.log(2))
    assert history.test_score[-1] == model.score(X[150:], y[150:])
    assert len(model.fit(X, y, validation=(X[:0], y[:0])).history_.test_loss) == 0


def test_a_short_run_keeps_each_mini_batch_step():
    history = LogisticRegression(solver="descent", epochs=3, batch_size=64).fit(*random_classes(5)).history_
    assert (len(history.steps), len(history.weights)) == (1 + 3 * 4, 4)


def test_init_is_in_the_units_of_x():
    X, y = random_classes(6, d=2)
    close(LinearRegression(solver="descent", epochs=0, init=[1, 2, 3]).fit(X, y).predict(X), 1 + X @ [2, 3])


def test_newton_returns_from_a_saturated_start():
    X, y = random_classes(7)
    close(
        LogisticRegression(init="uniform", scale="none").fit(1e5 * X, y).coef_ * 1e5,
        LogisticRegression().fit(X, y).coef_,
    )


def test_p_values_belong_to_the_exact_unpenalised_fit_only():
    X, y = random_classes(8, d=2)
    assert LogisticRegression(solver="descent", epochs=2).fit(X, y).summary()["p_value"].isna().all()
    assert LogisticRegression(l2=0.1).fit(X, y).summary()["p_value"].isna().all()
    assert LogisticRegression(solver="descent", epochs=2000).fit(X, y).summary()["p_value"].notna().all()


@pytest.mark.parametrize("settings", [{"solver": "adam"}, {"solver": "descent", "init": "uniform"}, {"l1": 0.02}, {}])
def test_softmax_weights_have_one_convention_and_the_table_names_its_own(settings):
    X, y = random_classes(9, classes=3)
    model = LogisticRegression(**settings).fit(X, y)
    close(model.decision_function(X), X @ model.coef_.T + model.intercept_, atol=1e-12)
    own, table = np.column_stack([model.intercept_, model.coef_]), model.summary()
    close(model.history_.weights[-1], own)
    if model.l1:
        close(table["coef"], own.ravel())
        assert (model.coef_ == 0).any()
    else:
        close(own.sum(axis=0), 0, atol=1e-12)
        close(table["coef"], (own[1:] - own[0]).ravel())
        assert model.problem_.reference == 0
    assert table.columns.name
