"""The models are scikit-learn estimators, and `core` runs wherever it is installed."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import check_estimator

from linear_playground.core import (
    DataError,
    FisherLDA,
    GaussianClassifier,
    LeastSquaresClassifier,
    LinearRegression,
    LogisticRegression,
    OneVsOne,
    OneVsRest,
    PoissonRegression,
)
from tests.tables import ROOT, random_classes, random_numbers

ALL = {
    "check_fit1d": "A flat X is one column, so that a first example can be typed as two lists.",
    "check_supervised_y_2d": "A y of one column is taken as it is meant, without a warning.",
}
REGRESSION = {"check_regressors_no_decision_function": "Every model gives its scores w·x + b under one name."}
LDA = {"check_sample_weight_equivalence_on_dense_data": "Its table has tied values of J, so any rotation is right."}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "excused"),
    [
        (LinearRegression(), REGRESSION),
        (PoissonRegression(), REGRESSION),
        (LogisticRegression(), {}),
        (GaussianClassifier(), {}),
        (GaussianClassifier(covariance="diagonal"), {}),
        (FisherLDA(), LDA),
        (LeastSquaresClassifier(), {}),
        (OneVsRest(LogisticRegression()), {}),
        (OneVsOne(LogisticRegression()), {}),
    ],
)
def test_scikit_learns_checks_pass_but_for_those_with_a_reason(model, excused):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed - set(LDA) == set(ALL | excused) - set(LDA)  # rounding decides that one
    assert failed <= set(ALL | excused)


def test_pipelines_cross_validation_and_grid_search_work():
    X, y, _ = random_numbers(0)
    scores = [
        cross_val_score(make_pipeline(PolynomialFeatures(2), model), X, y)
        for model in (LinearRegression(), linear_model.LinearRegression())
    ]
    np.testing.assert_allclose(*scores)
    X, y = random_classes(0, classes=3)
    search = GridSearchCV(OneVsRest(LogisticRegression()), {"model__l2": [1e3, 0.01]}, scoring="neg_log_loss").fit(X, y)
    assert search.best_params_ == {"model__l2": 0.01}
    projected = make_pipeline(FisherLDA(), GaussianClassifier()).fit(X, y)
    np.testing.assert_allclose(projected.predict_proba(X), FisherLDA().fit(X, y).predict_proba(X))
    with pytest.raises(DataError, match="no setting 'alpha'"):
        LinearRegression().set_params(alpha=1)


def python(code, cwd, **environment):
    done = subprocess.run([sys.executable, "-c", code], cwd=cwd, env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_short_name_gives_the_same_modules_and_loads_neither_numba_nor_scikit_learn():
    code = """
import sys, core
core.LinearRegression().fit([1, 2, 3], [1, 2, 4]).summary()
assert not {"numba", "sklearn"} & set(sys.modules)
import core.solvers.minibatch as short, linear_playground.core.solvers.minibatch as long
assert short is long and core is sys.modules["linear_playground.core"]
"""
    python(code, ROOT)


def test_descent_runs_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "linear_playground"
    shutil.copytree(ROOT / "core", package / "core", ignore=shutil.ignore_patterns("__pycache__"))
    # A file in a folder's place stops even root from writing there.
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (package / "__init__.py").touch()
    code = f"""
from linear_playground import core
assert core.__file__.startswith({str(tmp_path)!r})
assert round(core.LinearRegression(solver="descent").fit([1, 2, 3], [2, 4, 6]).coef_[0], 6) == 2
"""
    nowhere = str(package / "__init__.py" / "home")
    python(code, tmp_path, HOME=nowhere, XDG_CACHE_HOME=nowhere, NUMBA_CACHE_DIR=nowhere)
    assert not list(tmp_path.rglob("*.nbi"))
