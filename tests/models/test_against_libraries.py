import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import linear_model
from sklearn import metrics as theirs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from linear_playground.core import FisherLDA, GaussianClassifier, LinearRegression, LogisticRegression
from linear_playground.core.evaluation import metrics
from linear_playground.core.solvers import exact
from tests.tables import adult, random_classes, sample

close = np.testing.assert_allclose


@pytest.mark.parametrize("scale", ["standard", "max", "none"])
@pytest.mark.parametrize("intercept", [True, False])
def test_least_squares_table_matches_statsmodels(scale, intercept):
    data = sample("diabetes", "progression")
    X = np.asarray(data.X_train)
    ours = LinearRegression(scale=scale, fit_intercept=intercept).fit(X, data.y_train).summary()
    ols = sm.OLS(data.y_train, sm.add_constant(X) if intercept else X).fit()
    close(ours[["coef", "std_err", "p_value"]].T, [ols.params, ols.bse, ols.pvalues], rtol=1e-7)
    close(ours[["ci_low", "ci_high"]], ols.conf_int(), rtol=1e-7)


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_table_matches_statsmodels(classes):
    X, y = random_classes(1, classes=classes)
    ours = LogisticRegression().fit(X, y).summary()
    fit = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    for column, values in {"coef": fit.params, "std_err": fit.bse, "p_value": fit.pvalues}.items():
        close(ours[column], values.T.ravel(), rtol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_large_logistic_fits_are_as_exact_as_small_ones(seed):
    X, y = random_classes(seed, n=30_000, d=30)
    fit = sm.Logit(y, sm.add_constant(X)).fit(disp=False, tol=1e-12)
    model = LogisticRegression().fit(X, y)
    assert np.abs((np.append(model.intercept_, model.coef_) - fit.params) / fit.bse).max() < 1e-4


@pytest.mark.parametrize("model", [LinearRegression, LogisticRegression])
@pytest.mark.parametrize("units", [(1, 1, 1e10, 1), (1e10, 1, 1, 1), (1e-12, 1, 1e12, 1), (1, 1e9, 1e-9, 1e5)])
@pytest.mark.parametrize(("scale", "intercept"), [("max", True), ("none", True), ("none", False)])
def test_a_penalised_fit_on_very_unlike_units_has_no_slope_left(model, units, scale, intercept):
    X, y = random_classes(5)
    fit = model(l2=0.01, scale=scale, fit_intercept=intercept).fit(X * units, y)
    problem = fit.problem_
    steepness = np.sqrt(problem.design.gram.diagonal() + problem.shrink)
    close(problem.gradient(fit.weights_) / steepness, 0, atol=1e-7)


def test_ridge_matches_scikit_learn():
    X, _ = random_classes(2)
    y = X @ [1, 2, 3, 4] + 7 + np.cos(X[:, 0])
    ours, ridge = (
        LinearRegression(l2=0.3, scale="none").fit(X, y),
        linear_model.Ridge(alpha=0.3 * len(y)).fit(X, y),
    )
    close([ours.intercept_, *ours.coef_], [ridge.intercept_, *ridge.coef_])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("most_parameters", [2_000, 3], ids=["newton", "l-bfgs"])
def test_penalised_logistic_matches_scikit_learn(classes, most_parameters, monkeypatch):
    monkeypatch.setattr(exact, "MOST_PARAMETERS", most_parameters)
    X, y = random_classes(3, classes=classes)
    ours = LogisticRegression(l2=0.05, scale="none").fit(X, y)
    other = linear_model.LogisticRegression(C=1 / (2 * 0.05 * len(y)), solver="newton-cg", tol=1e-12).fit(X, y)
    close(ours.coef_, other.coef_, atol=1e-5)
    close(ours.intercept_, other.intercept_, atol=1e-5)


def test_redundant_columns_get_the_minimum_norm_answer():
    X, _ = random_classes(4, n=6, d=10)
    y = np.arange(6.0)
    close(
        LinearRegression(scale="none").fit(X, y).coef_,
        linear_model.LinearRegression().fit(X, y).coef_,
        atol=1e-10,
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("ours", "other"),
    [
        (GaussianClassifier(), LinearDiscriminantAnalysis(solver="lsqr")),
        (FisherLDA(), LinearDiscriminantAnalysis(solver="lsqr")),
        (GaussianClassifier(covariance="per_class"), QuadraticDiscriminantAnalysis()),
        (GaussianClassifier(covariance="diagonal"), GaussianNB(var_smoothing=0)),
        (GaussianClassifier(covariance="per_class", shrinkage=1.0), GaussianNB(var_smoothing=0)),
    ],
)
def test_generative_probabilities_match_scikit_learn(ours, other, classes):
    X, y = random_classes(5, n=200, classes=classes)
    close(ours.fit(X, y).predict_proba(X), other.fit(X, y).predict_proba(X), atol=1e-9)


def test_priors_shift_the_log_odds():
    X, y = random_classes(6)
    even, skewed = (GaussianClassifier(priors=priors).fit(X, y) for priors in ([0.5, 0.5], [0.2, 0.8]))
    close(skewed.decision_function(X) - even.decision_function(X), np.log(4))


def test_shrinkage_pulls_the_covariance_toward_its_diagonal():
    X, y = random_classes(7)
    plain, model = GaussianClassifier().fit(X, y), GaussianClassifier(shrinkage=0.3).fit(X, y)
    expected = 0.7 * plain.covariance_ + 0.3 * np.diag(plain.covariance_.diagonal())
    close(model.covariance_, expected)
    close(model.coef_[0], np.linalg.solve(expected, X[y == 1].mean(0) - X[y == 0].mean(0)))


def test_metrics_match_scikit_learn():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 300)
    scores = np.round(y + rng.normal(size=300), 1)  # with ties
    ranked, predicted = metrics.ranking(y == 1, scores), metrics.decide(scores)
    close(ranked.roc_area, theirs.roc_auc_score(y, scores))
    close(ranked.average_precision, theirs.average_precision_score(y, scores))
    close(metrics.row_log_losses(y, scores).mean(), theirs.log_loss(y, 1 / (1 + np.exp(-scores))))
    confusion = metrics.confusion_matrix(y, predicted, 2)
    close(confusion, theirs.confusion_matrix(y, predicted))
    close(list(metrics.class_report(confusion).values()), theirs.precision_recall_fscore_support(y, predicted))
    functions = (
        theirs.mean_squared_error,
        theirs.root_mean_squared_error,
        theirs.mean_absolute_error,
        theirs.r2_score,
    )
    close(list(metrics.regression_metrics(y, scores).values()), [function(y, scores) for function in functions])


@pytest.mark.parametrize(("n", "d"), [(50, 3), (400, 39), (400, 41), (25_000, 7)])
@pytest.mark.parametrize("offset", [0, 9, 11, 1e7])
def test_fits_match_on_both_sides_of_each_shortcut(n, d, offset):
    """Few columns or many, one block of rows or several, and columns near zero or far from it."""
    rng = np.random.default_rng(d)
    X = rng.normal(size=(n, d)) + offset
    near = X - offset
    y = (near[:, 0] + rng.logistic(size=n) > 0).astype(int)
    close(LinearRegression().fit(X, y).design_.unit, near.std(axis=0), rtol=1e-11)
    close(LinearRegression().fit(X, y).coef_, linear_model.LinearRegression().fit(near, y).coef_, atol=1e-10)
    for ours, other in [
        (LogisticRegression(), linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)),
        (GaussianClassifier(), LinearDiscriminantAnalysis(solver="lsqr")),
        (GaussianClassifier(covariance="per_class"), QuadraticDiscriminantAnalysis()),
        (GaussianClassifier(covariance="diagonal"), GaussianNB(var_smoothing=0)),
    ]:
        close(ours.fit(X, y).predict_proba(X), other.fit(near, y).predict_proba(near), atol=1e-6)


def test_naive_bayes_keeps_the_variances_of_classes_that_lie_far_apart():
    y = np.arange(50_000) % 2
    X = np.random.default_rng(0).normal(size=(len(y), 1)) + 1e4 * y[:, None]
    ours = GaussianClassifier(covariance="diagonal").fit(X, y)
    close(ours.covariance_.ravel(), GaussianNB(var_smoothing=0).fit(X, y).var_.ravel(), rtol=1e-5)


@pytest.mark.parametrize("labels", [(0, 1, 2), (1, 2, 3), (0, 2, 5), (-1, 0, 1), (0, 1, 300)])
def test_whole_number_labels_come_back_as_they_were_given(labels):
    X, y = random_classes(4, classes=3)
    y = np.array(labels, dtype=np.int16)[y]
    assert FisherLDA().fit(X, y).predict(X).tolist() == LinearDiscriminantAnalysis().fit(X, y).predict(X).tolist()


def test_naive_bayes_on_adult_differs_from_scikit_learns_only_by_its_smoothing():
    data = adult()
    X, y, X_test = np.asarray(data.X_train), data.y_train, np.asarray(data.X_test)
    varied = (X[y == 0].var(axis=0) > 0) & (X[y == 1].var(axis=0) > 0)
    ours, other = GaussianClassifier(covariance="diagonal"), GaussianNB(var_smoothing=0)
    close(ours.fit(X[:, varied], y).predict(X_test[:, varied]), other.fit(X[:, varied], y).predict(X_test[:, varied]))
    # The smoothing is a share of the widest column's variance, so that column's unit decides the accuracy.
    thousands = np.where(np.array(data.feature_names) == "fnlwgt", 1000, 1)
    scores = [GaussianNB(var_smoothing=1e-12).fit(X / u, y).score(X_test / u, data.y_test) for u in (1, thousands)]
    assert scores == pytest.approx([0.78, 0.64], abs=0.01)
