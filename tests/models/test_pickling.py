import copy
import io
import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linear_playground import plots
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
    path,
    prepare,
    tune,
)

MARKER = 0.123456789
# A model, and its target: a number, a count, or one of so many classes.
CASES = [
    (LinearRegression(), "number"),
    (LinearRegression(scale="none", fit_intercept=False), "number"),
    (LinearRegression(solver="descent", epochs=3, batch_size=1), "number"),
    (LinearRegression(solver="descent", eta=50.0), "number"),
    (LinearRegression(loss="huber"), "number"),
    (LinearRegression(l1=0.1), "number"),
    (PoissonRegression(), "count"),
    (LogisticRegression(), 2),
    (LogisticRegression(), 3),
    (LogisticRegression(class_weight="balanced"), 3),
    (GaussianClassifier(), 2),
    (GaussianClassifier(covariance="per_class"), 3),
    (GaussianClassifier(covariance="diagonal"), 3),
    (FisherLDA(), 2),
    (FisherLDA(within="equal", shrinkage=0.1), 3),
    (LeastSquaresClassifier(), 3),
    (OneVsRest(LogisticRegression()), 3),
    (OneVsRest(FisherLDA()), 2),
    (OneVsOne(GaussianClassifier()), 3),
]
each_model = pytest.mark.parametrize(("model", "target"), CASES, ids=[model._title() for model, _ in CASES])
ATTRIBUTES = [
    "coef_",
    "intercept_",
    "means_",
    "covariance_",
    "priors_",
    "scalings_",
    "direction_",
    "within_",
    "between_",
    "eta_",
    "delta_",
]


def rows(n, target, seed=0):
    """The last column is redundant, and the first row is marked."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    X[0, 0] = MARKER
    X[:, 2] = X[:, 0] - X[:, 1]
    score = X[:, 0] + 0.5 * X[:, 1] + rng.normal(size=n)
    score[0] = 2 * MARKER
    y = {"number": score, "count": rng.poisson(np.exp(score / 2)), 2: score > 0, 3: np.digitize(score, [-0.7, 0.7])}
    weights = rng.integers(0, 4, n).astype(float)
    weights[0] = 9 * MARKER
    return X, y[target], weights


def fitted(model, target, n=211):
    X, y, weights = rows(n, target)
    return model.unfitted().fit(X, y, validation=rows(n, target, seed=1), sample_weight=weights)


def reloaded(thing):
    return pickle.loads(pickle.dumps(thing))


def longest(thing):
    """The greatest length of anything inside."""
    if isinstance(thing, np.ndarray | pd.DataFrame | pd.Series):
        return max(thing.shape, default=0)
    if isinstance(thing, list | tuple | dict):
        return max([len(thing), *map(longest, thing.values() if isinstance(thing, dict) else thing)])
    return longest(vars(thing)) if hasattr(thing, "__dict__") and not callable(thing) else 0


def answers(model, X, y):
    found = {name: getattr(model, name, None) for name in ATTRIBUTES}
    for name in ("predict", "predict_proba", "decision_function", "transform", "undecided", "criterion"):
        found[name] = getattr(model, name)(X) if hasattr(model, name) else None
    found |= {"score": model.score(X, y), "loss": model.mean_loss(X, y), "summary": model.summary().to_numpy()}
    found["verdict"] = [repr(model.findings_), model.diagnosis_.verdict, model.diagnose().converged_epoch]
    found["card"] = model._repr_html_()
    if hasattr(model, "history_"):
        found["history"] = model.history_.to_frame().to_dict("list")
        found["robust"], found["statistics"] = model.summary("robust").to_numpy(), model.statistics().to_dict()
        for kind, errors in ((None, "usual"), (None, "robust"), ("confidence", "usual"), ("prediction", "usual")):
            try:
                found[kind, errors] = model.predict_interval(X, kind, 0.8, errors)
            except DataError as error:
                found[kind, errors] = str(error)
    return found


@each_model
def test_a_pickle_holds_no_row_and_gives_the_same_numbers(model, target):
    model, (X, y, _) = fitted(model, target), rows(20, target, seed=2)
    X[1, 2] += 1  # outside the span of the training rows
    saved = pickle.dumps(model)
    scaled = getattr(model, "estimators_", [model])[0].design_.Z[0, -3]
    for marker in (MARKER, 2 * MARKER, 9 * MARKER, scaled):
        assert np.float64(marker).tobytes() not in saved
    loaded = pickle.loads(saved)
    assert longest(loaded) <= 101 < longest(model)  # a history has 101 epochs
    with np.errstate(all="ignore"):
        np.testing.assert_equal(answers(reloaded(loaded), X, y), answers(model, X, y))
    np.testing.assert_array_equal(loaded.fit(X, y).predict(X), model.unfitted().fit(X, y).predict(X))
    assert longest(reloaded(loaded)) <= 101


@pytest.mark.parametrize(("model", "target"), [CASES[k] for k in (0, 2, 6, 7, 11, 13, 15, 18)])
def test_a_pickle_does_not_grow_with_the_rows(model, target):
    small, large = (len(pickle.dumps(fitted(model, target, n))) for n in (200, 20_000))
    assert large < small + 2_000  # the verdict's words differ


def test_joblib_a_pipeline_and_the_parts_of_a_fit_hold_no_row_either():
    X, y, _ = rows(211, 2)
    pipeline, file = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y), io.BytesIO()
    joblib.dump(pipeline, file)
    loaded, model = joblib.load(io.BytesIO(file.getvalue())), pipeline[-1]
    np.testing.assert_array_equal(loaded.predict_proba(X), pipeline.predict_proba(X))
    studies = [study(LinearRegression(), *rows(211, "number")[:2], "l2", [1, 2], **options)
               for study, options in ((path, {}), (tune, {"folds": "loo"}))]  # fmt: skip
    assert longest([loaded, *reloaded([model.history_, model.diagnosis_, *studies])]) < 50
    np.testing.assert_array_equal(reloaded(model.history_).train_loss, model.history_.train_loss)


def test_what_needs_the_rows_says_to_fit_again_and_a_copy_keeps_them():
    model = fitted(LogisticRegression(), 2)
    loaded = reloaded(model)
    for ask in (
        lambda m: m.diagnostics(),
        lambda m: m.compare(model),
        model.compare,
        plots.diagnostics,
        lambda m: m.diagnose(0.2),
        lambda m: m.at(m.history_.scaled[1]).summary(),
    ):
        with pytest.raises(DataError, match="Fit it again"):
            ask(loaded)
        for twin in (copy.copy(model), copy.deepcopy(model)):
            assert repr(ask(twin)) == repr(ask(model))
    assert len(loaded.fit(*rows(50, 2)[:2]).diagnostics()) == 50


@pytest.mark.parametrize(
    ("model", "target"),
    [
        (LinearRegression(solver="descent"), "number"),
        (LogisticRegression(), 2),
        (GaussianClassifier(), 3),
        (FisherLDA(), 3),
    ],
)
@pytest.mark.parametrize("columns", [1, 3])
def test_a_loaded_model_is_drawn_as_it_was(model, target, columns):
    X, y, _ = rows(60, target)
    data = prepare(
        pd.DataFrame(X[:, :columns]).assign(y=y), "y", "regression" if target == "number" else "classification"
    )
    model = model.unfitted().fit(data.X_train, data.y_train)
    assert plots.fit(reloaded(model), data).to_json() == plots.fit(model, data).to_json()
    if hasattr(model, "history_"):
        assert plots.loss(reloaded(model)).to_json() == plots.loss(model).to_json()


def test_a_run_that_is_pickled_on_its_way_goes_on_as_if_it_were_not():
    X, y, _ = rows(211, "number")
    model = LinearRegression(solver="descent", eta=0.01, epochs=2_000)
    run = model.train(model.pose(X, y))
    early = reloaded(model)
    for epochs in run:
        assert reloaded(model).history_.epochs == epochs
    assert early.diagnosis_.training.state != "good"
    assert model.diagnosis_.training.state == "good"


@pytest.mark.parametrize("model", [FisherLDA(), GaussianClassifier(), GaussianClassifier(covariance="per_class")])
def test_with_more_columns_than_rows_a_pickle_holds_no_square_of_the_columns(model):
    X, y = np.random.default_rng(0).normal(size=(8, 150)), np.arange(8) % 2
    saved, name = pickle.dumps(model.fit(X, y)), "within_" if isinstance(model, FisherLDA) else "covariance_"
    assert len(saved) < 8 * 150**2 / 2
    np.testing.assert_allclose(getattr(pickle.loads(saved), name), getattr(model, name), atol=1e-10)
