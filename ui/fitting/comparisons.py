"""The Compare page's three contests. Each fills in its results as its job advances."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linear_playground.core import FisherLDA, GaussianClassifier, LinearRegression, LogisticRegression
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.findings.symptoms import blows_up
from linear_playground.core.models.base import Classifier
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.selection.validation import cross_validate
from linear_playground.core.solvers.exact import affordable, solve
from linear_playground.core.solvers.plan import exact_solver
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.figures.trained import TrainedScene
from linear_playground.ui.settings.values import Settings

from .generative import check_covariances
from .jobs import Job
from .trained import MOST_HISTORY

FOLDS = 5
ETAS = (1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)


@dataclass
class Contest:
    settings: Settings
    data: Dataset
    total: int = 1  # results to come
    scenes: dict[str, Scene] = field(default_factory=dict)
    runs: dict[str, TrainedScene] = field(default_factory=dict)
    folds: dict[str, list[float]] = field(default_factory=dict)
    batches: list[int] = field(default_factory=list)
    cells: dict[tuple[float, int], float] = field(default_factory=dict)  # NaN where the run diverged
    baseline: float = 1.0
    pictures: tuple[list[Chart], str] | None = None  # drawn once, while the folds are still being scored

    @property
    def progress(self) -> float:
        return (len(self.scenes) + len(self.runs) + sum(map(len, self.folds.values())) + len(self.cells)) / self.total


def begin(settings: Settings, data: Dataset) -> tuple[Contest, Job]:
    contest = Contest(settings, data)
    return contest, Job(
        {"classifiers": _classifiers, "solvers": _solvers, "sweep": _sweep}[settings["compare"]](contest)
    )


def _classifiers(contest: Contest) -> Iterator[object]:
    data, logistic = contest.data, LogisticRegression(l2=contest.settings["l2"])
    models: dict[str, Classifier] = {
        "Logistic regression": logistic,
        "Gaussian, shared": GaussianClassifier(),
        "Gaussian, per class": GaussianClassifier(covariance="per_class"),
        "Naive Bayes": GaussianClassifier(covariance="diagonal"),
        "Fisher's LDA": FisherLDA(),
    }
    check_covariances(data)
    contest.total = len(models) * (1 + FOLDS)
    yield from logistic.train(logistic.pose(data.X_train, data.y_train))
    groups = FisherLDA().pose(data.X_train, data.y_train)
    for name, model in models.items():
        fitted = model.learn(groups) if isinstance(model, GaussianClassifier | FisherLDA) else model
        contest.scenes[name] = Scene(settings=contest.settings, data=data, model=fitted)
        yield name
    for name, model in models.items():
        scores = contest.folds[name] = []
        for fold in cross_validate(model, data.X_train, data.y_train, min(FOLDS, len(data.y_train))):
            if fold:
                scores.append(fold.score)
            yield fold


def _model(contest: Contest, **own: Any) -> TrainedModel:
    kind = LogisticRegression if contest.data.class_names else LinearRegression
    return kind(**{name: contest.settings[name] for name in ("epochs", "l2", "scale")} | own)


def _problem(contest: Contest) -> tuple[Problem, int]:
    """And the most epochs that six runs together may remember."""
    data = contest.data
    problem = _model(contest).pose(data.X_train, data.y_train, (data.X_test, data.y_test))
    return problem, min(contest.settings["epochs"], MOST_HISTORY // 6 // problem.size)


def _solvers(contest: Contest) -> Iterator[object]:
    problem, epochs = _problem(contest)
    batch = max(2, min(16, problem.n // 4))
    racers: dict[str, dict[str, object]] = {
        "Batch descent": {"solver": "descent"},
        f"Mini-batches of {batch}": {"solver": "descent", "batch_size": batch},
        "One row a step": {"solver": "descent", "batch_size": 1},
        "Momentum": {"solver": "momentum"},
        "Adam": {"solver": "adam"},
        "Newton": {"solver": exact_solver(problem)},
    }
    contest.total = len(racers)
    yield from solve(problem) if affordable(problem) else ()
    for name, own in racers.items():
        model = _model(contest, epochs=epochs, **own)
        yield from model.train(problem)
        contest.runs[name] = TrainedScene(settings=contest.settings, data=contest.data, model=model)


def _sweep(contest: Contest) -> Iterator[object]:
    problem, epochs = _problem(contest)
    powers = 2 ** np.linspace(0, np.ceil(np.log2(problem.n)), 6).round()
    contest.batches = sorted({min(int(size), problem.n) for size in powers})
    contest.total, contest.baseline = len(ETAS) * len(contest.batches), problem.baseline
    for batch_size in reversed(contest.batches):
        for eta in ETAS:
            model = _model(contest, solver="descent", eta=eta, batch_size=batch_size, epochs=epochs)
            yield from model.train(problem)
            diverged = blows_up(problem, model.plan_, model.history_)
            contest.cells[eta, batch_size] = np.nan if diverged else float(model.history_.train_loss[-1])
