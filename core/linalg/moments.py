"""The means and cross-products of [X y]. They are all that a fit by squared error needs to know of the rows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, blocks, weighted_sum


@dataclass(frozen=True)
class Moments:
    weight: float  # the number of rows, or the sum of their weights
    mean: Array  # (d + 1,), y last
    scatter: Array  # (d + 1, d + 1): Σ (v − mean)(v − mean)ᵀ, for v = [x y]

    @classmethod
    def of(cls, X: Array, y: Array, weights: Array | None = None) -> "Moments":
        if weights is None and len(X) > 1_000 and _near_zero(X):
            return cls._from_sums(X, y)
        each = np.ones(len(y)) if weights is None else weights
        weight, d = float(each.sum()), X.shape[1]
        mean, scatter = np.append(weighted_sum(each, X), each @ y) / weight, np.zeros((d + 1, d + 1))
        slip = np.zeros(d + 1)  # what rounding left in the mean; with it, a constant's scatter is exactly 0
        for rows in blocks(len(y), d + 1, max(2**16, 2048 * d)):
            V = np.column_stack([X[rows], y[rows]]) - mean
            slip += each[rows] @ V / weight
            if weights is not None:
                V *= np.sqrt(weights[rows])[:, None]
            scatter += V.T @ V
        scatter -= weight * np.outer(slip, slip)
        return cls(weight, mean + slip, scatter).flattened(scatter.diagonal() <= weight * (1e-15 * mean) ** 2)

    @classmethod
    def _from_sums(cls, X: Array, y: Array) -> "Moments":
        """Σxxᵀ − n·mean·meanᵀ, in one pass and with no centred copy of X."""
        (n, d), level = X.shape, y.mean()
        extra = np.array([np.ones(n), y - level])
        squares, sums = np.zeros((d, d)), np.zeros((2, d))
        for rows in blocks(n, d, max(2**16, 2048 * d)):
            sums += extra[:, rows] @ X[rows]
            squares += X[rows].T @ X[rows]
        mean, scatter = sums[0] / n, np.empty((d + 1, d + 1))
        scatter[:d, :d] = squares - np.outer(sums[0], mean)
        scatter[d, :d] = scatter[:d, d] = sums[1] - extra[1].sum() * mean
        scatter[d, d] = extra[1] @ extra[1]
        return cls(n, np.append(mean, level), scatter)

    def __add__(self, other: "Moments") -> "Moments":
        weight, gap = self.weight + other.weight, other.mean - self.mean
        between = np.outer(gap * (self.weight * other.weight / weight), gap)
        return Moments(weight, self.mean + gap * other.weight / weight, self.scatter + other.scatter + between)

    def __sub__(self, part: "Moments") -> "Moments":
        """Of the other rows. A column whose spread lay almost all in `part` loses its digits."""
        return self + Moments(-part.weight, part.mean, -part.scatter)

    def flattened(self, constant: Array) -> "Moments":
        """With no spread at all in some columns."""
        if not constant.any():
            return self
        return Moments(self.weight, self.mean, np.where(constant | constant[:, None], 0.0, self.scatter))

    def products(self, centred: bool) -> Array:
        """The mean of vvᵀ, about the mean or about zero."""
        products: Array = self.scatter / self.weight
        return products if centred else products + np.outer(self.mean, self.mean)

    def squared_error(self, intercepts: Array, coefs: Array) -> Array:
        """The mean of (b + w·x − y)² for each of a stack of fits: the errors' variance plus their squared mean."""
        v = np.column_stack([coefs, -np.ones(len(coefs))])
        variance = np.maximum(np.einsum("ij,ij->i", v @ self.scatter, v), 0) / self.weight
        return np.asarray(variance + (intercepts + v @ self.mean) ** 2)


def _near_zero(X: Array) -> bool:
    """Does every column lie within a few spreads of zero, to judge by some rows? Then raw sums lose few digits."""
    some = X[:: len(X) // 64]
    return bool((np.abs(some.mean(axis=0)) <= 10 * some.std(axis=0)).all())
