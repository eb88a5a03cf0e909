"""The Gaussian classifier: a normal density for each class, and Bayes' rule between them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import CACHED, Array, blocks
from ..errors import DataError, check_choice
from ..inputs import as_numbers
from ..lazy import lazy
from ..words import Text
from .generative import FLOOR, BareGrouping, GenerativeModel, Grouping, bayes_weights, quick_whitener, shrunk, whitener

COVARIANCES = ("shared", "per_class", "diagonal")
# Where one class shows no spread at all (one row, a dead pixel), it borrows this share of the pooled
# variance. Without it, the smallest departure would rule that class out.
BORROWED = 0.05
STRIP = 96  # columns of a triangular matrix that are multiplied at a time


@dataclass(eq=False, kw_only=True)
class GaussianClassifier(GenerativeModel):
    """`covariance` is "shared" (a linear boundary), "per_class" (quadratic) or "diagonal" (naive Bayes)."""

    covariance: str = "shared"
    priors: ArrayLike | None = None
    unbiased: bool = False

    def _learn(self, groups: Grouping) -> None:
        check_choice("covariance", self.covariance, COVARIANCES)
        if self.priors is not None:
            self.priors_ = _checked_priors(self.priors, len(groups.counts))
        # Each estimated mean uses up one degree of freedom.
        counts, used = groups.counts, int(bool(self.unbiased))
        self._divisors = np.where(counts > used, counts - used, counts)
        self._pooled_divisor = groups.total - used * len(counts) if groups.total > used * len(counts) else 1.0
        {"shared": self._shared, "per_class": self._per_class, "diagonal": self._diagonal}[self.covariance](groups)

    def _shared(self, groups: Grouping) -> None:
        """Σ = Σ_k Σ_i (x_i − μ_k)(x_i − μ_k)ᵀ / n."""
        directions, means, scatter = groups.moments(whitened=not self.shrinkage, pooled=True)
        covariance = shrunk(scatter[0] / self._pooled_divisor, self.shrinkage)
        self.weights_ = bayes_weights(directions, means, covariance, self.priors_)

    def _per_class(self, groups: Grouping) -> None:
        """Σ_k = Σ_i (x_i − μ_k)(x_i − μ_k)ᵀ / n_k."""
        directions, _, scatters = groups.moments(whitened=not self.shrinkage, pooled=False)
        pooled = scatters.sum(axis=0) / self._pooled_divisor
        self._whiteners, self._log_volumes = [], []
        for scatter, divisor in zip(scatters, self._divisors, strict=True):
            W, log_volume = _class_whitener(shrunk(scatter / divisor, self.shrinkage), pooled)
            self._whiteners.append(directions @ W)
            self._log_volumes.append(log_volume)

    def _diagonal(self, groups: Grouping) -> None:
        """A variance for each class and column, and no covariances."""
        variances = groups.squares / self._divisors[:, None]
        borrowed = np.maximum(BORROWED * groups.squares.sum(axis=0) / self._pooled_divisor, FLOOR)
        spreads = np.sqrt(np.where(variances < FLOOR, borrowed, variances))
        self._whiteners, self._log_volumes = list(1 / spreads), list(np.log(spreads).sum(axis=1))

    def _scores(self, Z: Array) -> Array:
        """ln π_k − ½ ln |Σ_k| − ½ (x − μ_k)ᵀΣ_k⁻¹(x − μ_k). In logs, a far point cannot underflow."""
        if self.weights_ is not None:
            return super()._scores(Z)
        distances = self._by_variances(Z) if self._whiteners[0].ndim == 1 else self._by_covariances(Z)
        scores = np.log(self.priors_) - self._log_volumes - distances / 2
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def row_work(self) -> int:
        return super().row_work() * (int(self.design_.Z.shape[1]) if self.covariance == "per_class" else 1)

    def _by_variances(self, Z: Array) -> Array:
        """(n, K): Σ_j (z_j − μ_kj)² / σ²_kj."""
        distances = np.empty((len(Z), len(self.priors_)))
        for rows in blocks(len(Z), Z.shape[1], CACHED):
            for k, (mean, W) in enumerate(zip(self.groups_.means, self._whiteners, strict=True)):
                distances[rows, k] = np.square(Z[rows] - mean) @ W**2
        return distances

    def _by_covariances(self, Z: Array) -> Array:
        """(n, K): ‖(z − μ_k)W_k‖²."""
        live, triangles = self._triangles_
        distances, means = np.zeros((len(Z), len(triangles))), self.groups_.means[:, live]
        for rows in blocks(len(Z), Z.shape[1], max(CACHED, 512 * Z.shape[1])):
            block = Z[rows].take(live, axis=1)
            for k, (mean, W) in enumerate(zip(means, triangles, strict=True)):
                deviations = block - mean
                for j in range(0, W.shape[1], STRIP):  # all above row j of these columns is zero
                    whitened = deviations[:, j:] @ W[j:, j : j + STRIP]
                    distances[rows, k] += np.einsum("ij,ij->i", whitened, whitened)
        return distances

    @lazy
    def _triangles_(self) -> tuple[Array, list[Array]]:
        """The columns that vary, and their whiteners turned into lower triangles, which take half the work.

        Wᵀ = QR, and Q changes no length, so ‖xW‖ = ‖xRᵀ‖.
        """
        live = 1 + np.flatnonzero(np.isfinite(self.design_.unit))
        if len(live) <= STRIP:
            return live, [W[live] for W in self._whiteners]
        return live, [np.asarray(np.linalg.qr(W[live].T, mode="r")).T for W in self._whiteners]

    def _without_rows(self) -> dict[str, Any]:
        if self.covariance == "diagonal":
            groups = BareGrouping(self.groups_, "counts", "means", "squares")
        else:
            groups = BareGrouping.of(self.groups_, pooled=self.covariance == "shared")
        return super()._without_rows() | {"groups_": groups}

    @property
    def covariance_(self) -> Array:
        """In the units of X: (d, d) if shared, else (K, d, d)."""
        if self.covariance == "shared":
            covariance = self.groups_.scatters.sum(axis=0) / self._pooled_divisor
        elif self.covariance == "per_class":
            covariance = self.groups_.scatters / self._divisors[:, None, None]
        else:
            covariance = np.array([np.diag(row) for row in self.groups_.squares / self._divisors[:, None]])
        return self._in_user_units(shrunk(covariance, self.shrinkage))


def _class_whitener(covariance: Array, pooled: Array) -> tuple[Array, float]:
    """W with WᵀΣ_kW = I, and ½ ln |Σ_k|."""
    if (W := quick_whitener(covariance)) is not None:
        return W, -np.log(W.diagonal()).sum()
    variances, axes = np.linalg.eigh(covariance)
    flat = variances < FLOOR
    W = axes / np.sqrt(np.maximum(variances, FLOOR))
    if not flat.any():
        return W, np.log(variances).sum() / 2
    W[:, flat] = axes[:, flat] @ whitener(BORROWED * axes[:, flat].T @ pooled @ axes[:, flat])
    return W, -np.linalg.slogdet(W)[1]


def _checked_priors(priors: ArrayLike, classes: int) -> Array:
    shares = as_numbers(priors, "priors")
    if shares.shape != (classes,) or (shares <= 0).any():
        raise DataError(
            Text(
                "priors needs one positive number for each of the {classes} classes, not {shares!s}.",
                classes=classes,
                shares=shares.tolist(),
            )
        )
    return np.asarray(shares / shares.sum())
