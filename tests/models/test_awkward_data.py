import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linear_playground.core import (
    DataError,
    FisherLDA,
    GaussianClassifier,
    LeastSquaresClassifier,
    LinearRegression,
    LogisticRegression,
    prepare,
)
from tests.tables import adult, fitted, kinds, random_classes

close = np.testing.assert_allclose
CLASSIFIERS = [
    LogisticRegression(),
    *(GaussianClassifier(covariance=c, shrinkage=s) for c in ("shared", "per_class", "diagonal") for s in (0.0, 0.2)),
    *(FisherLDA(within=w, shrinkage=s) for w in ("pooled", "equal") for s in (0.0, 0.2)),
]
EXACT = [LinearRegression(), *CLASSIFIERS]


@pytest.mark.parametrize("model", EXACT)
@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(2, 4), st.floats(-9, 9), st.floats(-1e4, 1e4))
def test_row_order_units_and_offsets_change_no_prediction(model, seed, classes, power, offset):
    X, y = random_classes(seed, classes=classes)
    order, changed = np.random.default_rng(seed).permutation(len(y)), X.copy()
    changed[:, 0] = (X[:, 0] + offset) * 10**power
    before = X.copy(), y.copy()
    expected = model.fit(X, y).decision_function(X)
    assert np.array_equal(X, before[0])
    assert np.array_equal(y, before[1])
    close(model.fit(changed[order], y[order]).decision_function(changed), expected, atol=1e-5, rtol=1e-6)


def awkward(case):
    rng = np.random.default_rng(0)
    n, d = (12, 40) if case == "wide" else (90, 3)
    y = np.arange(n) % 2
    X = rng.normal(size=(n, d)) + 3 * y[:, None]
    if case == "dead pixels":
        X = np.column_stack([X, np.zeros(n), np.full(n, 0.1), np.arange(n) == 4])
    if case == "one row":
        X, y = np.vstack([X, [9, 9, 9]]), np.append(y, 2)
    if case == "float32":
        X = np.column_stack([X, X[:, 0] * 1.8 + 32]).astype(np.float32)
    return ((X * 1e15).astype(np.int64) + 4 * 10**18 if case == "large integers" else X), y


@pytest.mark.parametrize(
    "model", [*EXACT, LogisticRegression(solver="descent", batch_size=1), LinearRegression(solver="adam")]
)
@pytest.mark.parametrize("case", ["dead pixels", "one row", "wide", "float32", "large integers"])
def test_awkward_data_gives_a_sound_answer(model, case):
    X, y = awkward(case)
    assert model.fit(X, y).score(X, y) > (0.8 if isinstance(model, LinearRegression) else 0.95)
    assert len(model.summary()) >= X.shape[1]
    assert all(finding.message for finding in model.findings_)
    if not isinstance(model, LinearRegression):
        probabilities = model.predict_proba(np.vstack([X, X * 1e3]))
        close(probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("model", EXACT)
def test_columns_that_never_vary_predict_the_mean_or_the_prior(model):
    model.fit(np.ones((4, 2)), [0, 1, 1, 1])
    close(
        model.predict([[1, 1]]) if isinstance(model, LinearRegression) else model.predict_proba([[1, 1]])[:, 1],
        0.75,
    )


@pytest.mark.parametrize("scale", ["standard", "max", "none"])
def test_timestamps_keep_their_slope(scale):
    x, y = 1.7e9 + np.array([0, 60, 120, 180]), [1, 3, 5, 7]
    model = LinearRegression(scale=scale).fit(x, y)
    close(model.coef_, [1 / 30], rtol=1e-8)
    close(model.predict(x), y, rtol=1e-13 if scale == "standard" else 1e-7)


@pytest.mark.parametrize("model", [LinearRegression(), LogisticRegression()])
def test_a_tiny_unit_keeps_the_p_values(model):
    X, y = random_classes(1)
    close(
        model.fit(X * [1e-8, 1, 1, 1], y).summary()["p_value"],
        model.fit(X, y).summary()["p_value"],
        rtol=1e-6,
    )


@pytest.mark.parametrize("model", [LinearRegression(), LogisticRegression(), GaussianClassifier(), FisherLDA()])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_celsius_and_fahrenheit_predict_as_one_column(model, dtype):
    X, y = random_classes(2, d=2)
    frame = pd.DataFrame({"C": X[:, 0], "wind": X[:, 1], "F": X[:, 0] * 1.8 + 32}).astype(dtype)
    expected = model.fit(X, y).decision_function(X)
    close(model.fit(frame, y).decision_function(frame), expected, atol=1e-4)
    (note,) = (finding for finding in model.findings_ if finding.kind == "collinear")
    assert note.fields["copies"] == ["C", "F"]
    if "std_err" in model.summary():
        assert model.summary()["std_err"].notna().to_dict() == {
            "intercept": False,
            "C": False,
            "wind": True,
            "F": False,
        }


def test_all_eight_powers_of_a_year_count():
    year = np.arange(1990, 2021)
    data = prepare(
        pd.DataFrame({"year": year, "y": ((year - 2005) / 10) ** 8 + np.sin(year)}),
        "y",
        degree=8,
        test_fraction=0,
    )
    model = fitted(LinearRegression(), data)
    assert data.feature_names[-1] == "(year − 2005)⁸"
    assert model.summary()["std_err"].notna().sum() == 9
    close(model.predict(data.X_train), np.polynomial.Polynomial.fit(year, data.y_train, 8)(year), atol=1e-8)


def test_separable_classes_end_with_finite_weights_and_no_p_values():
    model = LogisticRegression().fit([1, 2, 3, 4], [0, 0, 1, 1])
    assert model.predict([1, 2, 3, 4]).tolist() == [0, 0, 1, 1]
    assert np.isfinite(model.coef_).all()
    assert kinds(model) == ["separable"]
    assert model.summary()["p_value"].isna().all()


def test_a_level_with_one_outcome_loses_only_its_own_error():
    model = fitted(LogisticRegression(), adult())
    assert all(finding.is_note for finding in model.findings_)
    (note,) = (finding for finding in model.findings_ if finding.kind == "separated_level")
    assert "workclass = Without-pay" in note.fields["columns"]
    errors = model.summary()["std_err"]
    assert np.isnan(errors[["workclass = Without-pay", "native_country = Holand-Netherlands"]]).all()
    assert errors[["age", "sex = Female", "workclass = Local-gov", "native_country = Mexico"]].gt(0).all()


def test_a_far_outlier_is_not_mistaken_for_separation():
    X, y = random_classes(3, d=1)
    X[0] = 1e5 * np.sign(X[y == 0].mean() - X[y == 1].mean())
    model = LogisticRegression().fit(X, y)
    close(model.summary()["std_err"], LogisticRegression().fit(X[1:], y[1:]).summary()["std_err"], rtol=1e-3)


@pytest.mark.parametrize("model", [FisherLDA(), GaussianClassifier()])
def test_a_column_constant_within_classes_decides(model):
    X, y = [[0, 1], [0, 2], [1, 1], [1, 3]], list("AABB")
    assert model.fit(X, y).predict(X).tolist() == y
    assert abs(model.coef_[0, 0]) > 1e6 * abs(model.coef_[0, 1])


@pytest.mark.parametrize("model", CLASSIFIERS[1:])
def test_a_far_point_does_not_underflow(model):
    close(model.fit([-1, 0, 1, 1, 2, 3], [0, 0, 0, 1, 1, 1]).predict_proba([60]), [[0, 1]], atol=1e-12)


@pytest.mark.parametrize("within", ["pooled", "equal"])
def test_each_scatter_convention_matches_its_formula(within):
    A, B = np.array([[0, 0], [4, 1], [1, 0], [5, 2], [2, 1], [3, 0.5]]), np.array([[2, 3], [2.5, 7]])
    S_w = sum(np.cov(rows.T, bias=True) * (len(rows) if within == "pooled" else 1) for rows in (A, B))
    model = FisherLDA(within=within).fit(np.vstack([A, B]), [0] * 6 + [1] * 2)
    close(model.within_, S_w)
    close(model.direction_, np.linalg.solve(S_w, B.mean(0) - A.mean(0)))


@pytest.mark.parametrize("model", [LogisticRegression(), GaussianClassifier(), FisherLDA()])
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, 2, 3], [1, 1, 1], "one class"),
        ([1], [1], "two rows"),
        ([], [], "two rows"),
        ([1, np.nan, 3], [0, 1, 1], "NaN"),
        ([1, 2, 3], [0, np.nan, 1], "NaN"),
        (["a", "b"], [0, 1], "numbers only"),
        ([1, 2, 3], [0, 1], "each of the 3 rows"),
        ([1, 2, 3], [0, [1, 1], 1], "each of the 3 rows"),
        ([1, 2, 3], pd.Series([0, [1, 1], 1]), "each of the 3 rows"),
        ([[1], [2, 3], [4]], [0, 1, 1], "one length"),
    ],
)
def test_bad_data_is_named(model, X, y, cause):
    with pytest.raises(DataError, match=cause):
        model.fit(X, y)


@pytest.mark.parametrize(
    "setting",
    [
        {"solver": "sgd"},
        {"eta": -1},
        {"epochs": 1.5},
        {"batch_size": 0},
        {"l2": np.nan},
        {"l1": -1},
        {"loss": "absolute"},
        {"delta": 0},
        {"init": [1]},
        {"scale": "z"},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(DataError, match=next(iter(setting))):
        replace(LinearRegression(solver="descent"), **setting).fit([1, 2, 3], [1, 2, 4])


def test_named_columns_are_matched_by_name():
    X, y = random_classes(4, d=2)
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = pickle.loads(pickle.dumps(LinearRegression().fit(frame, y)))
    close(model.predict(frame[["b", "a"]]), model.predict(X))
    with pytest.raises(DataError, match="fitted on"):
        model.predict(frame.rename(columns={"a": "c"}))
    with pytest.raises(DataError, match="not been fitted"):
        LinearRegression().predict(X)


@pytest.mark.parametrize("model", [LinearRegression(), LogisticRegression(), GaussianClassifier(), FisherLDA()])
def test_series_are_columns_and_a_failed_fit_loses_nothing(model):
    x, y = pd.Series([1.0, 2, 3, 4, 5, 6]), pd.Series([0, 0, 1, 0, 1, 1])
    with pytest.raises(DataError, match="not been fitted"):
        replace(model).summary()
    score = model.fit(x, y).score(x, y)
    for bad in ((x, y[:2]), (pd.Series(pd.date_range("2024", periods=6)), y)):
        with pytest.raises(DataError):
            model.fit(*bad)
    assert model.score(x, y) == score


def test_labels_of_another_type_are_named_and_not_scored_as_wrong():
    with pytest.raises(DataError, match="not among the training classes"):
        GaussianClassifier().fit([1, 2, 3, 4], [0, 0, 1, 1]).score([1, 4], ["0", "1"])


@pytest.mark.parametrize("model", EXACT)
def test_a_ragged_y_is_refused_wherever_it_is_passed(model):
    x, y, ragged = [1, 2, 3, 4], [0, 1, 0, 1], [0, [1, 1], 0, 1]
    for call in (lambda: model.fit(x, ragged), lambda: model.fit(x, y, (x, ragged)), lambda: model.score(x, ragged)):
        model.fit(x, y)
        with pytest.raises(DataError):
            call()


def test_a_float32_column_does_not_coarsen_the_others():
    rng = np.random.default_rng(0)
    start, seconds = 1.7e9 + rng.uniform(0, 3e7, 500), rng.uniform(0, 100, 500)
    frame = pd.DataFrame({"start": start, "end": start + seconds, "other": rng.normal(size=500).astype(np.float32)})
    assert LinearRegression().fit(frame, seconds).score(frame, seconds) == pytest.approx(1)


@pytest.mark.parametrize("model", EXACT)
def test_columns_that_share_a_name_must_keep_their_order(model):
    X, y = random_classes(0, d=3)
    frame = pd.DataFrame(X, columns=["a", "a", "b"])
    close(model.fit(frame, y).decision_function(frame), model.decision_function(X))
    with pytest.raises(DataError, match="share a name"):
        model.predict(frame.iloc[:, [2, 0, 1]])


@pytest.mark.parametrize("scale", ["none", "max"])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_more_columns_than_rows_fit_exactly_in_any_units(scale, intercept, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(10, 12 + 3 * seed)), rng.normal(size=10)
    X *= 10.0 ** (rng.choice([-9, 9], X.shape[1]) if seed % 2 else rng.uniform(-9, 9, X.shape[1]))
    if seed > 3:
        X = np.column_stack([X[:, :9], X[:, :9], 1e-9 * rng.normal(size=10)])
    close(LinearRegression(scale=scale, fit_intercept=intercept).fit(X, y).predict(X), y, atol=1e-7)


@pytest.mark.parametrize("model", [LogisticRegression(), GaussianClassifier(), FisherLDA(), LeastSquaresClassifier()])
def test_three_million_rows_of_fifty_classes_are_refused_before_their_scores_are_made(model):
    X, y = np.zeros((3_000_000, 2)), np.arange(3_000_000) % 50
    X[:, 0] = y
    tracemalloc.start()
    with pytest.raises(DataError, match="at most 1,000,000 rows"):
        model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6


def test_many_rows_of_many_classes_are_predicted_in_blocks():
    y = np.arange(500) % 50
    model, X = FisherLDA().fit(y + np.cos(np.arange(500)) / 9, y), np.arange(600_000) % 50
    tracemalloc.start()
    predicted = model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (predicted == X).all()
    assert peak < 600_000 * 50 * 8 / 1.5


def test_with_no_spread_left_lda_decides_as_the_shared_gaussian_does():
    X, y = random_classes(0, n=9, d=30, classes=3)
    new = np.random.default_rng(0).normal(size=(50, 30)) * X.std()
    assert FisherLDA().fit(X, y).predict(new).tolist() == GaussianClassifier().fit(X, y).predict(new).tolist()


@pytest.mark.parametrize("weighted", [False, True])
def test_the_careful_basis_is_found_within_one_copy_of_the_rows(weighted):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 2, (300_000, 3))
    X = np.column_stack([*(x**power for power in range(1, 8)), x[:, 0], np.ones(len(x))])
    design = LinearRegression().pose(X, x[:, 0], sample_weight=x[:, 1] if weighted else None).design
    tracemalloc.start()
    columns = design.basis.columns
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert columns is not design.Z
    assert peak < 1.5 * design.Z.nbytes
    close(design.projection(columns.T), np.eye(22), atol=1e-7)


@pytest.mark.parametrize(("classes", "chance"), [(2, 1 / 2), (3, 1 / 3)])
def test_zeros_without_an_intercept_leave_every_class_as_likely(classes, chance):
    model = LogisticRegression(fit_intercept=False).fit(np.zeros((30, 2)), np.arange(30) % classes)
    assert model.summary()["std_err"].isna().all()
    close(model.predict_proba([[1.0, 2.0]]), chance)
