"""A row's weight counts as repeats of it. A class's weight counts in the loss."""

import numpy as np
import pytest
from sklearn import linear_model

from linear_playground.core import (
    DataError,
    FisherLDA,
    GaussianClassifier,
    LeastSquaresClassifier,
    LinearRegression,
    LogisticRegression,
    OneVsOne,
    path,
)
from tests.tables import FAMILY, fitted, generated, kinds, random_classes, random_numbers

close = np.testing.assert_allclose
X, MEASURED, COUNTS = random_numbers(0)
REPEATS = np.random.default_rng(0).integers(0, 4, len(X))


def both(model, y, X=X):
    return model.unfitted().fit(X, y, sample_weight=REPEATS), model.unfitted().fit(
        X.repeat(REPEATS, 0), y.repeat(REPEATS)
    )


@pytest.mark.parametrize(("model", "target"), FAMILY)
@pytest.mark.parametrize(
    "more",
    [{}, {"l2": 0.1}, {"l1": 0.05, "scale": "max"}, {"solver": "momentum", "eta": 0.01, "l1": 0.05, "epochs": 9}],
)
def test_weights_give_what_repeated_rows_give(model, target, more):
    y = target(MEASURED, COUNTS)
    weighted, repeated = both(model.unfitted(**more), y)
    close(weighted.summary(), repeated.summary(), rtol=1e-4, atol=1e-6)
    for curve in ("train_loss", "train_score"):
        close(getattr(weighted.history_, curve)[-1], getattr(repeated.history_, curve)[-1], rtol=1e-6)
    close(weighted.score(X, y, REPEATS), weighted.history_.train_score[-1])
    close(weighted.mean_loss(X, y, REPEATS), weighted.history_.train_loss[-1])


@pytest.mark.parametrize(
    "model",
    [
        *(GaussianClassifier(covariance=kind, unbiased=True) for kind in ("shared", "per_class", "diagonal")),
        FisherLDA(),
        FisherLDA(within="equal", shrinkage=0.2),
        LeastSquaresClassifier(),
        OneVsOne(LogisticRegression(l2=0.1)),
    ],
)
def test_the_other_classifiers_count_weights_as_repeats_too(model):
    weighted, repeated = both(model, COUNTS % 3)
    close(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-8)
    assert all(finding.message for finding in weighted.findings_)


def test_nearly_dependent_columns_and_paths_count_weights_as_repeats():
    powers = (10 + X[:, :1]) ** np.arange(1, 8)
    weighted, repeated = both(LinearRegression(), MEASURED, powers)
    close(weighted.predict(powers), repeated.predict(powers), atol=1e-6)
    found = path(LinearRegression(), X, MEASURED, sample_weight=REPEATS)
    close(found.coefs, path(LinearRegression(), X.repeat(REPEATS, 0), MEASURED.repeat(REPEATS)).coefs, atol=1e-9)


@pytest.mark.parametrize(("model", "target"), FAMILY)
@pytest.mark.parametrize("batch_size", [1, 16])
def test_auto_eta_copes_with_one_very_heavy_row(model, target, batch_size):
    y, weights = target(MEASURED, COUNTS), np.append(60, np.ones(len(X) - 1))
    run = model.unfitted(solver="descent", batch_size=batch_size, epochs=2000).fit(X, y, sample_weight=weights)
    assert {finding.kind for finding in run.diagnosis_.training.findings} <= {"unfinished"}
    assert run.history_.train_loss[-1] < 1.25 * run.problem_.optimum.loss


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("class_weight", ["balanced", {0: 5}])
def test_class_weights_match_scikit_learn_and_show_no_p_values(classes, class_weight):
    X, y = random_classes(1, n=300, classes=6)
    y = np.minimum(y, classes - 1)
    ours = LogisticRegression(class_weight=class_weight).fit(X, y, validation=(X, y))
    other = linear_model.LogisticRegression(C=np.inf, class_weight=class_weight, solver="newton-cg", tol=1e-12)
    close(ours.predict_proba(X), other.fit(X, y).predict_proba(X), atol=1e-6)
    assert ours.summary()["p_value"].isna().all()
    close(ours.history_.test_loss, ours.history_.train_loss)
    assert ours.history_.train_score[-1] == pytest.approx(ours.score(X, y))


def test_balanced_classes_cure_a_rare_class_that_is_never_found():
    data = generated("blobs", n=2000, balance=0.05, separation=1.3)
    assert kinds(fitted(LogisticRegression(), data)) == ["imbalanced"]
    assert kinds(fitted(LogisticRegression(class_weight="balanced"), data)) == []


@pytest.mark.parametrize("model", [LinearRegression(), LogisticRegression(), FisherLDA()])
@pytest.mark.parametrize("weights", [[1, -1, 1, 1], [0, 0, 0, 0], [1, 0, 0, 0], [1, 1], [1, np.nan, 1, 1], "abcd", 2])
def test_bad_row_weights_are_refused(model, weights):
    with pytest.raises(DataError):
        model.fit([1, 2, 3, 4], [0, 1, 0, 1], sample_weight=weights)


@pytest.mark.parametrize("class_weight", ["even", {"x": 2}, {0: -1}, {0: 0}, {0: "2"}, [1, 2]])
def test_bad_class_weights_are_refused(class_weight):
    with pytest.raises(DataError, match="class_weight"):
        LogisticRegression(class_weight=class_weight).fit([1, 2, 3, 4], [0, 1, 0, 1])
