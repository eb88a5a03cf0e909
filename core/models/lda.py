"""Fisher's linear discriminant: the directions w that maximise J(w) = wᵀS_b w / wᵀS_w w."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Features
from ..errors import check_choice
from .generative import GenerativeModel, Grouping, bayes_weights, shrunk, whitener

WITHIN = ("pooled", "equal")


@dataclass(eq=False, kw_only=True)
class FisherLDA(GenerativeModel):
    """`within` is "pooled" (the classes' scatter, summed) or "equal" (their covariances, summed).

    `scalings_` (d, at most K − 1) holds the directions, each with unit variance within the classes, as R
    gives them. `criterion_` is J along each.
    """

    within: str = "pooled"

    def _learn(self, groups: Grouping) -> None:
        check_choice("within", self.within, WITHIN)
        n, K = len(groups.codes), len(groups.counts)
        directions, means, scatters = groups.moments(whitened=not self.shrinkage, pooled=self.within == "pooled")
        # Where S_w is the identity, the best directions are simply the principal axes of S_b = BᵀB.
        size = n if self.within == "pooled" else K
        W = whitener(self._within(scatters) / size)
        _, singular, axes = np.linalg.svd(self._between_root(means) @ W, full_matrices=False)
        w = W @ axes[: K - 1].T * np.sqrt(max(n - K, 1) / n if self.within == "pooled" else 1)
        w *= np.where((means[-1] - means[0]) @ w < 0, -1, 1)  # the sign is free: point to the last class
        self.criterion_: Array = singular[: K - 1] ** 2 / size
        self.explained_variance_ratio_: Array = self.criterion_ / (self.criterion_.sum() or 1)
        self._axes: Array = directions @ w
        covariance = w.T @ shrunk(scatters.sum(axis=0), self.shrinkage) @ w / n
        self.weights_ = bayes_weights(self._axes, means @ w, covariance, self.priors_)

    def _within(self, scatters: Array) -> Array:
        """S_w."""
        if self.within == "equal":
            scatters = scatters / self.groups_.counts[:, None, None]
        return shrunk(scatters.sum(axis=0), self.shrinkage)

    def _between_root(self, means: Array) -> Array:
        """B with S_b = BᵀB: (μ₀ − μ₁)(μ₀ − μ₁)ᵀ for two classes, else Σ n_k (μ_k − μ)(μ_k − μ)ᵀ."""
        if len(means) == 2:
            return means[:1] - means[1:]
        sizes = self.groups_.counts if self.within == "pooled" else np.ones(len(means))
        return np.asarray(np.sqrt(sizes)[:, None] * (means - sizes @ means / sizes.sum()))

    @property
    def scalings_(self) -> Array:
        return self.design_.to_user(self._axes.T)[:, 1:].T

    @property
    def within_(self) -> Array:
        """S_w, in the units of X."""
        return self._in_user_units(self._within(self.groups_.scatters))

    @property
    def between_(self) -> Array:
        """S_b, in the units of X."""
        B = self._between_root(self.groups_.means)
        return self._in_user_units(B.T @ B)

    @property
    def direction_(self) -> Array:
        """The first direction at the textbook's length: S_w⁻¹(μ₁ − μ₀) for two classes."""
        w = self.scalings_[:, 0]
        gap = (self.means_[1] - self.means_[0]) @ w
        return np.asarray(w * self.criterion_[0] / gap if len(self.classes_) == 2 and gap else w)

    def transform(self, X: Features) -> Array:
        """Rows projected on the directions, about the training mean."""
        return self.design_.scores(self._axes.T, X).T
