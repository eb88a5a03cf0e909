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
        each = np.ones(len(y)) if weights is None else weights
        weight, d = float(each.sum()), X.shape[1]
        mean = np.append(weighted_sum(each, X), each @ y) / weight
        scatter = np.zeros((d + 1, d + 1))
        some = X[:: max(1, len(X) // 64)]
        if weights is None and len(X) > 1_000 and (np.abs(mean[:d]) <= 10 * some.std(axis=0)).all():
            # No column lies far from zero, so the sums lose few digits, and X needs no centred copy.
            scatter[:d, :d] = X.T @ X - weight * np.outer(mean[:d], mean[:d])
            deviations = y - mean[d]
            scatter[d, :d] = scatter[:d, d] = weighted_sum(deviations, X) - deviations.sum() * mean[:d]
            scatter[d, d] = deviations @ deviations
            return cls(weight, mean, scatter)
        slip = np.zeros(d + 1)  # what rounding left in the mean; with it, a constant's scatter is exactly 0
        for rows in blocks(len(y), d + 1, max(2**16, 2048 * d)):
            V = np.column_stack([X[rows], y[rows]]) - mean
            slip += each[rows] @ V / weight
            if weights is not None:
                V *= np.sqrt(weights[rows])[:, None]
            scatter += V.T @ V
        scatter -= weight * np.outer(slip, slip)
        return cls(weight, mean + slip, scatter).flattened(scatter.diagonal() <= weight * (1e-15 * mean) ** 2)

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
