"""Row-by-row diagnostics and the summaries drawn from them, against statsmodels and against refits."""

import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import logit
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from linear_playground.core import LinearRegression, LogisticRegression, PoissonRegression
from linear_playground.core.evaluation.calibration import calibration_table
from linear_playground.core.evaluation.residuals import binned_means, qq_points
from tests.tables import random_classes, random_numbers, standardised

close = np.testing.assert_allclose
X, MEASURED, COUNTS = random_numbers(0)
Z = sm.add_constant(X)
INFLUENCE = ["studentised", "leverage", "cooks_distance"]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_least_squares_diagnostics_match_statsmodels(scale, intercept):
    ours = LinearRegression(scale=scale, fit_intercept=intercept).fit(X, MEASURED).diagnostics()
    fit = sm.OLS(MEASURED, Z if intercept else X).fit()
    other = fit.get_influence()
    influence = [other.resid_studentized_external, other.hat_matrix_diag, other.cooks_distance[0]]
    close(ours.T, [fit.fittedvalues, fit.resid, *influence], rtol=1e-6)


@pytest.mark.parametrize(
    ("model", "family", "y"),
    [
        (LogisticRegression(), sm.families.Binomial(), 1 * (MEASURED > 3)),
        (PoissonRegression(), sm.families.Poisson(), COUNTS),
    ],
)
def test_likelihood_diagnostics_match_statsmodels(model, family, y):
    fit = sm.GLM(y, Z, family).fit(tol=1e-12)
    other = fit.get_influence()
    expected = [fit.mu, fit.resid_response, other.resid_studentized, other.hat_matrix_diag, other.cooks_distance[0]]
    close(model.fit(X, y).diagnostics().T, expected, rtol=1e-4)


def test_softmax_influence_foretells_what_leaving_a_row_out_does():
    X, y = random_classes(1, n=600, d=2, classes=3)
    model, fit = LogisticRegression().fit(X, y), sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    found = model.diagnostics()
    close(found["leverage"].sum(), 3)
    close(found["studentised"] ** 2, (1 / found["fitted"] - 1) / (1 - found["leverage"]), rtol=0.05)
    for row in found["cooks_distance"].nlargest(3).index:
        without = LogisticRegression().fit(np.delete(X, row, axis=0), np.delete(y, row))
        moved = (without.summary()["coef"] - model.summary()["coef"]).to_numpy()
        close(found["cooks_distance"][row], moved @ np.linalg.solve(fit.cov_params(), moved) / 6, rtol=0.1)


@pytest.mark.parametrize(("l1", "l2"), [(0, 0.5), (0.3, 0), (0.3, 0.5), (100, 0)])
def test_penalised_leverage_is_how_far_a_fit_follows_its_own_target(l1, l2):
    model = LinearRegression(l1=l1, l2=l2)
    before, leverage = model.fit(X, MEASURED).predict(X), model.diagnostics()["leverage"]
    for row in range(3):
        after = model.unfitted().fit(X, MEASURED + 0.01 * (np.arange(len(X)) == row)).predict(X)
        close(leverage[row], (after - before)[row] / 0.01, rtol=1e-3)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalty", [{"l1": 1e-7}, {"l2": 1e-7}])
def test_a_faint_penalty_leaves_a_classifiers_diagnostics_as_they_were(classes, penalty):
    X, y = random_classes(1, classes=classes)
    faint, plain = (LogisticRegression(**settings).fit(X, y).diagnostics() for settings in (penalty, {}))
    close(faint, plain, rtol=0.01)


def test_ridge_cooks_distance_is_the_move_that_leaving_a_row_out_makes():
    S, n = sm.add_constant(standardised(X)), len(X)
    A = S.T @ S + n * np.diag([0, *[0.5] * 5])
    weights, used = np.linalg.solve(A, S.T @ MEASURED), np.trace(np.linalg.solve(A, S.T @ S))
    moved = np.linalg.solve(A - np.outer(S[0], S[0]), S[1:].T @ MEASURED[1:]) - weights
    variance = ((MEASURED - S @ weights) ** 2).sum() / (n - used)
    close(
        LinearRegression(l2=0.5).fit(X, MEASURED).diagnostics()["cooks_distance"][0],
        moved @ A @ moved / used / variance,
    )


def test_under_huber_an_outlier_stands_out_but_does_not_decide_the_fit():
    y = MEASURED + 100 * (np.arange(len(X)) == 0)
    plain, huber = (LinearRegression(loss=loss).fit(X, y).diagnostics().loc[0] for loss in ("squared", "huber"))
    assert huber["studentised"] > 50
    assert huber["cooks_distance"] < plain["cooks_distance"] / 20
    close(huber["leverage"], plain["leverage"])


def test_a_row_with_a_term_to_itself_has_leverage_one_and_no_studentised_residual():
    found = LinearRegression().fit(np.column_stack([X, np.arange(len(X)) == 0]), MEASURED).diagnostics()
    close(found.loc[0, INFLUENCE], [np.nan, 1, np.nan])
    assert found[1:].notna().all(axis=None)


def test_a_mistyped_feature_has_a_huge_cooks_distance():
    typed = X.copy()
    typed[0, 0] = 999_999
    assert LinearRegression().fit(typed, MEASURED).diagnostics()["cooks_distance"][0] > 1e6


@pytest.mark.parametrize("y", [X @ np.arange(5), X[:, 0] + 1e9, np.full(len(X), 0.1)])
def test_rounding_errors_of_a_perfect_fit_are_not_taken_for_outliers(y):
    model = LinearRegression().fit(X, y)
    assert model.diagnostics()[["studentised", "cooks_distance"]].isna().all(axis=None)
    assert model.statistics()[["f", "aic"]].isna().all()


def test_an_unfinished_run_has_residuals_and_no_influence():
    model = LinearRegression(solver="descent", epochs=2).fit(X, MEASURED)
    close(model.diagnostics()["residual"], MEASURED - model.predict(X))
    assert model.diagnostics()[INFLUENCE].isna().all(axis=None)


def test_fractional_weights_give_weighted_least_squares_leverage():
    weights = np.random.default_rng(0).uniform(0.1, 1, len(X))
    expected = sm.OLS(MEASURED, Z * np.sqrt(weights)[:, None]).fit().get_influence().hat_matrix_diag
    close(LinearRegression().fit(X, MEASURED, sample_weight=weights).diagnostics()["leverage"], expected)


def test_diagnostics_take_less_memory_than_a_copy_of_the_data():
    X, y, _ = random_numbers(0, n=50_000, d=20)
    model = LinearRegression().fit(X, y)
    tracemalloc.start()
    model.diagnostics()
    model.summary("robust")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes


def test_qq_points_match_statsmodels_and_name_their_rows():
    points, other = qq_points(np.append(MEASURED, np.nan)), sm.ProbPlot(MEASURED, a=0.5)
    close([points.expected, points.observed], [other.theoretical_quantiles, other.sample_quantiles], atol=1e-12)
    close(MEASURED[points.rows], points.observed)


def test_the_qq_band_holds_nineteen_points_in_twenty():
    samples = np.sort(np.random.default_rng(0).normal(size=(2000, 30)))
    band = qq_points(samples[0])
    close(((band.low < samples) & (samples < band.high)).mean(axis=0), 0.95, atol=0.02)


def test_thinned_qq_points_keep_both_tails():
    values = np.random.default_rng(0).normal(size=20_000)
    points = qq_points(values, most=100)
    assert len(points.rows) <= 100
    close(np.delete(points.observed, np.s_[20:-20]), np.delete(np.sort(values), np.s_[20:-20]))


def test_binned_means_keep_equal_values_together_and_count_repeats():
    x, repeats = COUNTS % 3, 1 + COUNTS % 2
    found = binned_means(x, MEASURED, repeats)
    groups = [np.repeat(MEASURED, repeats)[np.repeat(x, repeats) == k] for k in range(3)]
    close([found.mean, found.error, found.count], [[f(g) for g in groups] for f in (np.mean, stats.sem, len)])


def test_no_values_give_no_points():
    nothing = np.full(4, np.nan)
    assert len(qq_points(nothing).rows) == len(binned_means(nothing, nothing).x) == 0


def test_calibration_matches_scikit_learn_with_wilsons_intervals():
    rng = np.random.default_rng(0)
    p = rng.uniform(size=500)
    y = 1 * (rng.uniform(size=500) < p**2)
    found = calibration_table(y, logit(p))
    close(found[["observed", "predicted"]].T, calibration_curve(y, p, n_bins=10, strategy="quantile"))
    close(found[["low", "high"]].T, proportion_confint(found["observed"] * 50, 50, method="wilson"), atol=1e-12)


def test_many_classes_are_calibrated_on_the_likeliest():
    X, y = random_classes(0, classes=4)
    model = LogisticRegression().fit(X, y)
    found = calibration_table(y, model.decision_function(X))
    overall = np.average(found[["observed", "predicted"]], axis=0, weights=found["count"])
    close(overall, [model.score(X, y), model.predict_proba(X).max(axis=1).mean()])
