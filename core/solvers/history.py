"""The record of a run. Only weights are stored as it goes; the rest is measured when asked for."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..objectives.problem import Problem
from ..pickling import Bare, BareProblem, CopiedWhole


class History(CopiedWhole):
    """Entry 0 is the starting point, and entry k is measured on all rows after epoch k.

    Losses leave the penalty out, so that train and test compare; `objective` has it.
    The test entries are empty without validation rows.
    """

    def __init__(self, problem: Problem, start: Array) -> None:
        self.problem = problem
        self.steps_per_epoch = 1  # above 1 where a short run keeps every mini-batch step
        self.diverged = False
        self._trail = start[None].copy()
        self._length = 1
        self._seconds = [0.0]
        self._measured = [np.empty((2, 0)), np.empty((2, 0))]

    def __getstate__(self) -> dict[str, Any]:
        """By epoch only, since the step of a small batch is little else than its rows."""
        return vars(self) | {
            "problem": BareProblem(self.problem),
            "steps_per_epoch": 1,
            "_trail": self.scaled.copy(),
            "_length": self.epochs + 1,
            "_measured": [self._measures(test=False), self._measures(test=True)],
        }

    def extend(self, trail: Array, seconds: float) -> None:
        """Add whole epochs of scaled weights, which took `seconds` together."""
        end = self._length + len(trail)
        if end > len(self._trail):
            self._trail = np.concatenate([self.steps, np.empty((end, *trail.shape[1:]))])
        self._trail[self._length : end] = trail
        epochs, before = len(trail) // self.steps_per_epoch, self._seconds[-1]
        self._seconds += [before + seconds * (k + 1) / epochs for k in range(epochs)]
        self._length = end

    def blow_up_after(self, epoch: int) -> None:
        """Keep the finite part of a run that diverged."""
        self.diverged = True
        self._length = epoch * self.steps_per_epoch + 1
        self._seconds = self._seconds[: epoch + 1]
        self._measured = [measures[:, : epoch + 1] for measures in self._measured]

    def _measures(self, test: bool) -> Array:
        known = self._measured[test]
        if known.shape[1] <= self.epochs and not isinstance(self.problem, Bare):
            with np.errstate(over="ignore", invalid="ignore"):  # a run may be blowing up
                fresh = self.problem.measure(self.scaled[known.shape[1] :], test)
            known = self._measured[test] = np.hstack([known, fresh])
        return known

    @property
    def epochs(self) -> int:
        return (self._length - 1) // self.steps_per_epoch

    @property
    def steps(self) -> Array:
        """Scaled weights after every recorded step."""
        return self._trail[: self._length]

    @property
    def scaled(self) -> Array:
        """Scaled weights by epoch."""
        return self.steps[:: self.steps_per_epoch]

    @property
    def weights(self) -> Array:
        """By epoch, in the units of X, as `intercept_` and `coef_` have them: the intercept first, if any."""
        return self.problem.coefficients(self.scaled)

    @property
    def train_loss(self) -> Array:
        return np.asarray(self._measures(test=False)[0])

    @property
    def test_loss(self) -> Array:
        return np.asarray(self._measures(test=True)[0])

    @property
    def train_score(self) -> Array:
        """Accuracy, R², or D² for counts."""
        return np.asarray(self._measures(test=False)[1])

    @property
    def test_score(self) -> Array:
        return np.asarray(self._measures(test=True)[1])

    @property
    def objective(self) -> Array:
        """The penalised loss, which the solver minimises: the train loss plus the penalty."""
        return self.train_loss + self.problem.penalty(self.scaled) if self.problem.regulariser else self.train_loss

    @property
    def seconds(self) -> Array:
        """Training time so far. Epochs that ran in one block share its time equally."""
        return np.array(self._seconds)

    def to_frame(self) -> pd.DataFrame:
        """A row for each epoch: the measures that this run has, then `weights`, as "coef x" or "coef x (class)"."""
        problem = self.problem
        names = ["train_loss", "train_score"]
        if len(self.test_loss):
            names += ["test_loss", "test_score"]
        if problem.regulariser:
            names.append("objective")
        measures = pd.DataFrame({name: getattr(self, name) for name in [*names, "seconds"]})
        terms = ["intercept"] if problem.design.first else []
        terms += [f"coef {name}" for name in problem.design.names]
        if problem.classes is not None and len(problem.shape) == 2:
            terms = [f"{term} ({label})" for label in problem.classes for term in terms]
        weights = pd.DataFrame(self.weights.reshape(len(measures), -1), columns=terms)
        return pd.concat([measures, weights], axis=1).rename_axis("epoch")
