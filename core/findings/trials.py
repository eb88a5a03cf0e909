"""Cross-validation of a few changes to a posed problem, row by row. The test rows play no part in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, average
from ..data.splitting import folds
from ..lazy import lazy
from ..objectives.losses import Loss
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem
from ..solvers.plan import Plan
from ..solvers.trainer import run
from .samples import can_be_fitted, effective_rows, exact_weights, restricted

MOST_WORK = 3e9  # rows × weights², past which a change is not tried
MOST_LOSS = 5.0  # of one wrong class, as at odds of 150 to 1: a single such row must not decide a comparison


def splits(classes: Array, work: float) -> list[tuple[Array, Array]]:
    """The training and held rows of each fold. With many rows, or costly fits, some of the folds are enough."""
    n = len(classes)
    number = min(n, 10) if n <= 60 else 5
    fold = folds(classes, number, 0)
    fold[np.bincount(classes)[classes] == 1] = -1  # a class's only row cannot be predicted without itself
    used = int(np.clip(min(np.ceil(1000 * number / n), 5e8 // work), 1, number))
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(used) if (fold == k).any()]


def surety(worse: Array, better: Array, weights: Array | None) -> float:
    """The mean gain, in standard errors. It is clipped: a few wild rows would swell the error as much as the mean."""
    gains = worse - better
    limit = np.quantile(np.abs(gains), 0.9)
    gains = np.clip(gains, -limit, limit)
    mean = float(average(gains, weights))
    error = np.sqrt(average((gains - mean) ** 2, weights) / effective_rows(len(gains), weights))
    return float(mean / error) if error else 0.0


@dataclass(frozen=True, eq=False)
class Trials:
    """Each method gives the scores of the held rows, from fits that never saw them."""

    problem: Problem

    @lazy
    def _splits(self) -> list[tuple[Array, Array]]:
        problem = self.problem
        classes = np.zeros(problem.n, dtype=np.intp) if problem.classes is None else problem.train.codes
        work = problem.n * problem.size**2
        return [split for split in splits(classes, work) if can_be_fitted(problem, split[0])]

    @property
    def possible(self) -> bool:
        return self.problem.n >= 4 and self.problem.n * self.problem.size**2 <= MOST_WORK and bool(self._splits)

    @lazy
    def _folds(self) -> list[Problem]:
        return [restricted(self.problem, train) for train, _ in self._splits]

    @lazy
    def held(self) -> Array:
        return np.concatenate([held for _, held in self._splits])

    @lazy
    def weights(self) -> Array | None:
        return self.problem.weights_of(self.held)

    def _scores(self, weights: Sequence[Array]) -> Array:
        Z = self.problem.Z
        parts = [w @ Z[held, : w.shape[-1]].T for w, (_, held) in zip(weights, self._splits, strict=True)]
        return np.concatenate(parts, axis=-1)

    def penalised(self, penalties: Sequence[Penalty]) -> Iterator[Array]:
        """Each fit starts from the one before, so the strongest should come first."""
        weights = [np.zeros(self.problem.shape) for _ in self._folds]
        for penalty in penalties:
            problems = [replace(fold, regulariser=penalty) for fold in self._folds]
            weights = [exact_weights(problem, near) for problem, near in zip(problems, weights, strict=True)]
            yield self._scores(weights)

    @lazy
    def exact(self) -> Array:
        return next(self.penalised([self.problem.regulariser]))

    @lazy
    def constant(self) -> Array:
        return self._scores([fold.flat(fold.task.constant) for fold in self._folds])

    def narrowed(self, columns: int) -> Array:
        """With only the leading columns of X."""
        kept = np.arange(columns)
        return self._scores([exact_weights(restricted(self.problem, train, kept)) for train, _ in self._splits])

    def by_loss(self, loss: Loss, penalty: Penalty) -> Array:
        tasks = [replace(fold.task, loss=loss) for fold in self._folds]
        return self._scores([exact_weights(Problem(task, penalty)) for task in tasks])

    def by_descent(self, plan: Plan) -> Array:
        plans = [replace(plan, batch_size=min(plan.batch_size, fold.n)) for fold in self._folds]
        return self._scores([run(fold, own).scaled[-1] for fold, own in zip(self._folds, plans, strict=True)])

    def losses(self, scores: Array) -> Array:
        losses = self.problem.loss.rows(scores, self.problem.y[..., self.held])
        return np.minimum(losses, 1e100 if self.problem.classes is None else MOST_LOSS)

    def loss(self, scores: Array) -> float:
        return float(average(self.losses(scores), self.weights))

    def skill(self, scores: Array) -> float:
        return float(self.problem.loss.skill(scores, self.problem.y[..., self.held], self.weights))

    def surety(self, worse: Array, better: Array) -> float:
        return surety(self.losses(worse), self.losses(better), self.weights)
