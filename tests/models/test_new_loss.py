"""A loss is defined in one place, and everything else follows from it."""

import numpy as np
import pytest
from scipy.optimize import minimize

from linear_playground.core import LinearRegression
from linear_playground.core.objectives.losses import CrossEntropy, Huber, Loss, PoissonDeviance, SquaredError
from linear_playground.ui.figures.surface import surface_of
from tests.tables import kinds

close = np.testing.assert_allclose


class Expectile(SquaredError):
    """The squared error, with four times the weight on a prediction that is too low."""

    under = 0.8
    curvature = 1.6

    def rows(self, scores, y):
        return np.abs(self.under - (scores > y)) * (scores - y) ** 2

    def slope(self, scores, y):
        return 2 * np.abs(self.under - (scores > y)) * (scores - y)

    def bend(self, scores, y):
        return 2 * np.abs(self.under - (scores > y))


x, noise = np.random.default_rng(0).normal(size=(2, 200))
y = 1 + 2 * x + noise
BEST = minimize(lambda w: Expectile().rows(w[0] + w[1] * x, y).mean(), [0, 0], method="Nelder-Mead", tol=1e-12).x


@pytest.mark.parametrize("solver", ["newton", "closed_form", "descent", "momentum", "adam"])
def test_every_solver_trains_the_new_loss_and_not_its_parent(solver):
    model = LinearRegression(loss=Expectile(), solver=solver, epochs=600).fit(x, y)
    close([model.intercept_, *model.coef_], BEST, atol=1e-5)
    assert model.intercept_ > LinearRegression().fit(x, y).intercept_ + 0.4
    assert model.findings_ == []


@pytest.mark.parametrize(("kind", "eta"), [("diverged", 10), ("unfinished", 0.001)])
def test_the_new_loss_has_findings_whose_fixes_work(kind, eta):
    model = LinearRegression(loss=Expectile(), solver="descent", eta=eta).fit(x, y)
    assert kinds(model) == [kind]
    assert kinds(model.unfitted(**model.findings_[0].fix).fit(x, y)) == []
    assert kinds(LinearRegression(loss=Expectile()).fit(x[::-1], noise)) == ["no_skill"]


@pytest.mark.parametrize("penalty", [{}, {"l1": 0.3, "l2": 0.2}])
def test_the_new_loss_has_a_landscape(penalty):
    model = LinearRegression(loss=Expectile(), solver="descent", **penalty).fit(x, y)
    surface = surface_of(model.history_)
    for row, column in ((0, 0), (20, 50), (-1, -1)):
        weights = surface.anchor.copy()
        weights[list(surface.pair)] = surface.x[column], surface.y[row]
        loss = Expectile().rows(weights[0] + weights[1] * (x - x.mean()) / x.std(), y).mean()
        close(surface.loss[row, column], loss + model.l1 * abs(weights[1]) + model.l2 * weights[1] ** 2)


def test_a_subclass_cannot_change_one_formula_and_keep_the_others():
    with pytest.raises(TypeError, match="slope and bend"):
        type("Absolute", (SquaredError,), {"rows": lambda self, scores, y: abs(scores - y)})
    assert not Expectile.quadratic
    assert Expectile.formulas == Loss.formulas
    assert type("Renamed", (SquaredError,), {"name": "MSE"}).quadratic


@pytest.mark.parametrize("loss", [SquaredError(), CrossEntropy(), Huber(0.7), PoissonDeviance(), Expectile()])
def test_each_slope_and_bend_is_the_derivative_of_the_one_before(loss):
    targets, h = (y > 1).astype(float), 1e-6
    close(loss.slope(x, targets), (loss.rows(x + h, targets) - loss.rows(x - h, targets)) / (2 * h), atol=1e-6)
    close(loss.bend(x, targets), (loss.slope(x + h, targets) - loss.slope(x - h, targets)) / (2 * h), atol=1e-6)
    assert loss.bend(x, targets).max() <= loss.curvature
    close(loss.slope(loss.constant(targets), targets).mean(), 0, atol=1e-12)
