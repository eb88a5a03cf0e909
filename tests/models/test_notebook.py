"""What a notebook shows of models, data sets and runs."""

import numpy as np
import pandas as pd
import pytest

from linear_playground import core
from tests.tables import fitted, random_classes, random_numbers, sample

NAME, LABEL = "<b>x</b>", "<script>"
CLASSIFIERS = [
    core.LogisticRegression(),
    core.LogisticRegression(class_weight={f"{LABEL}0": 2.0}),
    core.GaussianClassifier(),
    core.GaussianClassifier(covariance="diagonal"),
    core.FisherLDA(),
    core.LeastSquaresClassifier(),
    core.OneVsRest(core.LogisticRegression()),
]


def marked_up():
    X, y = random_classes(0, d=2, classes=3)
    return pd.DataFrame({NAME: X[:, 0], "copy<i>": X[:, 0], "z": X[:, 1], "y<u>": [f"{LABEL}{k}" for k in y]})


def is_escaped(html):
    return "&lt;b&gt;x&lt;/b&gt;" in html and not any(tag in html for tag in ("<b>", "<i>", "<u>", LABEL))


@pytest.mark.parametrize("model", CLASSIFIERS, ids=lambda model: type(model).__name__)
def test_a_fitted_model_shows_names_and_labels_as_text(model):
    frame = marked_up()
    assert model._repr_html_() is None
    assert is_escaped(model.unfitted().fit(frame.iloc[:, :3], frame["y<u>"])._repr_html_())


def test_a_data_set_shows_its_size_and_its_names_as_text():
    html = core.prepare(marked_up(), "y<u>")._repr_html_()
    assert is_escaped(html)
    assert "160 training rows and 40 test rows" in html


def test_a_model_shows_its_changed_settings_and_why_it_has_no_errors():
    X, y, _ = random_numbers(0, d=30)
    html = core.LinearRegression(l2=0.5).fit(X, y)._repr_html_()
    assert "LinearRegression(l2=0.5)" in html
    assert "A penalty" in html
    assert "31 rows" in html
    assert "&lt; 0.001" in core.LinearRegression().fit(X[:, 0], X[:, 0] + y / 9)._repr_html_()


def test_a_run_that_blew_up_shows_its_finding():
    model = core.LinearRegression(solver="descent", scale="none", eta=0.01).fit([50, 80, 120], [150, 230, 360])
    assert "diverged" in model._repr_html_()


def test_a_history_becomes_a_table_by_epoch():
    model = fitted(
        core.LinearRegression(solver="descent", epochs=5, l2=0.1), sample("diabetes", "progression", ["bmi"])
    )
    frame, history = model.history_.to_frame(), model.history_
    assert frame.index.tolist() == [0, 1, 2, 3, 4, 5]
    np.testing.assert_array_equal(frame[["test_loss", "objective"]].T, [history.test_loss, history.objective])
    np.testing.assert_allclose(frame.loc[5, ["intercept", "coef bmi"]], [model.intercept_, *model.coef_])


def test_a_softmax_history_has_a_column_for_each_class_and_term():
    model = core.LogisticRegression().fit(*random_classes(0, classes=3))
    last = model.history_.to_frame().iloc[-1]
    assert last["coef x1 (2)"] == pytest.approx(model.coef_[2, 1])
    assert "test_loss" not in last
