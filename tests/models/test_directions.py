"""Fisher's criterion along any direction, the classifier that goes with it, and least squares on indicators."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from linear_playground.core import (
    DataError,
    Finding,
    FisherLDA,
    GaussianClassifier,
    LeastSquaresClassifier,
    LinearRegression,
)
from linear_playground.core.words import Text

SETTINGS = [{}, {"within": "equal"}, {"shrinkage": 0.3}]


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("rows", [slice(None), slice(50, None)])
def test_a_turned_model_is_bayes_rule_on_the_projection(settings, rows):
    X, y = (part[rows] for part in load_iris(return_X_y=True))
    w = np.array([1.0, -2.0, 0.3, 0.5])
    fisher = FisherLDA(**settings).fit(X, y)
    turned, rule = fisher.along(w), GaussianClassifier().fit(X @ w, y)
    assert turned.predict_proba(X) == pytest.approx(rule.predict_proba(X @ w))
    assert turned.coef_ == pytest.approx(rule.coef_ * w)
    assert turned.criterion_ == pytest.approx([w @ fisher.between_ @ w / (w @ fisher.within_ @ w)])
    assert np.ptp(turned.direction_ / w) == pytest.approx(0, abs=1e-9)
    assert fisher.along(fisher.direction_).scalings_[:, 0] == pytest.approx(fisher.scalings_[:, 0])


def test_a_useless_direction_has_findings_of_its_own():
    X = np.random.default_rng(0).normal(size=(400, 2))
    fisher = FisherLDA().fit(X, X[:, 0] > 0)
    assert not fisher.findings_
    assert [finding.kind for finding in fisher.along([0, 1]).findings_] == ["no_skill"]
    assert fisher.along([0, 0]).predict_proba(X[:1])[0] == pytest.approx(fisher.priors_)
    with pytest.raises(DataError):
        fisher.along([1, 2, 3])


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0, 0], [1, 3]], [0, 1]),
        ([[0, 0], [1, 3], [4, 1]], [0, 1, 2]),
        ([[0, 1], [0, 2], [1, 1], [1, 3]], [0, 0, 1, 1]),
        ([[0, 0], [0, 0], [2, 1], [2, 1]], [0, 0, 1, 1]),
        ([[1, 1], [1, 1]], [0, 1]),
    ],
)
def test_no_direction_beats_fishers(X, y, settings):
    fisher, angles = FisherLDA(**settings).fit(X, y), np.radians(np.arange(180))
    values = fisher.criterion(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert (values >= 0).all()
    assert values.max() <= fisher.criterion_.max(initial=0) * (1 + 1e-12)
    assert fisher.criterion(fisher.scalings_.T) == pytest.approx(fisher.criterion_)


def test_the_least_squares_classifier_fits_each_indicator():
    X, y = load_wine(return_X_y=True)
    fits = np.column_stack([LinearRegression().fit(X, y == k).predict(X) for k in range(3)])
    assert LeastSquaresClassifier().fit(X, y).decision_function(X) == pytest.approx(fits)
    design = LinearRegression(scale="none").fit(X, y).design_
    assert LeastSquaresClassifier().learn(design, y == 1).decision_function(X) == pytest.approx(4 * fits[:, 1] - 2)


def test_a_finding_writes_its_fields_and_leaves_braces_in_names_alone():
    fields = {"names": ["{a}", "b"], "loss": 0.12345, "rows": 1200, "share": 0.5}
    finding = Finding("k", Text("{names}: {loss}, {rows}, {rows:#row}, {share:.0%}.", **fields))
    assert finding.message == "“{a}” and “b”: 0.123, 1,200, 1,200 rows, 50%."
    assert finding.adding(Text("{plain")).fields == fields
