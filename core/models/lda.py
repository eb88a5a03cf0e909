"""Fisher's linear discriminant: the directions w that maximise J(w) = wᵀS_b w / wᵀS_w w."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..errors import DataError, check_choice
from ..inputs import Features, as_numbers
from ..pickling import BareDesign
from .generative import BareGrouping, GenerativeModel, Grouping, bayes_weights, shrunk, whitener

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
        n, K = groups.total, len(groups.counts)
        directions, means, scatters = groups.moments(whitened=not self.shrinkage, pooled=self.within == "pooled")
        # Where S_w is the identity, the best directions are simply the principal axes of S_b = BᵀB.
        size = n if self.within == "pooled" else K
        W = whitener(self._within(scatters) / size)
        B = self._between_root(means) @ W
        _, singular, axes = np.linalg.svd(B, full_matrices=False)
        self._sphered = W, B / np.sqrt(size)
        w = W @ axes[: K - 1].T * np.sqrt(max(n - K, 1) / n if self.within == "pooled" else 1)
        w *= np.where((means[-1] - means[0]) @ w < 0, -1, 1)  # the sign is free: point to the last class
        self.criterion_: Array = singular[: K - 1] ** 2 / size
        self.explained_variance_ratio_: Array = self.criterion_ / (self.criterion_.sum() or 1)
        self._axes: Array = directions @ w
        # The classes' spread on the projection, with the same floor: along a flat direction it is only rounding.
        pooled = W if self.within == "pooled" else whitener(shrunk(scatters.sum(axis=0), self.shrinkage) / n)
        spread = np.linalg.solve(pooled, w)
        covariance = spread.T @ spread
        self.weights_ = bayes_weights(self._axes, means @ w, covariance, self.priors_)

    def criterion(self, W: ArrayLike) -> Array:
        """J for each direction (..., d), given in the units of X. It is 0 where the rows do not vary at all."""
        whiten, B = self._sphered
        # S_w has the same floor here as in the fit, so no direction can beat Fisher's.
        v = self._coordinates(self._scaled(W)) @ np.linalg.inv(whiten).T
        between, within = np.square(v @ B.T).sum(axis=-1), np.square(v).sum(axis=-1)
        best = np.linalg.norm(B, 2) ** 2 if B.size else 0.0
        return np.asarray(np.minimum(between / np.where(within > 0, within, 1), best))

    def along(self, w: ArrayLike) -> Self:
        """This model with one direction of your own, in the units of X: Bayes' rule on the projection on it."""
        axis, groups = self._scaled(w), self.groups_
        if axis.ndim != 1:
            raise DataError("w must be one direction: a flat list with a number for each column.")
        spread = np.linalg.norm(self._in_basis(axis))
        axis = axis / spread if spread else np.zeros(len(axis))
        axis *= -1 if (groups.means[-1] - groups.means[0]) @ axis < 0 else 1
        means, n, K = groups.means @ axis, groups.total, len(groups.counts)
        variance = 1 - groups.counts @ means**2 / n  # total = within + between, and the total is 1

        turned = copy(self)
        vars(turned).pop("diagnosis_", None)
        vars(turned)["turned_"] = True  # a refit would not find this direction, so the verdict tries none
        turned.weights_ = bayes_weights(axis[:, None], means[:, None], np.array([[variance]]), self.priors_)
        turned.criterion_ = self.criterion(w)[None]
        turned.explained_variance_ratio_ = turned.criterion_ / (np.square(self._sphered[1]).sum() or 1)
        length = np.linalg.norm(np.linalg.solve(self._sphered[0], self._coordinates(axis))) or 1
        turned._axes = axis[:, None] / length * np.sqrt(max(n - K, 1) / n if self.within == "pooled" else 1)
        return turned

    def _scaled(self, W: ArrayLike) -> Array:
        """Directions in the units of X, as weights on Z."""
        given, unit = as_numbers(W, "w"), self.design_.finite_unit
        if given.shape[-1:] != unit.shape:
            raise DataError(f"A direction needs a number for each of the {len(unit)} columns, not {given.shape}.")
        return np.insert(given * unit, 0, 0.0, axis=-1)

    def _in_basis(self, weights: Array) -> Array:
        """The same projections in uncorrelated directions; zeros where only rounding is left of them."""
        u = weights @ self.design_.to_basis[1:].T
        seen = np.linalg.norm(u, axis=-1, keepdims=True) > 1e-12 * np.linalg.norm(weights, axis=-1, keepdims=True)
        return np.where(seen, u, 0.0)

    def _coordinates(self, weights: Array) -> Array:
        """Weights on Z, along the directions that `Grouping.moments` gave the fit."""
        return weights[..., 1:][..., np.isfinite(self.design_.unit)] if self.shrinkage else self._in_basis(weights)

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

    def _without_rows(self) -> dict[str, Any]:
        groups = BareGrouping.of(self.groups_, pooled=self.within == "pooled")
        return {"design_": BareDesign(self.design_, "to_basis"), "groups_": groups}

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
        return self.design_.scores(self._axes.T, self._features(X)).T

    def fit_transform(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Array:
        return self.fit(X, y, sample_weight=sample_weight).transform(X)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags  # type: ignore[import-untyped]

        return replace(super().__sklearn_tags__(), transformer_tags=TransformerTags())
