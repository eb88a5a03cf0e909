"""What the maths tab shows is the step that the run took."""

from types import SimpleNamespace

import numpy as np
import pytest

from linear_playground.core import (
    FisherLDA,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    PoissonRegression,
)
from linear_playground.core.solvers.worked import descent_step, newton_step
from linear_playground.ui.models.maths import fisher, gaussian, latex, trained
from tests.tables import random_classes, random_numbers

close = np.testing.assert_allclose
X, MEASURED, COUNTS = random_numbers(0, n=30, d=3)
FITS = [
    (LinearRegression(), MEASURED),
    (LinearRegression(loss="huber"), MEASURED),
    (PoissonRegression(), COUNTS),
    (LogisticRegression(class_weight={0: 3}), COUNTS % 2),
    (LogisticRegression(), COUNTS % 3),
]


@pytest.fixture
def formulas(monkeypatch):
    """Gives the LaTeX that a tab shows for a model."""

    def shown(tab, model):
        found = []
        page = SimpleNamespace(markdown=len, latex=found.append, code=lambda *_, **__: None)
        page.expander = lambda _: np.errstate()
        monkeypatch.setattr(latex, "st", page)
        tab.show(model)
        assert all(text.count("{") == text.count("}") and "nan" not in text for text in found)
        return "\n".join(found)

    return shown


@pytest.mark.parametrize(("model", "y"), FITS)
@pytest.mark.parametrize("solver", ["descent", "momentum", "adam"])
@pytest.mark.parametrize("more", [{}, {"l1": 0.1, "l2": 0.1, "batch_size": 7, "init": "uniform"}])
def test_the_worked_step_of_descent_is_the_runs_own(model, y, solver, more, formulas):
    run = model.unfitted(solver=solver, epochs=2, **more).fit(X, y)
    close(descent_step(run.problem_, run.plan_).end, run.history_.steps[1], atol=1e-9)
    assert latex.matrix(run.history_.steps[1].T) in formulas(trained, run)


@pytest.mark.parametrize(("model", "y"), FITS[1:])
def test_the_worked_step_of_newton_solves_the_hessian_shown(model, y, formulas):
    run = model.unfitted(l2=0.1).fit(X, y)
    step = newton_step(run.problem_, run.plan_)
    lengths = step.hessian @ (step.start - run.history_.scaled[1]).ravel()
    length = lengths @ step.gradient / (step.gradient @ step.gradient)
    close(lengths, length * step.gradient, atol=1e-9)
    assert round(np.log2(length), 6) in (0, -1, -2)
    assert f"H = {latex.matrix(step.hessian)}" in formulas(trained, run)


@pytest.mark.parametrize(("model", "y"), FITS)
@pytest.mark.parametrize("more", [{}, {"l1": 0.05}, {"scale": "none", "fit_intercept": False}])
def test_the_scaled_weights_are_turned_into_the_pages_coefficients(model, y, more, formulas):
    run = model.unfitted(**more).fit(X, y)
    assert latex.matrix(run.coef_.T) in formulas(trained, run)


def test_anscombes_first_step_can_be_followed_to_the_pages_numbers(formulas):
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    text = formulas(trained, LinearRegression(solver="descent", eta=0.1, epochs=1).fit(x, y))
    for piece in (r"1 & (1,\ 0.3162) & 8.04 & 0 & -16.08", r"1.5 \\ 0.3163", "{pmatrix}3.162", "{pmatrix}0.1", "= 0.6"):
        assert piece in text


def test_priors_and_shrinkage_are_in_the_formulas(formulas):
    X, y = random_classes(0, d=2)
    plain = formulas(gaussian, GaussianClassifier().fit(X, y))
    given = formulas(gaussian, GaussianClassifier(priors=[1, 3], shrinkage=0.3).fit(X, y))
    assert r"\frac{n_k}n" in plain
    assert r"\frac{n_k}n" not in given
    assert "s = 0.3" in given
    assert "s = 0.3" in formulas(fisher, FisherLDA(shrinkage=0.3).fit(X, y))
