"""Cross-validation and tuning give what refitting in each fold gives."""

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linear_playground.core import (
    DataError,
    FisherLDA,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    OneVsRest,
    PoissonRegression,
    cross_validate,
    path,
    tune,
)
from linear_playground.core.selection.steps import finish
from linear_playground.core.selection.tuning import tuning
from linear_playground.core.selection.validation import overall
from tests.tables import FAMILY, random_classes, random_numbers, sample

close = np.testing.assert_allclose


def refitted(model, X, y, name, values, fold, weights=None):
    """The mean over the rows of each one's loss, by a fit to the other folds."""
    weights = np.ones(len(y)) if weights is None else weights
    total = np.zeros(len(values))
    for held in (fold == k for k in np.unique(fold[weights > 0])):
        for place, value in enumerate(values):
            fit = model.unfitted(**{name: value}).fit(X[~held], y[~held], sample_weight=weights[~held])
            total[place] += fit.mean_loss(X[held], y[held], weights[held]) * weights[held].sum()
    return total / weights.sum()


def folds_of(*arguments, **options):
    return [fold for fold in cross_validate(*arguments, **options) if fold]


def test_tuning_the_lasso_matches_a_scikit_learn_pipeline_that_scales_in_each_fold():
    X, y, _ = random_numbers(0)
    fold, values = np.arange(120) % 6, [2.0, 1.0, 0.5, 0.2, 0.05, 0.01]
    pipelines = [make_pipeline(StandardScaler(), linear_model.Lasso(alpha=l1 / 2, tol=1e-12)) for l1 in values]
    losses = -np.array(
        [cross_val_score(p, X, y, cv=PredefinedSplit(fold), scoring="neg_mean_squared_error") for p in pipelines]
    )
    means, errors = losses.mean(axis=1), losses.std(axis=1, ddof=1) / np.sqrt(6)
    found = tune(LinearRegression(), X, y, "l1", values, fold)
    close([found.losses, found.errors], [means, errors], rtol=1e-7)
    assert found.best == values[means.argmin()]
    assert found.simplest == max(np.array(values)[means <= means.min() + errors[means.argmin()]]) > found.best


@pytest.mark.parametrize(("model", "target"), FAMILY)
@pytest.mark.parametrize("name", ["l1", "l2"])
def test_tuning_is_refitting_for_every_loss_posed_or_not(model, target, name):
    X, *targets = random_numbers(1, n=90)
    y, fold, values = target(*targets), np.arange(90) % 4, [0.02, 0.3, 0]
    weights = np.random.default_rng(0).integers(0, 3, 90)
    expected = refitted(model, X, y, name, values, fold, weights)
    close(tune(model, X, y, name, values, fold, sample_weight=weights).losses, expected, rtol=1e-4)
    posed = model.pose(X, y, sample_weight=weights)
    close(finish(tuning(model, posed, name, values, fold)).losses, expected, rtol=1e-4)


@pytest.mark.parametrize("more", [{}, {"scale": "none"}, {"scale": "max"}, {"fit_intercept": False}])
@pytest.mark.parametrize("name", ["l1", "l2"])
@pytest.mark.parametrize("folds", ["loo", 3])
def test_the_shortcuts_of_least_squares_hold_on_awkward_columns(more, name, folds):
    X, y, _ = random_numbers(2, n=24, d=3)
    one_row, one_far_row = np.arange(24) == 5, np.where(np.arange(24) == 7, 1e5, X[:, 2] ** 2)
    X = np.column_stack([X + np.array([0, 1e4, 0]), one_row, one_far_row, np.full(24, 0.1)])
    model, values = LinearRegression(**more), [1.0, 0.01, 0]
    fold = np.arange(24) % (24 if folds == "loo" else folds)
    found = tune(model, X, y, name, values, "loo" if folds == "loo" else fold)
    close(found.losses, refitted(model, X, y, name, values, fold), rtol=1e-4)


@pytest.mark.parametrize(("degree", "expected"), [(1, 24.2315), (2, 19.2482)])
def test_leave_one_out_on_auto_mpg_is_as_published(degree, expected):
    data = sample("auto_mpg", "mpg", ["horsepower"], degree=degree, gaps="drop", test_fraction=0)
    X, y, model = data.X_train, data.y_train, LinearRegression()
    steps = list(cross_validate(model, X, y, "loo"))
    assert len(steps) == 392  # no fold had to be trained
    result = overall(model, steps)
    assert result.loss == pytest.approx(expected, abs=5e-5)
    assert result.score == pytest.approx(1 - expected / y.var(), abs=1e-5)
    assert tune(model, X, y, "l2", [0], "loo").losses == pytest.approx([expected], abs=5e-5)


@pytest.mark.parametrize(
    ("model", "target"),
    [
        *FAMILY,
        (FisherLDA(), FAMILY[-1][1]),
        (OneVsRest(GaussianClassifier()), FAMILY[-1][1]),
        (PoissonRegression(solver="adam"), lambda _, counts: counts),
    ],
)
def test_each_folds_score_is_scikit_learns(model, target):
    X, *targets = random_numbers(3)
    y, fold = target(*targets), np.arange(120) % 4
    results = folds_of(model, X, y, np.array(list("abcd"))[fold])
    close([result.score for result in results], cross_val_score(model, X, y, cv=PredefinedSplit(fold)))
    name, unchanged = next(iter(model.get_params().items()))
    close(overall(model, results).loss, refitted(model, X, y, name, [unchanged], fold))


def test_any_setting_that_takes_a_number_can_be_tuned():
    X, y = random_classes(4, n=40, d=12)
    fold, values = np.arange(40) // 10, [0.0, 0.5, 1.0]
    close(
        tune(FisherLDA(), X, y, "shrinkage", values, fold).losses,
        refitted(FisherLDA(), X, y, "shrinkage", values, fold),
    )
    found = tune(LogisticRegression(solver="descent"), X, y, "epochs", [1, 10, 1000], fold)
    assert found.simplest <= found.best < 1000
    assert tune(OneVsRest(LogisticRegression()), X, y, "model__l2", [1e-6, 0.1], fold).best == 0.1


def test_a_number_of_folds_is_dealt_by_the_seed_and_tries_the_paths_values():
    X, y, _ = random_numbers(5)
    first, again, other = (tune(LinearRegression(), X, y, seed=seed) for seed in (0, 0, 1))
    assert first.losses.tolist() == again.losses.tolist() != other.losses.tolist()
    close(first.values, path(LinearRegression(), X, y).values)
    result = overall(LinearRegression(), folds_of(LinearRegression(l1=first.best), X, y))
    close([result.loss, result.error], [first.losses.min(), first.errors[first.losses.argmin()]])


def test_a_class_of_one_row_is_wrong_when_held_out_and_has_no_loss():
    X, y = random_classes(6, n=30)
    y[0] = 2
    results = folds_of(GaussianClassifier(), X, y, "loo")
    assert (results[0].score, results[0].weight) == (0, 0)
    assert np.isfinite(overall(GaussianClassifier(), results).loss)
    assert np.isfinite(tune(LogisticRegression(), X, y, "l2", [0.1, 1], 5).losses).all()


def test_tuning_pauses_often_and_its_progress_only_grows():
    X, y = random_classes(7)
    for model in (LinearRegression(), LogisticRegression()):
        shares = list(tuning(model, model.pose(X, y), "l1", folds=3))
        assert len(shares) >= 3
        assert shares == sorted(shares)
        assert shares[-1] <= 1


@pytest.mark.parametrize(
    "folds", [7, 1, 0, -2, 2.5, True, "ten", None, [0, 1], [0] * 6, [0, 1, 0, 1, 0, None], [[0], 1]]
)
def test_folds_that_cannot_be_made_are_refused(folds):
    x, y = [1, 2, 3, 4, 5, 6], [1, 3, 2, 5, 4, 6]
    with pytest.raises(DataError, match="fold"):
        tune(LinearRegression(), x, y, folds=folds)
    with pytest.raises(DataError, match="fold"):
        folds_of(LinearRegression(), x, y, folds)


@pytest.mark.parametrize(("name", "values"), [("alpha", [1]), ("eta", None), ("delta", [1, 2]), ("l1", [-1])])
def test_a_setting_that_cannot_be_tuned_is_refused(name, values):
    with pytest.raises(DataError, match=name):
        tune(LinearRegression(), *random_classes(0), name, values)
