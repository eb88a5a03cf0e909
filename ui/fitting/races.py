"""One problem, solved many ways: six solvers, or a sweep of learning rates and batch sizes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.findings.symptoms import blows_up
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.solvers.exact import affordable, solve
from linear_playground.core.words import Text
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.settings.values import Settings

from .costs import MOST_HISTORY

SHARED = ("epochs", "l1", "l2", "scale")  # the settings that all the runs have in common
ETAS = (1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)


@dataclass
class Trials:
    kind: type[Any]
    settings: Settings
    data: Dataset
    progress: float = 0.0

    def model(self, **own: Any) -> TrainedModel:
        model: TrainedModel = self.kind(**{name: self.settings[name] for name in SHARED} | own)
        return model

    def posed(self) -> tuple[Problem, int]:
        """And the most epochs that six runs together may remember."""
        data = self.data
        problem = self.model().pose(data.X_train, data.y_train, (data.X_test, data.y_test), data.weights_train)
        return problem, min(self.settings["epochs"], MOST_HISTORY // 6 // problem.size)


@dataclass
class Race(Trials):
    runs: dict[str, TrainedScene] = field(default_factory=dict)

    def steps(self) -> Iterator[object]:
        problem, epochs = self.posed()
        batch = max(2, min(16, problem.n // 4))
        racers: dict[str, dict[str, object]] = {
            Text("Batch descent"): {"solver": "descent"},
            Text("Mini-batches of {n}", n=batch): {"solver": "descent", "batch_size": batch},
            Text("One row a step"): {"solver": "descent", "batch_size": 1},
            Text("Momentum"): {"solver": "momentum"},
            Text("Adam"): {"solver": "adam"},
            Text("Coordinate descent") if self.settings["l1"] else Text("Newton"): {},
        }
        if affordable(problem):
            yield from solve(problem)
        for name, own in racers.items():
            model = self.model(epochs=epochs, **own)
            yield from model.train(problem)
            self.runs[name] = TrainedScene(settings=self.settings, data=self.data, model=model)
            self.progress = len(self.runs) / len(racers)

    def arrival(self, name: str) -> int | None:
        """The epoch from which a run stays within 1% of the lowest that any reached. To pass by is not to arrive."""
        best, run = min(run.history.objective.min() for run in self.runs.values()), self.runs[name]
        far = run.history.objective > 1.01 * best + 1e-6 * run.problem.baseline
        return None if far[-1] else int(np.flatnonzero(far).max(initial=-1)) + 1


@dataclass
class Sweep(Trials):
    batches: list[int] = field(default_factory=list)
    cells: dict[tuple[float, int], float] = field(default_factory=dict)  # the final loss; NaN where the run diverged
    baseline: float = 1.0

    def steps(self) -> Iterator[object]:
        problem, epochs = self.posed()
        powers = 2 ** np.linspace(0, np.ceil(np.log2(problem.n)), 6).round()
        self.batches, self.baseline = sorted({min(int(size), problem.n) for size in powers}), problem.baseline
        for batch_size in reversed(self.batches):
            for eta in ETAS:
                model = self.model(solver="descent", eta=eta, batch_size=batch_size, epochs=epochs)
                yield from model.train(problem)
                diverged = blows_up(problem, model.plan_, model.history_)
                self.cells[eta, batch_size] = np.nan if diverged else float(model.history_.train_loss[-1])
                self.progress = len(self.cells) / (len(ETAS) * len(self.batches))
