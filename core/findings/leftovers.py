"""What a fit leaves unexplained, as a least-squares problem of its own: would one more term take some of it?

Near its optimum any loss is a weighted sum of squares. A new term is first cleared of all that the model's own
columns can do, so the answer holds on a sample of the rows, and under a penalty.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..arrays import Array, weighed
from ..lazy import lazy
from ..objectives.problem import Problem


def orthonormal(A: Array, floor: float = 0.0) -> Array:
    """Orthonormal columns with the span of A's, less the directions whose squared length is under `floor`."""
    sizes, directions = np.linalg.eigh(A.T @ A)
    keep = sizes > max(1e-11 * sizes.max(initial=0), floor)
    return np.asarray(A @ (directions[:, keep] / np.sqrt(sizes[keep])))


@dataclass(frozen=True)
class Gains:
    """For each term that was tried."""

    share: Array  # of the loss, that it would remove
    p_value: Array  # 1 where only a few rows, or the noisiest, speak for it


@dataclass(frozen=True, eq=False)
class Leftovers:
    Q: Array  # the model's columns times `roots`, made orthonormal
    roots: Array  # of each row's weight times its bend
    residuals: Array  # times `roots`
    fitted: Array  # the scores, times `roots`
    nat: float | None  # the least variance that they can have, where the likelihood fixes one
    total: float | None  # twice the summed loss, where that is not their sum of squares

    @classmethod
    def of(cls, problem: Problem, scores: Array, k: int = 0, rows: Array | slice = slice(None)) -> "Leftovers":
        """For softmax, of class k's score."""
        loss, y, weights, basis = problem.loss, problem.y[..., rows], problem.weights_of(rows), problem.design.basis
        scores = scores[..., rows]
        slopes, bends = np.atleast_2d(loss.slope(scores, y))[k], np.atleast_2d(loss.bend(scores, y))[k]
        bends = np.maximum(bends, 1e-6 * bends.mean() + 1e-100) if loss.nat else np.full(len(bends), bends.mean() or 2)
        roots = np.sqrt(weighed(bends, weights))
        Q = orthonormal(basis.columns[rows] @ basis.whiten * roots[:, None])
        residuals = -slopes / bends * roots
        total = 2 * float(weighed(loss.rows(scores, y), weights).sum()) if loss.nat else None
        nat = loss.nat and loss.nat * (1.0 if weights is None else float(weights @ weights / weights.sum()))
        step = Q @ (residuals @ Q)
        return cls(Q, roots, residuals - step, np.atleast_2d(scores)[k] * roots + step, nat, total)

    @lazy
    def leverages(self) -> Array:
        return np.asarray(np.einsum("ij,ij->i", self.Q, self.Q))

    @lazy
    def squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def spare(self) -> int:
        return int(self.Q.shape[0] - self.Q.shape[1])

    def _cleared(self, terms: Array) -> Array:
        """Each term's own part, as a share of its length."""
        B = terms * self.roots[:, None]
        B /= np.sqrt(np.einsum("ij,ij->j", B, B)) + 1e-300
        B -= self.Q @ (self.Q.T @ B)
        return np.asarray(B)

    def _gains(self, taken: Array, terms: int, steady: Array) -> Gains:
        spare = self.spare - terms
        if self.nat and self.squares < 1.5 * self.nat * self.spare:
            p_value = chdtrc(terms, taken / self.nat)
        else:
            variance = np.maximum(self.squares - taken, 1e-20 * self.squares) / spare
            p_value = fdtrc(terms, spare, taken / terms / np.maximum(variance, self.nat or 0))
        share = (taken - terms * (self.squares - taken) / spare) / (self.total or self.squares)
        return Gains(np.minimum(share, 0.99), np.where(steady, p_value, 1.0))

    def each(self, terms: Array) -> Gains:
        """Of each column of `terms`, added alone."""
        B = self._cleared(terms)
        lengths = np.einsum("ij,ij->j", B, B)
        B /= np.sqrt(np.where(lengths > 1e-12, lengths, np.inf))
        effects, steady = self.residuals @ B, np.zeros(B.shape[1], dtype=bool)
        likely = np.flatnonzero(effects**2 > 4 * min(self.squares / self.spare / 2, self.nat or np.inf))
        B = B[:, likely]
        # Each row's residual as if it were left out: this variance holds whatever the rows' own are.
        left_out = (self.residuals[:, None] - B * effects[likely]) / np.maximum(
            1 - self.leverages[:, None] - B**2, 1e-9
        )
        steady[likely] = effects[likely] ** 2 > 2.3**2 * np.square(B * left_out).sum(axis=0)
        return self._gains(effects**2, 1, steady)

    def together(self, terms: Array) -> Gains:
        """Of all the columns of `terms`, added at once."""
        B = orthonormal(self._cleared(terms), 1e-9)
        if not 0 < B.shape[1] < self.spare - 2:
            return Gains(np.zeros(1), np.ones(1))
        effects, own = self.residuals @ B, np.einsum("ij,ij->i", B, B)
        left_out = (self.residuals - B @ effects) / np.maximum(1 - self.leverages - own, 1e-9)
        steady = effects @ effects > 2.5 * own @ left_out**2
        return self._gains(np.array([effects @ effects]), B.shape[1], np.array([steady]))

    def plus(self, terms: Array) -> Self:
        B = orthonormal(self._cleared(terms), 1e-12)
        step = B @ (self.residuals @ B)
        return replace(self, Q=np.hstack([self.Q, B]), residuals=self.residuals - step, fitted=self.fitted + step)
