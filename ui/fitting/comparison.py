"""Several models on the same rows, each cross-validated."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linear_playground.core import (
    FisherLDA,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    OneVsOne,
    OneVsRest,
    PoissonRegression,
)
from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.inputs import Sample
from linear_playground.core.models.base import Model
from linear_playground.core.selection.folds import can_train, held_rows, in_fold, others
from linear_playground.core.selection.steps import Steps
from linear_playground.core.selection.tuning import tuning
from linear_playground.core.selection.validation import Fold, validating
from linear_playground.core.words import Text
from linear_playground.ui.figures import classes, gaussian, regression
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.gaussian import GaussianScene
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.settings.values import Settings

from .generative import check_covariances

FOLDS = 5  # unless the visitor chooses, and for tuning inside a fold
# To make one model serve more than two classes.
MANY_WAYS = (Text("Logistic regression"), Text("One-vs-rest"), Text("One-vs-one"))


@dataclass(frozen=True)
class Entrant:
    model: Model
    chart: Callable[[Any], Chart]
    scene: Callable[..., Scene] = Scene
    tuned: str = ""  # a penalty that is chosen by cross-validation, on whichever rows the model is given

    def ready_for(self, rows: Sample) -> Steps[Model]:
        if not self.tuned:
            return self.model.unfitted()
        found = yield from tuning(self.model, rows, self.tuned, None, min(FOLDS, len(rows.y)))
        return self.model.unfitted(**{self.tuned: found.best})


def entrants(settings: Settings, data: Dataset) -> dict[str, Entrant]:
    if not data.class_names:
        found: dict[str, Entrant] = {
            Text("Least squares"): Entrant(LinearRegression(), regression.main_chart),
            Text("Ridge"): Entrant(LinearRegression(), regression.main_chart, tuned="l2"),
            Text("Lasso"): Entrant(LinearRegression(), regression.main_chart, tuned="l1"),
            Text("Huber"): Entrant(LinearRegression(loss="huber"), regression.main_chart),
        }
        if holds_counts(data):
            found[Text("Poisson")] = Entrant(PoissonRegression(), regression.main_chart)
        return found
    check_covariances(data)
    logistic = LogisticRegression(l1=settings["l1"], l2=settings["l2"])
    found = {
        MANY_WAYS[0]: Entrant(logistic, classes.main_chart),
        Text("Gaussian, shared"): Entrant(GaussianClassifier(), gaussian.main_chart, GaussianScene),
        Text("Gaussian, per class"): Entrant(
            GaussianClassifier(covariance="per_class"), gaussian.main_chart, GaussianScene
        ),
        Text("Naive Bayes"): Entrant(GaussianClassifier(covariance="diagonal"), gaussian.main_chart, GaussianScene),
        Text("Fisher's LDA"): Entrant(FisherLDA(), classes.main_chart),
    }
    if len(data.class_names) > 2:
        found[MANY_WAYS[1]] = Entrant(OneVsRest(logistic), classes.main_chart)
        found[MANY_WAYS[2]] = Entrant(OneVsOne(logistic), classes.main_chart)
    return found


def holds_counts(data: Dataset) -> bool:
    y = np.append(data.y_train, data.y_test)
    return bool((y >= 0).all() and data.y_train.any() and not (y % 1).any())


@dataclass
class Comparison:
    """It fills in as `steps` is advanced."""

    settings: Settings
    data: Dataset
    entrants: dict[str, Entrant]
    scenes: dict[str, Scene] = field(default_factory=dict)
    folds: dict[str, list[Fold]] = field(default_factory=dict)
    progress: float = 0.0
    pictures: dict[str, tuple[list[Chart], str]] = field(default_factory=dict)  # drawn once for each language

    @property
    def fold_count(self) -> int | str:
        folds: int | str = self.settings["folds"] or min(FOLDS, len(self.data.y_train))
        return folds

    @property
    def is_fitted(self) -> bool:
        return len(self.scenes) == len(self.entrants)

    def steps(self) -> Iterator[object]:
        data = self.data
        whole = Sample.of(data.X_train, data.y_train, data.weights_train)
        first = next(iter(self.entrants.values())).model
        parts = held_rows(first, Sample.of(data.X_train, data.y_train, None), self.fold_count, 0)
        detail = 3 if len(data.class_names) > 2 and len(data.feature_names) <= 30 else 1  # where three regions meet
        share = 1 / (len(self.entrants) * (1 + len(parts)))
        for name, entrant in self.entrants.items():
            model = yield from entrant.ready_for(whole)
            yield from model.fitting(whole.X, whole.y, None, whole.repeats)
            self.scenes[name] = entrant.scene(settings=self.settings, data=data, model=model, detail=detail)
            self.progress += share
        for place, held in enumerate(parts):
            with in_fold(place):
                train, test = self._encoded(others(held, len(self.data.y_train)))
                if len(test.y) and can_train(first, train):
                    for name, entrant in self.entrants.items():
                        model = yield from entrant.ready_for(train)
                        self.folds.setdefault(name, []).append((yield from validating(model, train, test)))
                        self.progress += share
            yield place

    def _encoded(self, training: Array) -> tuple[Sample, Sample]:
        """One fold's two parts. Its fill values, levels and centres are learnt without the held rows."""
        y, weights = self.data.y_train, self.data.weights_train
        counted = np.ones(len(y), dtype=bool) if weights is None else weights > 0
        train, test = (
            Sample.of(X[counted[part]], y[rows], None if weights is None or not rows.any() else weights[rows])
            for X, part in zip(self.data.refolded(training), (training, ~training), strict=True)
            for rows in [part & counted]
        )
        return train, test
