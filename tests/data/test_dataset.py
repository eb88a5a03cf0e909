"""What a data set offers beyond X and y: the way back, folds, sweeps and an identity."""

import numpy as np
import pytest

from linear_playground.core import DataError, LinearRegression, prepare
from tests.data.tables import mixed

ROWS = mixed()


@pytest.mark.parametrize(("name", "back"), [("log", np.exp), ("log1p", np.expm1), ("sqrt", np.square)])
def test_the_mean_is_the_inverse_averaged_over_the_residuals(name, back):
    data = prepare(ROWS, formula=f"{name}(y) ~ x", weights="k")
    predictions, residuals = np.array([1.0, 2.5]), data.y_train - data.y_train.mean() + 0.1
    expected = np.average(back(predictions[:, None] + residuals), axis=1, weights=data.weights_train)
    np.testing.assert_allclose(data.target.mean(predictions, residuals, data.weights_train), expected)
    np.testing.assert_allclose(data.target.inverse(data.y_test), data.raw_test)
    np.testing.assert_array_equal(data.raw_train, ROWS.y[data.train_rows])


def test_the_corrected_mean_is_unbiased_on_fresh_rows():
    data = prepare(mixed(20_000), formula="log(y) ~ x + z")
    model = LinearRegression().fit(data.X_train, data.y_train)
    logs, residuals = model.predict(data.X_test), data.y_train - model.predict(data.X_train)
    assert data.target.mean(logs, residuals).mean() == pytest.approx(data.raw_test.mean(), rel=0.03)
    assert data.target.inverse(logs).mean() < 0.88 * data.raw_test.mean()


def test_charts_get_one_base_column_and_a_finite_grid():
    encoder = prepare(ROWS, formula="y ~ log(x) + I(x**2)").encoder
    grid = np.array([[-1.0], [0.0], [2.0]])
    assert (encoder.base_names, encoder.straight) == (["x"], False)
    assert list(encoder.defined(grid)) == [False, False, True]
    np.testing.assert_allclose(encoder.expand(grid)[:, 0], np.log([encoder.features[0].low] * 2 + [2]))
    assert [(o.term, o.sources, o.function) for o in encoder.origins] == [
        ("log(x)", ("x",), "log"),
        ("I(x**2)", ("x",), "other"),
    ]


@pytest.mark.parametrize("degree", [1, 3])
def test_without_a_formula_the_base_is_a_view_of_x(degree):
    data = prepare(ROWS, degree=degree)
    assert np.shares_memory(data.base_train, data.X_train)


@pytest.mark.parametrize("settings", [{"degree": 2}, {"formula": "y ~ log(x) * a + C(hour(t))", "pool_below": 6}])
def test_a_fold_learns_from_its_own_rows_alone(settings):
    frame = ROWS.assign(x=ROWS.x.mask(ROWS.k == 1)).set_axis(ROWS.index[::-1])
    data = prepare(frame, **settings)
    mask = np.arange(len(data.y_train)) % 3 > 0
    alone = prepare(frame.iloc[data.train_rows[mask]], test=frame.iloc[data.train_rows[~mask]], **settings)
    for ours, theirs in zip(data.refolded(mask), (alone.X_train, alone.X_test), strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("formula", [None, "y ~ log(x) + a"])
@pytest.mark.parametrize("degree", [1, 3])
def test_another_degree_is_what_prepare_would_give(formula, degree):
    wanted = prepare(ROWS, formula=formula, degree=degree)
    train, test = prepare(ROWS, formula=formula, degree=2).at_degree(degree)
    np.testing.assert_array_equal(train, wanted.X_train)
    np.testing.assert_array_equal(test, wanted.X_test)


def test_fits_are_comparable_on_the_same_rows_weights_and_target():
    plain, logged = prepare(ROWS), prepare(ROWS, formula="log(y) ~ x")
    assert plain.identity == prepare(ROWS, formula="y ~ x * a").identity != logged.identity
    assert plain.raw_identity == logged.raw_identity
    for other in ({"split_seed": 1}, {"where": "row() != 5"}, {"weights": "k"}, {"target": "z"}):
        assert prepare(ROWS, **other).raw_identity != plain.raw_identity


def test_a_sweep_is_the_typical_row_with_one_input_changed():
    data = prepare(ROWS, formula="y ~ log(x) * a + k", test_fraction=0)
    typical = {each.name: each.typical for each in data.inputs}
    assert typical == {"x": ROWS.x.median(), "a": "q", "k": 2}
    np.testing.assert_allclose(data.typical_X, data.encode(typical))
    for name, size in (("x", 7), ("a", 3), ("k", 3)):
        sweep = data.sweep(name, 7, at={"a": "r"})
        rows = [data.encode(typical | {"a": "r", name: value})[0] for value in sweep.values]
        np.testing.assert_allclose(sweep.X, rows)
        assert (len(rows), sweep.discrete) == (size, name != "x")
    with pytest.raises(DataError, match="no input"):
        data.sweep("z")


def test_the_parts_of_a_date_are_swept_apart_from_the_date():
    assert [each.name for each in prepare(ROWS, formula="y ~ C(hour(t))").inputs] == ["hour(t)"]
    data = prepare(ROWS, formula="y ~ t + C(hour(t))", test_fraction=0)
    hours, days = data.sweep("hour(t)"), data.sweep("t", 9)
    assert list(hours.values) == list(range(24))
    np.testing.assert_array_equal(hours.X[:, 1:], np.eye(24)[:, 1:])
    assert np.ptp(hours.X[:, 0]) == np.ptp(days.X[:, 1:], axis=0).max() == 0
    assert days.X[-1, 0] == pytest.approx(data.X_train[:, 0].max())
    assert prepare(ROWS, formula="y ~ hour(t) + x").sweep("x").X.shape == (100, 2)
