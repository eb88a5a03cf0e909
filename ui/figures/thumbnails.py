"""The start page's four pictures: each model's real main chart, without its axes and words."""

from functools import cache

from linear_playground.core import (
    FisherLDA,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    generate,
    prepare,
)
from linear_playground.core.models.base import Model
from linear_playground.ui.settings.table import DEFAULTS

from . import classes, lda, regression
from .chart import Chart
from .scene import Scene


def _scene(generator: str, model: Model) -> Scene:
    data = prepare(generate(generator, n=40 if generator == "line" else 90), test_fraction=0)
    return Scene(DEFAULTS, data, model.fit(data.X_train, data.y_train))


@cache
def thumbnails() -> dict[str, Chart]:
    pictures = {
        "linear": (regression.main_chart, _scene("line", LinearRegression())),
        "logistic": (classes.main_chart, _scene("blobs", LogisticRegression())),
        "gaussian": (classes.main_chart, _scene("unequal", GaussianClassifier(covariance="per_class"))),
        "lda": (lda.projection, _scene("stretched", FisherLDA())),
    }
    return {page: build(scene).frozen(scene, "", bare=True) for page, (build, scene) in pictures.items()}
