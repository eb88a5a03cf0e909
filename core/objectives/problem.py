"""What a solver minimises: a loss on a design matrix, plus the penalty l2·‖w‖²."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import ALL, CACHED, Array, blocks
from ..lazy import lazy
from ..linalg.design import Design
from .losses import Loss


@dataclass(frozen=True)
class Optimum:
    """Where the exact solver ends, and how firmly the data holds it there."""

    weights: Array
    loss: float
    objective: float
    separated: float  # the share of rows that ever larger weights would fit ever better
    free: Array  # for each weight: would it grow for ever?
    spread: Array | None  # weights' covariance is spreadᵀ·spread, over its first axis; None if unknown

    @property
    def finite(self) -> bool:
        """A few separated rows, as of a rare level, leave the other weights well defined."""
        return self.separated <= 0.1


@dataclass(eq=False)
class Problem:
    """Nothing here depends on eta, epochs or batch size, so one problem serves every run on its data."""

    design: Design
    y: Array
    Z_test: Array
    y_test: Array
    loss: Loss
    l2: float
    classes: Array | None = None
    optimum: Optimum | None = field(default=None, init=False)  # set by exact.solve

    @property
    def Z(self) -> Array:
        return self.design.Z

    @property
    def n(self) -> int:
        return len(self.Z)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the weights: (p,), or (K, p) for softmax."""
        return (*self.y.shape[:-1], self.Z.shape[1])

    @property
    def size(self) -> int:
        return self.y.size // self.n * int(self.Z.shape[1])

    def penalised(self, l2: float) -> "Problem":
        return self if l2 == self.l2 else replace(self, l2=l2)

    def penalty(self, weights: Array) -> Array:
        """l2·‖w‖², never on the intercept. Takes one set of weights or a stack of them."""
        axes = tuple(range(-len(self.shape), 0))
        return np.asarray(self.l2 * np.square(weights[..., self.design.first :]).sum(axis=axes))

    @property
    def shrink(self) -> Array:
        """The penalty's curvature for each column of Z: 2·l2, and 0 for the intercept."""
        shrink = np.full(self.shape[-1], 2.0 * self.l2)
        shrink[: self.design.first] = 0
        return shrink

    def objective(self, weights: Array) -> float:
        return float(self.loss.rows(weights @ self.Z.T, self.y).mean() + self.penalty(weights))

    def gradient(self, weights: Array, rows: Array | slice = ALL) -> Array:
        Z = self.Z[rows]
        gradient: Array = self.loss.slope(weights @ Z.T, self.y[..., rows]) @ Z / len(Z)
        first = self.design.first
        gradient[..., first:] += 2 * self.l2 * weights[..., first:]
        return gradient

    def measure(self, stack: Array, test: bool = False) -> Array:
        """The mean loss (row 0) and the R² or accuracy (row 1) of each set of weights, on all rows."""
        Z, y = (self.Z_test, self.y_test) if test else (self.Z, self.y)
        measures = np.empty((2, len(stack) if len(Z) else 0))
        for some in blocks(measures.shape[1], y.size, max(CACHED, min(8 * y.size, 2**22))):
            scores = (stack[some].reshape(-1, Z.shape[1]) @ Z.T).reshape(-1, *y.shape)
            measures[:, some] = self.loss.rows(scores, y).mean(axis=-1), self.loss.skill(scores, y)
        measures[0, measures[0] < 1e-24 * self.baseline] = 0  # a perfect fit, but for rounding
        return measures

    @lazy
    def baseline(self) -> float:
        """The loss of always predicting the mean, or the prior."""
        return float(self.loss.rows(self.loss.constant(self.y), self.y).mean())

    @property
    def curvature(self) -> float:
        """L, the most that the objective bends in any direction: exact for squared error, else a bound."""
        if not self.l2:
            return self.loss.curvature * self.design.largest_eigenvalue or 1.0
        return self._penalised_curvature

    @lazy
    def _penalised_curvature(self) -> float:
        return float(np.linalg.eigvalsh(self.loss.curvature * self.design.gram + np.diag(self.shrink))[-1])

    @lazy
    def ridge(self) -> Array:
        """The penalty's Hessian in the design's basis."""
        T = self.design.basis.to_weights[self.design.first :]
        return 2 * self.l2 * (T.T @ T) if self.l2 else np.zeros((T.shape[1], T.shape[1]))
