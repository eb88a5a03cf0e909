"""The page of Poisson regression."""

from linear_playground.core import PoissonRegression
from linear_playground.core.words import Text
from linear_playground.ui.figures.readouts import linear_score
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.fitting.comparison import holds_counts

from . import regression
from .trained import DESCENTS, TrainedPage, in_scikit_learn


def equation(scene: TrainedScene, epoch: int) -> str:
    return f"ŷ = exp({linear_score(scene, scene.history.scaled[epoch])})"


def scikit_learn(scene: TrainedScene) -> list[str]:
    model = scene.model
    options = f'alpha={model.l2!r}, fit_intercept={model.fit_intercept}, solver="newton-cholesky", tol=1e-10'
    lines = [f"fit = linear_model.PoissonRegressor({options}).fit(Z, y, weights)"]
    if model.l1:
        lines += [
            "# PoissonRegressor has no L1. Near a fit, the deviance is a weighted squared error.",
            "for _ in range(50):",
            "    mean = fit.predict(Z)",
            f"    step = {regression.least_squares(model, 'weights * mean', 'np.log(mean) + y / mean - 1')}",
            "    fit.coef_, fit.intercept_ = step.coef_, step.intercept_",
        ]
    return in_scikit_learn(scene, lines)


POISSON = TrainedPage(
    path="poisson",
    title=Text("Poisson regression"),
    tab=Text("Poisson", "a model's page"),
    about=Text("Predict a count, which is never below zero."),
    model=PoissonRegression,
    task="regression",
    opens_on="counts",
    sample="bikes",
    suits=holds_counts,
    solvers=(*DESCENTS, "newton"),
    thumbnail={"data": "counts", "n": 60, "solver": "newton"},
    controls=regression.controls,
    charts=regression.charts,
    equation=equation,
    pictures=regression.pictures,
    scikit_learn=scikit_learn,
)
