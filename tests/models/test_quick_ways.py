"""Large, wide and ill-conditioned data each take a quicker way, which must end where the plain one does."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn import linear_model

from linear_playground.core import GaussianClassifier, LinearRegression, LogisticRegression, PoissonRegression, path
from linear_playground.core.arrays import median
from linear_playground.core.linalg.design import Design

close = np.testing.assert_allclose


def table(rows, columns, condition=3.0):
    """Columns whose widest direction has about `condition` times the spread of their narrowest, and a score."""
    rng = np.random.default_rng(rows + columns)
    turn = np.linalg.qr(rng.normal(size=(columns, columns)))[0]
    X = rng.normal(size=(rows, columns)) * np.geomspace(1, 1 / condition, columns) @ turn
    score = X @ rng.normal(size=columns)
    return X + rng.normal(size=columns), score / score.std(), rng


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("rows", "columns", "condition"), [(400, 70, 3), (400, 70, 100), (400, 70, 3e4), (400, 9, 1e5), (40, 90, 3)]
)
def test_a_basis_is_uncorrelated_and_knows_its_condition(rows, columns, condition, weighted):
    X, _, rng = table(rows, columns, condition)
    design = Design(X, row_weights=rng.uniform(0.5, 2, rows) if weighted else None)
    roots = np.sqrt((design.row_weights if weighted else np.ones(rows)) / rows)[:, None]
    Q, rank = roots * design.Z @ design.basis.to_weights, min(rows, columns + 1)
    close(Q.T @ Q, np.eye(rank), atol=1e-9)
    singular = np.linalg.svd(roots * design.Z[:, 1:], compute_uv=False)[: rank - 1]
    close(design.basis.condition, singular[0] / singular[-1], rtol=0.25)


@pytest.mark.parametrize("intercept", [False, True])
def test_a_wide_ridge_and_its_path_match_scikit_learn(intercept):
    X, y, rng = table(30, 80)
    X[1], repeats, strengths = X[0], rng.integers(1, 4, 30), [10, 0.01, 1e-7]
    model = LinearRegression(scale="none", fit_intercept=intercept)
    found = path(model, X, y, "l2", strengths, sample_weight=repeats)
    for l2, coefs, constant in zip(strengths, found.coefs, found.intercepts, strict=True):
        other = linear_model.Ridge(l2 * repeats.sum(), fit_intercept=intercept, solver="svd").fit(X, y, repeats)
        close([constant, *coefs], [other.intercept_, *other.coef_], atol=1e-8)
        close(model.unfitted(l2=l2).fit(X, y, sample_weight=repeats).coef_, other.coef_, atol=1e-8)


@pytest.mark.parametrize(("rows", "columns", "classes"), [(3_000, 90, 2), (1_000, 50, 4), (60, 700, 3)])
def test_a_large_penalised_logistic_fit_matches_scikit_learn(rows, columns, classes):
    X, score, rng = table(rows, columns)
    y = (np.outer(score, range(classes)) + rng.gumbel(size=(rows, classes))).argmax(axis=1)
    other = linear_model.LogisticRegression(C=1 / (2 * 0.01 * rows), solver="newton-cg", tol=1e-10).fit(X, y)
    close(LogisticRegression(l2=0.01, scale="none").fit(X, y).coef_, other.coef_, atol=2e-6)


def test_a_large_penalised_poisson_fit_matches_scikit_learn():
    X, score, rng = table(3_000, 90)
    y = rng.poisson(np.exp(score))
    other = linear_model.PoissonRegressor(alpha=0.01, solver="newton-cholesky", tol=1e-10).fit(X, y)
    ours = PoissonRegression(l2=0.01, scale="none").fit(X, y)
    close(ours.predict(X), other.predict(X), rtol=1e-5)


def test_many_columns_with_a_covariance_for_each_class_score_as_their_normal_densities():
    X, score, _ = table(900, 130)
    y = (score > np.median(score)).astype(int)
    logs = [multivariate_normal(X[y == k].mean(axis=0), np.cov(X[y == k].T, bias=True)).logpdf(X) for k in (0, 1)]
    X = np.insert(X, 5, 1.0, axis=1)
    close(GaussianClassifier(covariance="per_class").fit(X, y).decision_function(X), logs[1] - logs[0], atol=1e-8)


@pytest.mark.parametrize("size", [1, 2, 7, 100])
def test_the_median_is_numpys(size):
    values = np.random.default_rng(size).normal(size=size)
    assert median(values, None) == np.median(values)
