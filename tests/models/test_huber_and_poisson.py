import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import linear_model

from linear_playground.core import DataError, LinearRegression, PoissonRegression
from tests.tables import kinds, random_numbers, standardised

close = np.testing.assert_allclose
SOLVERS = ["descent", "momentum", "adam"]


def test_huber_with_its_own_delta_matches_statsmodels():
    X, y, _ = random_numbers(0)
    y[:8] += 25
    model = LinearRegression(loss="huber").fit(X, y)
    other = sm.RLM(y, sm.add_constant(X), sm.robust.norms.HuberT()).fit(conv="coefs", tol=1e-12, maxiter=500)
    close(model.delta_, 1.345 * other.scale, rtol=1e-6)
    close(model.summary()[["coef", "std_err"]].T, [other.params, other.bse], rtol=1e-5)


def test_hubers_loss_is_squared_inside_delta_and_straight_outside():
    model = LinearRegression(loss="huber", delta=2, solver="descent", epochs=0).fit([0, 1], [1, -5])
    assert model.history_.train_loss[0] == (1 + (2 * 2 * 5 - 4)) / 2
    X, y, _ = random_numbers(1)
    close(LinearRegression(loss="huber", delta=1e6).fit(X, y).coef_, LinearRegression().fit(X, y).coef_)


@pytest.mark.parametrize("solver", ["closed_form", *SOLVERS])
def test_an_outlier_loses_its_pull_however_far_it_goes(solver):
    X, y, _ = random_numbers(2)
    fits = [
        LinearRegression(loss="huber", solver=solver, epochs=500).fit(X, np.append(far, y[1:]))
        for far in (50, 1e4, 1e9)
    ]
    for fit in fits:
        close(fit.coef_, fits[0].coef_, atol=1e-3)
        assert fit.findings_ == []
    short = LinearRegression(loss="huber", solver=solver, eta=1e-3, epochs=3).fit(X, np.append(1e9, y[1:]))
    assert kinds(short) == ([] if solver == "closed_form" else ["unfinished"])


@pytest.mark.parametrize("n", [2, 3, 5, 12])
def test_huber_copes_with_rows_that_lie_exactly_on_a_line(n):
    x = np.arange(n, dtype=float)
    y = 2 * x + 1
    if n > 4:
        y[n // 2] = 100
    close(LinearRegression(loss="huber").fit(x, y).predict([0, 10]), [1, 21], atol=1e-3)
    close(LinearRegression(loss="huber").fit(x, np.full(n, 7)).predict([10]), 7)


@pytest.mark.parametrize(("n", "d"), [(200, 4), (8000, 60)])
def test_a_tiny_delta_gives_the_median_line(n, d):
    X, y, _ = random_numbers(3, n, d)
    ours = LinearRegression(loss="huber", delta=1e-4).fit(X, y)
    other = sm.QuantReg(y, sm.add_constant(X)).fit(max_iter=60 if d > 10 else 2000, p_tol=1e-2 if d > 10 else 1e-6)
    assert np.abs(ours.predict(X) - y).mean() < np.abs(other.resid).mean() + 1e-4


def test_poisson_matches_statsmodels_and_scikit_learn():
    X, _, y = random_numbers(4)
    model, other = PoissonRegression().fit(X, y), sm.GLM(y, sm.add_constant(X), sm.families.Poisson()).fit(tol=1e-13)
    close(model.summary()[["coef", "std_err", "p_value"]].T, [other.params, other.bse, other.pvalues], rtol=1e-5)
    close(model.summary()["rate_ratio"], np.exp(other.params))
    close(model.predict(X), other.fittedvalues)
    close(model.history_.train_loss[-1], other.deviance / len(y))
    assert model.findings_ == []
    ridge = linear_model.PoissonRegressor(alpha=0.3, solver="newton-cholesky", tol=1e-12).fit(standardised(X), y)
    model = PoissonRegression(l2=0.3).fit(X, y)
    close(model.weights_[1:], ridge.coef_, atol=1e-8)
    close([model.score(X, y), model.history_.train_score[-1]], ridge.score(standardised(X), y))


def test_poisson_on_bikeshare_gives_the_published_coefficients(shared):
    rows = pd.read_csv(shared / "reference" / "bikeshare.csv", dtype={"hr": str})
    X = pd.get_dummies(rows[["mnth", "hr", "workingday", "temp", "weathersit"]], drop_first=True, dtype=float)
    model = PoissonRegression().fit(X, rows["bikers"])
    close(model.summary()["coef"][["workingday", "temp"]], [0.014665, 0.785292], atol=1e-6)
    (note,) = (finding for finding in model.findings_ if finding.kind == "overdispersed")
    assert round(note.fields["dispersion"], 1) == 25.6
    assert round(np.mean(LinearRegression().fit(X, rows["bikers"]).predict(X) < 0), 3) == 0.096


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("level", [0.2, 3, 500])
@pytest.mark.parametrize("more", [{}, {"batch_size": 8}, {"init": "uniform"}])
def test_auto_eta_is_safe_on_counts_of_any_size_and_fixes_end_at_the_optimum(solver, level, more):
    rng = np.random.default_rng(5)
    X = rng.normal(size=(300, 4))
    y = rng.poisson(level * np.exp(X @ [0.8, -0.5, 0, 0]))
    model = PoissonRegression(solver=solver, **more).fit(X, y)
    assert not {"diverged", "overshoot"} & set(kinds(model))
    assert model.history_.train_loss[-1] < model.history_.train_loss[0]
    for _ in range(3):
        if model.findings_:
            model = model.unfitted(**model.findings_[0].fix).fit(X, y)
    assert model.findings_ == []
    assert model.history_.train_loss[-1] < 1.15 * PoissonRegression().fit(X, y).history_.train_loss[-1]


@pytest.mark.parametrize("eta", [0.3, 1, 100])
@pytest.mark.parametrize("batch_size", [None, 1])
def test_a_rate_too_high_for_counts_leaves_finite_numbers_and_a_fix(eta, batch_size):
    X, _, y = random_numbers(6)
    model = PoissonRegression(solver="descent", eta=eta, batch_size=batch_size).fit(X, y)
    assert kinds(model)[0] in ("diverged", "overshoot", "batch_noise")
    assert np.isfinite([*model.history_.train_loss, *model.predict(X)]).all()
    assert set(kinds(model.unfitted(**model.findings_[0].fix).fit(X, y))) <= {"unfinished"}


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(("rows", "kind"), [(5, "separated_level"), (40, "separable")])
def test_a_level_that_always_counts_zero_is_named(rows, kind, size):
    X, _, y = random_numbers(7)
    frame = pd.DataFrame({"x": X[:, 0], "closed": np.arange(len(y)) < rows})
    model = PoissonRegression().fit(frame, size * y * ~frame["closed"])
    assert (kind, {"rows": rows, "columns": ["closed"]}) in [(each.kind, each.fields) for each in model.findings_]
    assert model.summary()["std_err"].notna().tolist() == [True, True, False]


def test_scattered_counts_that_no_column_explains_have_no_skill():
    rng = np.random.default_rng(8)
    assert kinds(PoissonRegression().fit(rng.normal(size=(150, 4)), rng.geometric(0.02, 150)))[0] == "no_skill"


def test_counts_cannot_be_negative_or_all_zero():
    x, y = [1, 2, 3], [1, 0, 2]
    for call in (
        lambda: PoissonRegression().fit(x, [1, -1, 2]),
        lambda: PoissonRegression().fit(x, [1, -1, 0]),
        lambda: PoissonRegression().fit(x, y, validation=([1], [-1])),
        lambda: PoissonRegression().fit(x, y).score(x, [1, -1, 2]),
    ):
        with pytest.raises(DataError, match="negative"):
            call()
    with pytest.raises(DataError, match="zero"):
        PoissonRegression().fit(x, [0, 0, 0])


@pytest.mark.parametrize("degree", [2, 3, 5, 8, 12])
def test_huber_reaches_its_optimum_where_too_few_rows_bend_to_fix_the_weights(degree):
    x = np.array([10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5.0])  # Anscombe's third set: a line, and one outlier
    y = np.array([7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73])
    for gone in range(10):
        X, target = np.delete(x[:, None] ** np.arange(1, degree + 1), [gone, 10], axis=0), np.delete(y, [gone, 10])
        model = LinearRegression(loss="huber").fit(X, target)
        pulls = np.clip((model.predict(X) - target) / model.delta_, -1, 1)
        assert np.abs(model.design_.projection(pulls)).max() < 1e-3
