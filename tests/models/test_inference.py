"""Standard errors, whole-model figures, intervals and tests, against statsmodels and against simulation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit, softmax
from statsmodels.stats.outliers_influence import variance_inflation_factor

from linear_playground.core import (
    DataError,
    FisherLDA,
    LinearRegression,
    LogisticRegression,
    PoissonRegression,
    prepare,
)
from linear_playground.core.evaluation.intervals import contrast
from linear_playground.core.evaluation.validity import obstacle
from tests.tables import adult, random_classes, random_numbers, table

close = np.testing.assert_allclose
X, MEASURED, COUNTS = random_numbers(0)
Z = sm.add_constant(X)
YES = (MEASURED > 3).astype(int)
THREE = np.digitize(MEASURED, [2.3, 3.7])
MODELS = {
    "squared": (LinearRegression(), MEASURED),
    "huber": (LinearRegression(loss="huber", delta=1.0), MEASURED),
    "logistic": (LogisticRegression(), YES),
    "softmax": (LogisticRegression(), THREE),
    "poisson": (PoissonRegression(), COUNTS),
}
FAMILIES = {"logistic": sm.families.Binomial(), "poisson": sm.families.Poisson()}


def fit(name, X=X, sample_weight=None, **settings):
    model, y = MODELS[name]
    return model.unfitted(**settings).fit(X, y, sample_weight=sample_weight)


def theirs(name, Z=Z, **options):
    y = MODELS[name][1]
    if name == "softmax":
        return sm.MNLogit(y, Z).fit(disp=False, tol=1e-12, **options)
    return sm.OLS(y, Z).fit(**options) if name == "squared" else sm.GLM(y, Z, FAMILIES[name]).fit(tol=1e-12, **options)


def by_formula(model, frame, formula):
    data = prepare(frame, formula=formula, gaps="drop", test_fraction=0)
    return model.fit(data.X_train, data.y_train)


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize("name", ["squared", "logistic", "softmax", "poisson"])
def test_robust_errors_match_statsmodels(name, scale):
    ours = fit(name, scale=scale).summary(errors="robust")
    other = theirs(name, cov_type="HC3", use_t=True) if name == "squared" else theirs(name, cov_type="HC0")
    close(ours["std_err"], other.bse.T.ravel(), rtol=1e-5)
    close(ours["p_value"], other.pvalues.T.ravel(), rtol=1e-4)


def test_hubers_robust_errors_are_the_sandwich():
    model = fit("huber")
    residuals = MEASURED - model.predict(X)
    inside, pulls = Z[np.abs(residuals) <= 1], Z * np.clip(residuals, -1, 1)[:, None]
    bread = np.linalg.inv(inside.T @ inside)
    close(model.summary("robust")["std_err"], np.sqrt(np.diag(bread @ pulls.T @ pulls @ bread)), rtol=1e-6)


def test_a_level_with_one_row_has_no_robust_error_and_spoils_no_other():
    alone = np.column_stack([X, np.arange(len(X)) == 0])
    errors = fit("squared", alone).summary("robust")["std_err"].to_numpy()
    assert np.isnan(errors[-1])
    close(errors[:-1], sm.OLS(MEASURED[1:], Z[1:]).fit().HC3_se)


@pytest.mark.parametrize(("name", "ratio"), [("logistic", "odds_ratio"), ("poisson", "rate_ratio")])
def test_ratios_have_intervals(name, ratio):
    close(fit(name).summary()[[f"{ratio}_low", f"{ratio}_high"]], np.exp(theirs(name).conf_int()), rtol=1e-5)


@pytest.mark.parametrize("settings", [{}, {"scale": "none"}, {"scale": "max"}, {"l2": 1.0}])
def test_vif_matches_statsmodels(settings):
    expected = [np.nan] + [variance_inflation_factor(Z, j) for j in range(1, Z.shape[1])]
    close(fit("squared", **settings).summary()["vif"], expected)


def test_vif_is_infinite_for_copies_and_absent_for_a_constant():
    found = fit("squared", np.column_stack([X, 2 * X[:, 0], np.ones(len(X))])).summary()["vif"].to_numpy()
    close(found, [np.nan, np.inf, *fit("squared").summary()["vif"].iloc[2:], np.inf, np.nan])


@pytest.mark.parametrize(("columns", "intercept"), [(X, True), (X, False), (Z, False)])
def test_least_squares_statistics_match_statsmodels(columns, intercept):
    ours, ols = (
        fit("squared", columns, fit_intercept=intercept).statistics(),
        theirs("squared", Z if intercept else columns),
    )
    expected = [
        ols.nobs,
        ols.rsquared,
        ols.rsquared_adj,
        ols.fvalue,
        ols.f_pvalue,
        ols.llf,
        ols.aic,
        ols.bic,
        ols.scale,
    ]
    close(ours[["n", "r2", "adj_r2", "f", "f_p_value", "log_likelihood", "aic", "bic", "dispersion"]], expected)


@pytest.mark.parametrize(("name", "rival"), [("logistic", sm.Logit), ("softmax", sm.MNLogit), ("poisson", sm.Poisson)])
def test_likelihood_statistics_match_statsmodels(name, rival):
    other = rival(MODELS[name][1], Z).fit(disp=False)
    expected = [other.llf, other.aic, other.bic, other.prsquared, other.llr, other.llr_pvalue]
    close(
        fit(name).statistics()[["log_likelihood", "aic", "bic", "pseudo_r2", "lr", "lr_p_value"]], expected, rtol=1e-5
    )


@pytest.mark.parametrize("name", ["squared", "logistic", "poisson"])
@pytest.mark.parametrize("errors", ["usual", "robust"])
def test_intervals_and_contrasts_match_statsmodels(name, errors):
    options = {"cov_type": "HC3", "use_t": True} if name == "squared" else {"cov_type": "HC0"}
    model, other = fit(name), theirs(name, **options) if errors == "robust" else theirs(name)
    predicted = other.get_prediction(Z[:9])
    close(model.predict_interval(X[:9], "confidence", 0.9, errors), predicted.conf_int(alpha=0.1), rtol=1e-5)
    if name == "squared":
        close(model.predict_interval(X[:9], errors=errors), predicted.conf_int(obs=True))
    found, test = contrast(model.problem_, model.weights_, X[:1], X[1:4], errors=errors), other.t_test(Z[1:4] - Z[0])
    close([found.estimate, found.low, found.high, found.p_value], [test.effect, *test.conf_int().T, test.pvalue], 1e-4)


def test_softmax_intervals_follow_the_delta_method():
    other, model = theirs("softmax"), fit("softmax")

    def odds(flat):
        return logit(softmax(np.append(0, flat.reshape(2, -1) @ Z[3])))

    best = other.params.T.ravel()
    slopes = np.array([odds(best + step) - odds(best - step) for step in 1e-6 * np.eye(len(best))]) / 2e-6
    errors = np.sqrt(np.diag(slopes.T @ other.cov_params() @ slopes))
    close(model.predict_interval(X[:5])[3], expit(odds(best)[:, None] + errors[:, None] * [-1.959964, 1.959964]), 1e-5)
    found = contrast(model.problem_, model.weights_, X[:1], X[:1] + np.eye(5)[0])
    close(found.low[0, 1:], model.summary()["ci_low"].xs("x0", level="term"))


@pytest.mark.parametrize("scatter", ["none", "clusters", "rates"])
def test_intervals_for_counts_cover_new_ones_at_small_and_large_means(scatter):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 3, 12_000)
    mean = np.exp(2 + x)
    rates = {"none": mean, "clusters": rng.gamma(mean / 4, 4), "rates": mean * rng.gamma(4, 1 / 4, len(x))}
    y = rng.poisson(rates[scatter])
    low, high = PoissonRegression().fit(x[:4000], y[:4000]).predict_interval(x, level=0.9).T
    for part in (x < 1, x > 2):
        assert 0.88 < ((low <= y) & (y <= high))[part].mean() < 0.95


def test_a_count_far_outside_the_data_is_no_surer_than_its_mean():
    model, far = fit("poisson"), X[:20] * 30
    (low, high), (least, most) = model.predict_interval(far).T, model.predict_interval(far, "confidence").T
    assert (low <= np.ceil(least)).all()
    assert (high >= np.floor(most)).all()


@pytest.mark.parametrize("name", MODELS)
def test_weights_count_as_repeats(name):
    model, y = MODELS[name]
    repeats = np.random.default_rng(1).integers(0, 4, len(y))
    rows = np.repeat(np.arange(len(y)), repeats)
    weighted, repeated = fit(name, sample_weight=repeats), model.unfitted().fit(X[rows], y[rows])
    close(weighted.statistics(), repeated.statistics(), rtol=1e-5)
    close(weighted.diagnostics().loc[rows], repeated.diagnostics(), rtol=1e-4, atol=1e-7)
    for errors in ("usual", "robust"):
        close(weighted.summary(errors), repeated.summary(errors), rtol=1e-4)
        close(weighted.predict_interval(X, errors=errors), repeated.predict_interval(X, errors=errors), rtol=1e-4)
    smaller = fit(name, X[:, :2], repeats), model.unfitted().fit(X[rows, :2], y[rows])
    close(weighted.compare(smaller[0]).p_value, repeated.compare(smaller[1]).p_value, rtol=1e-5)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_a_copied_column_changes_no_interval_until_a_new_row_breaks_the_tie(name, scale):
    wide = np.column_stack([X, 1.8 * X[:, 0] + 32, np.full(len(X), 7.0)])
    model, plain = fit(name, wide, scale=scale), fit(name)
    close(model.statistics(), plain.statistics(), rtol=1e-5)
    close(model.diagnostics(), plain.diagnostics(), rtol=1e-4, atol=1e-7)
    close(model.predict_interval(wide, errors="robust"), plain.predict_interval(X, errors="robust"), rtol=1e-4)
    assert np.isnan(model.predict_interval(wide[:2] + np.eye(7)[5:])).all()
    assert np.isnan(contrast(model.problem_, model.weights_, wide[:1], wide[:1] + np.eye(7)[5:]).low).all()


@pytest.mark.parametrize("name", ["logistic", "poisson"])
def test_a_separating_level_loses_only_its_own_rows_intervals(name):
    model, y = MODELS[name]
    level = np.isin(np.arange(len(y)), np.flatnonzero(y == 0)[:3])
    wide = np.column_stack([X, level])
    ours, without = fit(name, wide), model.unfitted().fit(X[~level], y[~level])
    found = ours.predict_interval(wide, "confidence", errors="robust")
    assert np.isnan(found[level]).all()
    close(found[~level], without.predict_interval(X[~level], "confidence", errors="robust"), rtol=1e-3)
    assert (ours.diagnostics()["leverage"].isna() == level).all()


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: fit("squared", l2=0.1), "penalty"),
        (lambda: fit("poisson", l1=0.1), "penalty"),
        (lambda: fit("logistic", class_weight="balanced"), "Class weights"),
        (lambda: fit("squared", solver="descent", epochs=2), "not reached"),
        (lambda: fit("poisson", solver="descent", eta=50.0), "not reached"),
        (lambda: fit("logistic").at(np.zeros(6)), "not reached"),
        (lambda: LogisticRegression().fit(X, X[:, 0] > X[:, 0].mean()), "separates"),
        (lambda: LinearRegression().fit(X[:6], MEASURED[:6]), "no more rows"),
    ],
)
def test_where_errors_do_not_hold_there_is_a_reason_and_no_number(make, why):
    model = make()
    assert model.summary("robust")[["std_err", "p_value", "ci_low"]].isna().all(axis=None)
    assert model.statistics()[["adj_r2", "f", "aic", "lr", "dispersion"]].isna().all()
    assert np.isnan(contrast(model.problem_, model.weights_, X[:1], X[1:2]).low).all()
    assert why in model.compare(model).reason
    with pytest.raises(DataError, match=why):
        model.predict_interval(X)


def test_the_exact_fit_to_adult_counts_as_finished_despite_its_separating_levels():
    model = LogisticRegression().fit(adult().X_train[:8000], adult().y_train[:8000])
    assert obstacle(model.problem_, model.weights_) == ""


@pytest.mark.parametrize(
    "call",
    [
        lambda: fit("squared").summary("HC9"),
        lambda: fit("squared").predict_interval(X, "both"),
        lambda: fit("squared").predict_interval(X, level=95),
        lambda: fit("squared").predict_interval(X[:, :2]),
        lambda: fit("huber").predict_interval(X, "prediction"),
        lambda: fit("logistic").predict_interval(X, "prediction"),
        lambda: PoissonRegression().fit(X, COUNTS / 7).predict_interval(X, "prediction"),
        lambda: LinearRegression().statistics(),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(call):
    with pytest.raises(DataError):
        call()


@pytest.mark.parametrize("name", MODELS)
def test_no_rows_get_no_intervals(name):
    assert len(fit(name).predict_interval(X[:0])) == 0


def test_the_f_test_matches_statsmodels_whatever_the_order_and_the_coding():
    small, large = fit("squared", X[:, :3] @ np.tril(np.ones((3, 3))) * 1e6 + 5e9), fit("squared", scale="none")
    f, p_value, extra = theirs("squared").compare_f_test(theirs("squared", Z[:, :4]))
    for found, larger in ((small.compare(large), 1), (large.compare(small), 0)):
        assert (found.test, found.df, found.residual_df, found.larger) == ("F", extra, 114, larger)
        close([found.statistic, found.p_value], [f, p_value])


@pytest.mark.parametrize(("name", "extra"), [("logistic", 2), ("softmax", 4), ("poisson", 2)])
def test_the_likelihood_ratio_matches_statsmodels(name, extra):
    found = fit(name).compare(fit(name, X[:, :3]))
    assert (found.test, found.df, found.remark) == ("likelihood ratio", extra, "")
    close(found.statistic, 2 * (theirs(name).llf - theirs(name, Z[:, :4]).llf), rtol=1e-6)


def test_a_test_on_overdispersed_counts_says_that_it_overstates():
    small, large = (PoissonRegression().fit(columns, 10 * COUNTS) for columns in (X[:, :3], X))
    assert "too small" in small.compare(large).remark


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: LinearRegression().fit(X[1:], MEASURED[1:]), "different rows"),
        (lambda: LinearRegression().fit(X, np.exp(MEASURED)), "different targets"),
        (lambda: fit("huber"), "different losses"),
        (lambda: fit("squared", sample_weight=1.0 + YES), "different weights"),
        (lambda: fit("squared", X[:, 1:]), "Neither"),
        (lambda: fit("squared", -X[:, 1::-1]), "the same"),
        (lambda: FisherLDA().fit(*random_classes(0)), "Only linear"),
    ],
)
def test_fits_that_cannot_be_tested_say_why(make, why):
    found = fit("squared", X[:, :2]).compare(make())
    assert why in found.reason
    assert np.isnan(found.p_value)


def test_sex_and_class_interact_on_the_titanic():
    small, large = (by_formula(LogisticRegression(), table("titanic"), f"survived ~ sex {op} C(class)") for op in "+*")
    found = small.compare(large)
    assert (round(found.statistic, 2), found.df) == (28.79, 2)


def test_housing_has_its_known_errors_and_influence():
    data = prepare(table("housing"), "median_house_value", gaps="drop", test_fraction=0)
    model = LinearRegression().fit(data.X_train, data.y_train)
    close([model.summary(kind).loc["population", "std_err"] for kind in ("usual", "robust")], [1.076, 5.196], atol=5e-4)
    close([model.diagnostics()["cooks_distance"].max(), model.summary()["vif"].max()], [1.667, 36.3], rtol=1e-3)


def test_the_examples_of_an_introduction_to_statistical_learning(shared):
    adverts, credit, bikes = (
        pd.read_csv(shared / "reference" / f"{n}.csv") for n in ("advertising", "credit", "bikeshare")
    )
    close(by_formula(LinearRegression(), adverts, "sales ~ .").statistics()["f"], 570.27, atol=5e-3)
    model = by_formula(LinearRegression(), adverts, "sales ~ TV + radio")
    close(model.predict_interval([[100, 20]], "confidence"), [[10.985, 11.528]], atol=5e-4)
    close(model.predict_interval([[100, 20]]), [[7.930, 14.583]], atol=5e-4)
    inflated = by_formula(LinearRegression(), credit, "Balance ~ Age + Rating + Limit").summary()["vif"]
    close(inflated.iloc[1:], [1.011, 160.67, 160.59], rtol=5e-4)
    counts = by_formula(PoissonRegression(), bikes, "bikers ~ C(mnth) + C(hr) + workingday + temp + weathersit")
    close(counts.statistics()["dispersion"], 25.6, atol=0.05)


@pytest.mark.parametrize("errors", ["usual", "robust"])
def test_a_perfect_fit_does_not_call_a_useless_column_significant(errors):
    p_values = LinearRegression().fit(X, 3 + 2 * X[:, 0]).summary(errors)["p_value"]
    close(p_values, [0, 0, np.nan, np.nan, np.nan, np.nan], atol=1e-12)


AWKWARD = {
    "two rows": X[:2, :1],
    "three rows": X[:3, :1],
    "more columns than rows": X[:4],
    "only constants": np.ones((12, 2)),
    "only zeros": np.zeros((12, 1)),
    "a level for each row": np.eye(12),
    "a huge offset": 1.7e9 + 60 * np.arange(12.0)[:, None],
    "unlike units": X[:30, :3] * [1e-8, 1, 1e8],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("columns", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    "settings", [{}, {"fit_intercept": False}, {"scale": "none"}, {"l1": 9.0}, {"l2": 0.1}], ids=str
)
def test_awkward_columns_give_sound_numbers_or_none(columns, name, settings):
    y = np.arange(len(columns)) % (2 if name == "logistic" else 3)
    model = MODELS[name][0].unfitted(**settings).fit(columns, y)
    assert model.statistics()["n"] == len(y)
    assert model.diagnostics()["leverage"].dropna().between(-1e-9, 1 + 1e-9).all()
    for errors in ("usual", "robust"):
        assert model.summary(errors)["p_value"].dropna().between(0, 1).all()
        if not obstacle(model.problem_, model.weights_):
            assert not (np.diff(model.predict_interval(columns, errors=errors)) < 0).any()
    assert model.compare(model).reason
