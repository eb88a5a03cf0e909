import numpy as np
import pytest
from sklearn import linear_model, multiclass

from linear_playground.core import (
    DataError,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    OneVsOne,
    OneVsRest,
)
from tests.tables import fitted, kinds, random_classes, sample

close = np.testing.assert_allclose
THEIRS = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)


@pytest.mark.parametrize("classes", [2, 4])
def test_both_reductions_match_scikit_learn(classes):
    X, y = random_classes(0, classes=classes)
    y = np.array(list("dcba"))[y]
    rest, theirs = OneVsRest(LogisticRegression()).fit(X, y), multiclass.OneVsRestClassifier(THEIRS).fit(X, y)
    close(rest.decision_function(X), theirs.decision_function(X), atol=1e-6)
    close(rest.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    pairs, theirs = OneVsOne(LogisticRegression()).fit(X, y), multiclass.OneVsOneClassifier(THEIRS).fit(X, y)
    assert pairs.predict(X).tolist() == theirs.predict(X).tolist()
    if classes > 2:
        close(pairs.decision_function(X), theirs.decision_function(X), atol=1e-6)
    assert len(pairs.summary()) == 5 * classes * (classes - 1) / 2
    assert not pairs.model.__sklearn_is_fitted__()


def test_pairs_that_agree_with_one_model_give_its_probabilities():
    X, y = random_classes(1, classes=4)
    whole = GaussianClassifier(covariance="per_class")
    pairs = OneVsOne(whole).fit(X, y)
    close(pairs.predict_proba(X), whole.fit(X, y).predict_proba(X), atol=1e-9)
    assert not pairs.undecided(X).any()


def test_the_middle_of_three_classes_is_claimed_by_none():
    corners = np.repeat([[0, 2], [-2, -1], [2, -1]], 60, axis=0)
    X, y = corners + np.random.default_rng(0).normal(size=corners.shape), np.repeat([0, 1, 2], 60)
    assert OneVsRest(LogisticRegression()).fit(X, y).undecided([[0, 0], [0, 2], [0, -9]]).tolist() == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize("reduction", [OneVsRest, OneVsOne])
def test_a_contests_finding_has_a_fix_for_the_inner_model(reduction):
    data = sample("wine", "cultivar")
    model = fitted(reduction(LogisticRegression()), data)
    assert kinds(model)[0] == "separable"
    assert "“0”" in model.findings_[0].message
    assert "separable" not in kinds(fitted(model.unfitted(**model.findings_[0].fix), data))


@pytest.mark.parametrize("inner", [LinearRegression(), "logistic", LogisticRegression(class_weight={0: 2})])
def test_a_model_that_cannot_hold_the_contests_is_refused(inner):
    with pytest.raises(DataError):
        OneVsRest(inner).fit(*random_classes(2, classes=3))
