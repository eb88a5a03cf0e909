import numpy as np
import pytest

from linear_playground import plots
from linear_playground.core import (
    DataError,
    FisherLDA,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    OneVsOne,
    PoissonRegression,
    path,
    tune,
)
from tests.tables import fitted, generated, sample

close = np.testing.assert_allclose


def named(figure):
    return {trace.name: trace for trace in figure.data if trace.name}


@pytest.mark.parametrize(("model", "data"), [(LinearRegression, "line"), (PoissonRegression, "counts")])
def test_a_regressions_line_is_its_predictions(model, data):
    data = generated(data, degree=2)
    model = fitted(model(), data)
    curve = named(plots.fit(model, data))["this run"]
    close(curve.y, model.predict(data.encode({"x": list(curve.x)})))


@pytest.mark.parametrize("model", [LogisticRegression(), GaussianClassifier(), FisherLDA()])
def test_a_classifiers_boundary_is_where_it_is_half_sure(model):
    data = generated("blobs")
    edge = named(plots.fit(fitted(model, data), data))["boundary"]
    close(model.predict_proba(np.column_stack([edge.x, edge.y]))[:, 1], 0.5, atol=1e-6)


def test_many_classes_have_a_region_each():
    data = generated("blobs", classes=3)
    assert {"A", "B", "C", "boundary"} <= set(named(plots.fit(fitted(OneVsOne(LogisticRegression()), data), data)))


def test_the_loss_is_the_history():
    model = fitted(LinearRegression(solver="descent", epochs=9), generated("line"))
    close(named(plots.loss(model))["test"].y, model.history_.test_loss)


def test_diagnostics_count_rows_from_one_and_skip_those_without_weight():
    data = sample("diabetes", "progression", test_fraction=0)
    weights = np.arange(442) % 3
    model = LinearRegression().fit(data.X_train, data.y_train, sample_weight=weights)
    dots = next(trace for trace in plots.diagnostics(model).data if trace.customdata)
    assert list(dots.customdata) == (np.flatnonzero(weights) + 1).tolist()
    close(dots.y, (data.y_train - model.predict(data.X_train))[weights > 0])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_classifiers_diagnostics_have_its_calibration(classes):
    figure = plots.diagnostics(fitted(LogisticRegression(), generated("blobs", classes=classes)))
    assert "Calibration" in [note.text for note in figure.layout.annotations]


def test_a_path_and_a_tuning_are_drawn():
    data = sample("diabetes", "progression", test_fraction=0)
    found, tuned = (search(LinearRegression(), data.X_train, data.y_train, "l1") for search in (path, tune))
    close(named(plots.path(found))["bmi"].y, found.coefs[:, 2] * data.X_train[:, 2].std())
    close(named(plots.path(tuned))["held out ± error"].y, tuned.losses)


def test_the_wrong_thing_gets_a_clear_error():
    data = generated("blobs")
    for draw in (
        lambda: plots.loss(fitted(FisherLDA(), data)),
        lambda: plots.loss(LinearRegression()),
        lambda: plots.fit(fitted(LinearRegression(), data), data),
        lambda: plots.path(data),
    ):
        with pytest.raises(DataError):
            draw()
