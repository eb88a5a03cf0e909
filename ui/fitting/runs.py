"""From settings and a data set to fitted models. Long work advances a slice at a time."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from threading import Lock
from time import perf_counter
from typing import Any

import numpy as np

from linear_playground.core import DataError, FisherLDA, GaussianClassifier, LinearRegression, LogisticRegression
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.generative import GenerativeModel
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.solvers.exact import affordable, solve
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import PINNED
from linear_playground.ui.settings.values import Settings

from . import datasets

MODELS: dict[str, type[TrainedModel] | type[GenerativeModel]] = {
    "linear": LinearRegression,
    "logistic": LogisticRegression,
    "gaussian": GaussianClassifier,
    "lda": FisherLDA,
}
SLICE = 0.1  # seconds of work in one rerun. Between slices a new setting, or another visitor, gets its turn
MOST_HISTORY = 20_000_000  # weights that one run may remember
MOST_COVARIANCES = 8_000_000  # classes × columns²
INSTANT = 5e6  # rows × weights² of an optimum that takes no noticeable time


class Job:
    """A generator that is advanced for a while in each rerun. Dropping the job cancels it."""

    def __init__(self, steps: Iterator[object] | None = None) -> None:
        self._steps = steps
        self._lock = Lock()  # an interrupted rerun may still be inside a step

    @property
    def done(self) -> bool:
        return self._steps is None

    def advance(self, deadline: float) -> None:
        with self._lock:
            while self._steps is not None and perf_counter() < deadline:
                if next(self._steps, self) is self:
                    self._steps = None


def advance(jobs: Iterable[Job], seconds: float = SLICE) -> bool:
    """Spend one slice on the jobs, in order. Is there more to do?"""
    deadline, more = perf_counter() + seconds, False
    for job in jobs:
        job.advance(deadline)
        more |= not job.done
    return more


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    data: Dataset
    model: TrainedModel | GenerativeModel
    job: Job


def task_of(page: str) -> str:
    return "regression" if page == "linear" else "classification"


def keys(visit: Visit, page: str, settings: Settings) -> tuple[Hashable, ...]:
    """Of the table, the data set, the scaled data, the penalised problem, its optimum and the run.

    Each holds only what its step depends on, so moving eta redoes nothing but the last.
    """
    data = datasets.key(visit, settings, task_of(page))
    trained = issubclass(MODELS[page], TrainedModel)
    posed = (data, settings["scale"], settings["fit_intercept"]) if trained else (data, "groups")
    problem = (posed, settings["l2"])
    return (data[0], data, posed, problem, (problem, "optimum"), (page, problem, *(settings[name] for name in PINNED)))


def run(visit: Visit, page: str, settings: Settings, table: Rows) -> Run:
    """The run for these settings. It is under way, not finished: advance its job."""
    _, _, posed_key, problem_key, _, run_key = keys(visit, page, settings)
    data, public = datasets.dataset(visit, settings, table, task_of(page)), datasets.is_public(settings)

    def begin() -> Run:
        model = MODELS[page](**{setting.name: settings[setting.name] for setting in fields(MODELS[page])})
        split = data.X_train, data.y_train, (data.X_test, data.y_test)
        if isinstance(model, GenerativeModel):
            check_covariances(data)
            if isinstance(model, GaussianClassifier) and len(settings["priors"] or ()) != len(data.class_names):
                model.priors = None
            return Run(settings, data, model.learn(visit.recall(posed_key, lambda: model.pose(*split), public)), Job())
        posed = visit.recall(posed_key, lambda: replace(model, l2=0.0).pose(*split), public)
        problem = visit.recall(problem_key, lambda: posed.penalised(settings["l2"]), public)
        vars(model).update(_adjustments(settings, problem))
        return Run(settings, data, model, Job(model.train(problem)))

    return visit.recall(run_key, begin)


def check_covariances(data: Dataset) -> None:
    """These fits are one step, which cannot be cancelled, so the pages refuse one that would take long."""
    classes, columns = len(data.class_names), len(data.feature_names)
    if classes * columns**2 > MOST_COVARIANCES:
        raise DataError(
            f"{classes} classes on {columns:,} columns need more covariances than a page works out "
            f"({MOST_COVARIANCES:,}). Lower the degree, choose fewer features, or use logistic regression."
        )


def by_hand(settings: Settings, problem: Problem) -> bool:
    return settings["solver"] == "hand" and problem.size == 2 and problem.design.first == 1


def _adjustments(settings: Settings, problem: Problem) -> dict[str, Any]:
    """Where the page's settings say more than the library's: a line set by hand, or a clicked start."""
    if by_hand(settings, problem):
        return {"solver": "descent", "epochs": 0, "init": [settings["hand_intercept"], settings["hand_slope"]]}
    changes: dict[str, Any] = {"epochs": min(settings["epochs"], MOST_HISTORY // problem.size)}
    if settings["solver"] == "hand":
        changes["solver"] = "descent"
    if settings["start"]:
        start = np.zeros(problem.size)
        for place, value in zip(settings["start"][::2], settings["start"][1::2], strict=False):
            start[int(place) % problem.size] = value
        changes["init"] = problem.design.to_user(start.reshape(problem.shape)).tolist()
    return changes


def optimum_job(visit: Visit, page: str, main: Run) -> Job:
    """The search for the exact fit. Unless it is instant, it waits until the run has been painted."""
    if not isinstance(main.model, TrainedModel):
        return Job()
    problem = main.model.problem_
    job = visit.recall(
        keys(visit, page, main.settings)[4],
        lambda: Job(solve(problem) if affordable(problem) and not problem.optimum else None),
    )
    if problem.n * problem.size**2 < INSTANT:
        job.advance(np.inf)
    return job
