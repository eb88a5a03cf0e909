"""What a solver minimises: the mean loss on a design matrix, plus a penalty on all weights but the intercept."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..arrays import ALL, CACHED, Array, average, blocks, weighed, weighted_sum
from ..lazy import lazy
from ..linalg.design import Design
from ..linalg.moments import Moments
from ..words import Text
from .losses import Loss
from .penalty import Penalty
from .rows import Rows


@dataclass(frozen=True)
class Optimum:
    """Where the exact solver ends, and how firmly the data holds it there."""

    weights: Array
    loss: float
    objective: float  # the penalised loss
    separated: float  # the share of rows that ever larger weights would fit ever better
    free: Array  # for each weight: would it grow for ever?
    spread: Array | None  # weights' covariance is spreadᵀ·spread, over its first axis; None if unknown

    @property
    def finite(self) -> bool:
        """A few separated rows, as of a rare level, leave the other weights well defined."""
        return self.separated <= 0.1


@dataclass(eq=False)
class Task:
    """A problem without its penalty. What is measured here serves every penalty."""

    design: Design
    train: Rows
    test: Rows
    loss: Loss
    classes: Array | None = None
    class_weights: Array | None = None
    exact_solver: str = "newton"  # the model's name for it
    kept: Array | None = None  # which of the caller's rows these are, where some had no weight

    @lazy
    def constant(self) -> Array:
        """The best scores that use no feature."""
        return self.loss.constant(self.train.y, self.train.weights)

    @lazy
    def baseline(self) -> float:
        return float(average(self.loss.rows(self.constant, self.train.y), self.train.weights))

    @lazy
    def moments(self) -> Moments:
        return Moments.of(self.design.Z[:, self.design.first :], self.train.y, self.train.weights)

    @lazy
    def curvature(self) -> float:
        bends = self.loss.steepest(self.train.y)
        return self.design.steepest(bends) if isinstance(bends, np.ndarray) else bends * self.design.largest_eigenvalue


@dataclass(eq=False)
class Problem:
    """Nothing here depends on eta, epochs or batch size, so one problem serves every run on its data."""

    task: Task
    regulariser: Penalty = field(default_factory=Penalty)
    optimum: Optimum | None = field(default=None, init=False)  # set by exact.solve

    def __post_init__(self) -> None:
        task = self.task
        self.design, self.loss, self.classes = task.design, task.loss, task.classes
        self.train, self.test = task.train, task.test
        self.Z, self.y, self.n = task.train.Z, task.train.y, len(task.train.Z)
        self.Z_test, self.y_test = task.test.Z, task.test.y
        self.shape: tuple[int, ...] = (
            *self.y.shape[:-1],
            self.Z.shape[1],
        )  # of the weights: (p,), or (K, p) for softmax
        self.size: int = self.y.size // self.n * self.Z.shape[1]

    def penalised(self, l2: float | None = None, *, l1: float | None = None) -> "Problem":
        """With other strengths. The scaled data, and all that is known of it, are shared."""
        now = self.regulariser
        penalty = Penalty(now.l1 if l1 is None else l1, now.l2 if l2 is None else l2)
        return self if penalty == now else replace(self, regulariser=penalty)

    @property
    def reference(self) -> Any:
        """The class that a table of softmax terms is read against. None for other models, and with L1's zeros."""
        return (
            self.classes[0] if self.classes is not None and len(self.shape) == 2 and self.regulariser.smooth else None
        )

    @property
    def baseline(self) -> float:
        """The loss of always predicting the mean, or the prior."""
        return self.task.baseline

    @property
    def objective_name(self) -> str:
        """Everywhere, "loss" leaves the penalty out."""
        return Text("penalised loss") if self.regulariser else Text("loss")

    @lazy
    def penalised_columns(self) -> Array:
        """1 for each column of Z whose weights the penalty counts, and 0 for the intercept."""
        return (np.arange(self.shape[-1]) >= self.design.first).astype(np.float64)

    def penalty(self, weights: Array) -> Array:
        """Of one set of weights, or of each in a stack."""
        axes = tuple(range(-len(self.shape), 0))
        return np.asarray(self.regulariser.value(weights[..., self.design.first :]).sum(axis=axes))

    def mean_loss(self, scores: Array, rows: Array | slice = ALL) -> float:
        """Given the scores of the training rows, or of some."""
        y, weights, total = self.y[..., rows], self.weights_of(rows), 0.0
        for some in blocks(y.shape[-1], 8):  # the loss's temporary arrays then stay in the cache
            losses = self.loss.rows(scores[..., some], y[..., some])
            total += float(losses.sum() if weights is None else losses @ weights[some])
        return total / int(y.shape[-1])

    def weights_of(self, rows: Array | slice) -> Array | None:
        return None if self.train.weights is None else self.train.weights[rows]

    def slopes(self, scores: Array, rows: Array | slice = ALL) -> Array:
        """Each row's slope, times its weight."""
        return weighed(self.loss.slope(scores, self.y[..., rows]), self.weights_of(rows))

    def objective(self, weights: Array) -> float:
        """The penalised loss."""
        return self.mean_loss(weights @ self.Z.T) + float(self.penalty(weights))

    def gradient(self, weights: Array, rows: Array | slice = ALL) -> Array:
        """Of the mean loss on some rows, plus the smooth part of the penalty."""
        Z = self.Z[rows]
        of_loss = weighted_sum(self.slopes(weights @ Z.T, rows), Z) / len(Z)
        return np.asarray(of_loss + self.penalised_columns * self.regulariser.gradient(weights))

    def hessian(self, weights: Array) -> Array:
        """Of the same on all rows, over the flattened weights."""
        H = self.loss.hessian(self.Z, weights @ self.Z.T, self.y, self.train.weights)
        return H + np.diag(np.resize(self.shrink, self.size))

    def noise(self, scores: Array, rows: Array | slice = ALL) -> float:
        """The summed loss that one nat of likelihood is worth near these scores: 2σ² for squared error."""
        if self.loss.nat:
            return self.loss.nat
        squares = average(self.loss.slope(scores, self.y[..., rows]) ** 2, self.weights_of(rows)).sum()
        return float(squares / np.mean(self.loss.steepest(self.y))) + 1e-18 * self.baseline  # a perfect fit has none

    def flat(self, scores: Array) -> Array:
        """The weights that give every row the same scores; zeros where there is no intercept."""
        weights = np.zeros(self.shape)
        weights[..., : self.design.first] = scores
        return weights

    def centred(self, weights: Array) -> Array:
        """Softmax ignores what all classes share, so each term is made to sum to zero over them, as in scikit-learn.

        An L1 penalty has made its own choice, with exact zeros, and then only the intercepts are centred.
        """
        if len(self.shape) == 1:
            return weights
        if self.regulariser.smooth:
            return np.asarray(weights - weights.mean(axis=-2, keepdims=True))
        centred, first = weights.copy(), self.design.first
        centred[..., :first] -= self.design.to_user(weights)[..., :first].mean(axis=-2, keepdims=True)
        return centred

    def coefficients(self, weights: Array) -> Array:
        """Scaled weights, or a stack of them, in the units of X, intercept first where there is one."""
        return self.design.to_user(self.centred(weights))

    def measure(self, stack: Array, test: bool = False) -> Array:
        """The mean loss (row 0) and the skill (row 1) of each set of weights, on all rows."""
        rows = self.test if test else self.train
        Z, y = rows.Z, rows.y
        measures = np.empty((2, len(stack) if len(Z) else 0))
        for some in blocks(measures.shape[1], y.size, max(CACHED, min(8 * y.size, 2**22))):
            scores = (stack[some].reshape(-1, Z.shape[1]) @ Z.T).reshape(-1, *y.shape)
            measures[0, some] = average(self.loss.rows(scores, y), rows.weights)
            measures[1, some] = self.loss.skill(scores, y, rows.repeats)
        measures[0, measures[0] < 1e-24 * self.baseline] = 0  # a perfect fit, but for rounding
        return measures

    def section(self, anchor: Array, pair: tuple[int, int], points: Array, rows: Array) -> tuple[Array, Array]:
        """The loss and the penalty where two of the flattened weights are `points` (m, 2), and the rest `anchor`'s.

        The loss is measured on `rows`, and tilted to have the value and slope of all rows' loss at the anchor.
        """
        places = list(pair)
        Z, y, weights = self.Z[rows], self.y[..., rows], self.weights_of(rows)
        shifts, units = points - anchor.ravel()[places], np.zeros((2, self.size))
        units[[0, 1], places] = 1
        centre, moves = anchor @ Z.T, (units.reshape(2, *self.shape) @ Z.T).reshape(2, -1)
        loss = np.empty(len(shifts))
        for some in blocks(len(shifts), centre.size, CACHED):
            scores = centre + (shifts[some] @ moves).reshape(-1, *centre.shape)
            loss[some] = weighed(self.loss.rows(scores, y), weights).mean(axis=-1)
        loss += self.mean_loss(anchor @ self.Z.T) - self.mean_loss(centre, rows)
        loss += shifts @ (self.gradient(anchor) - self.gradient(anchor, rows)).ravel()[places]
        change = self.regulariser.value(points) - self.regulariser.value(anchor.ravel()[places])
        return loss, self.penalty(anchor) + change @ self.penalised_columns[np.array(places) % self.shape[-1]]

    @property
    def shrink(self) -> Array:
        """The penalty's curvature for each column of Z."""
        return self.regulariser.curvature * self.penalised_columns

    @lazy
    def curvature(self) -> float:
        """L, the most that the objective bends in any direction.

        It is exact for squared error, a bound where the loss has one, and else an estimate.
        """
        if self.regulariser.curvature and self.loss.curvature < np.inf:
            return float(np.linalg.eigvalsh(self.loss.curvature * self.design.gram + np.diag(self.shrink))[-1])
        return self.task.curvature + self.regulariser.curvature or 1.0

    @lazy
    def ridge(self) -> Array:
        """The penalty's Hessian in the design's basis."""
        rank, curvature = self.design.basis.whiten.shape[1], self.regulariser.curvature
        return curvature * self.design.weight_norm if curvature else np.zeros((rank, rank))

    @lazy
    def largest_l1(self) -> float:
        """The weakest l1 that keeps every weight at zero: the steepest slope that any has there."""
        slopes = self.gradient(self.flat(self.task.constant))
        return float(np.abs(slopes[..., self.design.first :]).max())
