"""What the Gaussian classifier and LDA share: classes described by their means and scatter."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import CACHED, Array, blocks, class_sums, spread_out
from ..errors import check_number
from ..findings.decisions import MOST_DECISIONS, Decisions
from ..findings.diagnosis import Diagnosis
from ..findings.generative import Densities, diagnose_densities
from ..inputs import Features, Sample, check_scores, class_codes, find_classes
from ..lazy import lazy
from ..linalg.design import Design
from ..linalg.whitening import FEW, triangular_whitener
from ..pickling import Bare
from .base import Classifier, Validation, held_out

# A variance under this share of the data's own counts as none. Raising it to this floor, where a
# pseudo-inverse would discard it, lets a column that is constant within each class decide the answer.
FLOOR = 1e-9
MOST_SCORING = 1e10  # multiplications that a verdict may spend on scoring its rows


@dataclass(frozen=True)
class Grouping:
    """Standardised rows with their classes. Fits that differ only in their settings can share it."""

    design: Design
    classes: Array
    codes: Array
    repeats: Array | None = None

    @lazy
    def counts(self) -> Array:
        """Each class's rows, with their repeats."""
        return np.bincount(self.codes, self.repeats)

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    @lazy
    def means(self) -> Array:
        """(K, p), in the columns of Z."""
        return self.means_of(self.design.Z)

    def means_of(self, columns: Array) -> Array:
        return class_sums(columns, self.codes, len(self.counts), self.repeats) / self.counts[:, None]

    @lazy
    def squares(self) -> Array:
        """(K, p): each class's Σ(z − μ)², as Σz² − nμ². Z is standardised, so the digits lost are far below FLOOR."""
        Z, (sums, squares) = self.design.Z, np.zeros((2, len(self.counts), self.design.Z.shape[1]))
        for rows in blocks(len(Z), max(Z.shape[1], len(self.counts)), CACHED):
            members = (self.codes[rows] == np.arange(len(self.counts))[:, None]).astype(np.float64)
            if self.repeats is not None:
                members *= self.repeats[rows]
            sums += members @ Z[rows]
            squares += members @ np.square(Z[rows])
        means = vars(self).setdefault("means", sums / self.counts[:, None])  # which saves them a pass of their own
        return np.asarray(np.maximum(squares - sums * means, 0))

    @lazy
    def scatters(self) -> Array:
        """(K, p, p): each class's Σ(z − μ)(z − μ)ᵀ."""
        return self._scatters_of(self.design.Z, self.means)

    def _scatters_of(self, columns: Array, means: Array) -> Array:
        scatters = np.empty((len(means), columns.shape[1], columns.shape[1]))
        for k, mean in enumerate(means):
            deviations = columns.compress(self.codes == k, axis=0)
            deviations -= mean
            if self.repeats is not None:
                deviations *= np.sqrt(self.repeats[self.codes == k])[:, None]
            scatters[k] = deviations.T @ deviations
        return scatters

    def moments(self, whitened: bool, pooled: bool) -> tuple[Array, Array, Array]:
        """Directions (p, r), and the class means (K, r) and scatters along them: one if pooled, else K.

        Whitened directions drop redundant columns. A covariance that is pulled toward its diagonal needs
        the columns themselves.
        """
        design, n = self.design, self.total
        if whitened:
            basis = design.basis
            directions, columns, M = basis.to_weights[:, 1:], basis.columns, basis.whiten[:, 1:]
        else:
            directions = M = np.eye(design.Z.shape[1])[:, 1:][:, np.isfinite(design.unit)]
            columns = design.Z
        plain = columns is design.Z
        raw_means = self.means if plain else self.means_of(columns)
        means = raw_means @ M
        if pooled and plain:  # total scatter = within + between, and the total is known
            total = np.eye(M.shape[1]) if whitened else M.T @ design.gram @ M
            return directions, means, (n * total - (means.T * self.counts) @ means)[None]
        scatters = M.T @ (self.scatters if plain else self._scatters_of(columns, raw_means)) @ M
        return directions, means, scatters.sum(axis=0, keepdims=True) if pooled else scatters


class BareGrouping(Bare, Grouping):
    """For a pickle. With more columns than rows, the scatters are kept in the basis, where they are far smaller."""

    _to_basis: Array
    _in_basis: Array

    @classmethod
    def of(cls, groups: Grouping, pooled: bool) -> Self:
        """With `pooled`, `scatters` holds only their sum."""
        design = groups.design
        if design.Z.shape[1] > len(design.Z):
            in_basis = groups.moments(whitened=True, pooled=pooled)[2]
            return cls(groups, "counts", "means", _to_basis=design.to_basis[1:], _in_basis=in_basis)
        scatters = groups.scatters.sum(axis=0, keepdims=True) if pooled else groups.scatters
        return cls(groups, "counts", "means", scatters=scatters)

    @lazy
    def scatters(self) -> Array:
        return np.asarray(self._to_basis.T @ self._in_basis @ self._to_basis)


def shrunk(covariance: Array, shrinkage: float) -> Array:
    """(1 − shrinkage)·Σ + shrinkage·diag(Σ)."""
    return covariance * (1 - shrinkage * (1 - np.eye(covariance.shape[-1]))) if shrinkage else covariance


def quick_whitener(covariance: Array) -> Array | None:
    """Triangular, where there are many columns and no variance is near the floor. ‖W‖² is Σ 1 / variance."""
    W = triangular_whitener(covariance) if len(covariance) > FEW else None
    return W if W is not None and np.square(W).sum() < 1 / FLOOR else None


def whitener(covariance: Array) -> Array:
    """W with WᵀΣW = I, so that (x − μ)ᵀΣ⁻¹(x − μ) = ‖(x − μ)W‖²."""
    if (W := quick_whitener(covariance)) is not None:
        return W
    variances, axes = np.linalg.eigh(covariance)
    return np.asarray(axes / np.sqrt(np.maximum(variances, FLOOR)))


def bayes_weights(directions: Array, means: Array, covariance: Array, priors: Array) -> Array:
    """With one covariance, Bayes' rule is linear: w_k = Σ⁻¹μ_k and b_k = ln π_k − ½ μ_kᵀΣ⁻¹μ_k."""
    W = whitener(covariance)
    centres = means @ W
    weights: Array = centres @ W.T @ directions.T
    weights[:, 0] += np.log(priors) - (centres**2).sum(axis=1) / 2
    return weights[1] - weights[0] if len(weights) == 2 else weights


@dataclass(eq=False, kw_only=True)
class GenerativeModel(Classifier):
    shrinkage: float = 0.0

    @abstractmethod
    def _learn(self, groups: Grouping) -> None:
        """Set `weights_`, where the boundary is linear, and whatever else the model has."""

    def fitting(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Iterator[object]:
        yield self.learn(self.pose(X, y, validation, sample_weight))

    def pose(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Grouping:
        sample = Sample.of(X, y, sample_weight)
        design = Design(sample.X, row_weights=sample.repeats)
        classes, codes = find_classes(sample.y)
        # One step has no history to measure on validation rows, so they are only checked.
        _, y_test, _ = held_out(validation, design)
        check_scores(len(y_test), len(classes))
        class_codes(y_test, classes)
        return Grouping(design, classes, codes, sample.repeats)

    def learn(self, groups: Grouping) -> Self:
        check_number("shrinkage", self.shrinkage, 0, 1)
        self._adopt(groups.design)
        self.groups_, self.classes_ = groups, groups.classes
        self.priors_: Array = groups.counts / groups.total
        self.weights_: Array | None = None
        self._learn(groups)
        return self

    def _scores(self, Z: Array) -> Array:
        assert self.weights_ is not None
        scores: Array = Z @ self.weights_.T
        return scores

    def row_work(self) -> int:
        """Roughly the multiplications that score one row."""
        return len(self.classes_) * int(self.design_.Z.shape[1])

    def decision_function(self, X: Features) -> Array:
        if self.weights_ is None:
            return self._scores(self.design_.transform(self._features(X)))
        return self.design_.scores(self.weights_, self._features(X)).T

    def _in_user_units(self, scatter: Array) -> Array:
        """A matrix over the columns of Z, as one over the columns of X."""
        unit = self.design_.finite_unit
        return np.asarray(scatter[..., 1:, 1:] * unit * unit[:, None])

    @property
    def means_(self) -> Array:
        return np.asarray(self.groups_.means[:, 1:] * self.design_.finite_unit + self.design_.centre)

    def _user_weights(self) -> Array:
        if self.weights_ is None:
            raise AttributeError('Only covariance="shared" gives a linear boundary, with coefficients.')
        return np.atleast_2d(self.design_.to_user(self.weights_))

    @property
    def coef_(self) -> Array:
        return self._user_weights()[:, 1:]

    @property
    def intercept_(self) -> Array:
        return self._user_weights()[:, 0]

    def summary(self) -> pd.DataFrame:
        """Each class's means and, where the boundary is linear, its coefficients against the first class."""
        columns = {
            f"mean {name}": np.append(np.nan, mean) for name, mean in zip(self.classes_, self.means_, strict=True)
        }
        if self.weights_ is not None:
            user = self._user_weights()
            against = {f"coef {name}": row - user[0] for name, row in zip(self.classes_[1:], user[1:], strict=False)}
            columns = (against or {"coef": user[0]}) | columns
        table = pd.DataFrame(columns, index=pd.Index(self.design_.terms, name="term"))
        return table if self.weights_ is not None else table.iloc[1:]

    def _diagnosed(self) -> Diagnosis:
        groups, settings, K = self.groups_, self.get_params(), len(self.classes_)
        affordable = max(MOST_DECISIONS // 10, int(MOST_SCORING / self.row_work()))
        Z, rows = groups.design.Z, spread_out(len(groups.codes), min(MOST_DECISIONS, affordable))
        repeats = None if groups.repeats is None else groups.repeats[rows]
        levelling = {"priors": (1 / K,) * K} if "priors" in settings and np.ptp(self.priors_) > 1e-6 else {}
        scores = self._scores(Z if len(rows) == len(Z) else Z[rows])
        seen = Decisions(self.classes_, groups.codes[rows], scores, repeats, self.priors_, levelling)
        refit = None if vars(self).get("turned_") else self._held_scores
        shares, linear = groups.counts / groups.total, self.weights_ is not None
        return diagnose_densities(Densities(groups.design, rows, seen, shares, settings, linear, refit))

    def _held_scores(self, change: dict[str, Any], train: Array, held: Array) -> Array:
        """From a fit to other rows, with some settings changed, and with the classes' shares as priors."""
        groups, design = self.groups_, self.design_
        other = self.unfitted(**change, **({"priors": None} if "priors" in self.get_params() else {}))
        repeats = None if groups.repeats is None else groups.repeats[train]
        other.fit(design.as_features(design.Z[train]), groups.codes[train], sample_weight=repeats)
        return other.decision_function(design.as_features(design.Z[held]))
