"""Uncorrelated directions that span a design matrix. The exact solvers all work in them.

In such a basis a column's unit and offset have no effect, a redundant column has no direction of its
own, and the normal equations are the identity.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import qr, solve_triangular

from ..arrays import Array, average, blocks, mean_squares, weighted_gram
from .whitening import FEW, stretch, triangular_whitener

# Forming ZᵀZ squares the condition number. Below this eigenvalue ratio it has lost too many digits.
GRAM_LIMIT = 1e-6
ROUGH_LIMIT = 1e-11  # down to this one, it has enough left for a second pass over the rows to win the others back
LEAST_NOISE = 2e-13  # a direction with less spread than this is rounding, whatever the columns


@dataclass(frozen=True)
class Basis:
    """Z @ to_weights = columns @ whiten, and those directions are uncorrelated with mean square 1."""

    to_weights: Array
    columns: Array  # Z itself when it is well conditioned, which saves a product and a copy
    whiten: Array
    redundant: Array  # for each column of Z: can other terms stand in for it?
    constant: Array  # for each column of Z: does it carry nothing at all?
    condition: float  # the widest direction's spread over the narrowest's, or an estimate of that


@dataclass(frozen=True)
class Storage:
    """What the columns of X were like before scaling, which says how much of them is rounding."""

    offset: Array  # what centring took from each column of Z
    precision: Array

    def grain(self, mean: Array, spread: Array, live: Array) -> tuple[Array, Array]:
        """For the live columns, in units of their spread: their means, and the size of their rounding errors."""
        size = (mean + self.offset)[live] / spread
        return size, self.precision[live] * np.sqrt(1 + size**2)


def find_basis(Z: Array, weights: Array | None, gram: Array | None, first: int, storage: Storage) -> Basis:
    quick = None if gram is None else _from_gram(Z, weights, gram, first, storage)
    return quick or _from_svd(Z, weights, first, storage)


def graded(basis: Basis, first: int) -> Basis:
    """The same span, turned so that the largest weights lie in the first directions and in no others.

    A tiny column needs a huge weight. Mixed into every direction, its penalty would drown the other columns'.
    """
    T = basis.to_weights[first:, first:]
    sizes = np.abs(T).max(axis=1, initial=0)
    if sizes.max() < 1e5 * sizes[sizes > 0].min(initial=np.inf):
        return basis
    order, turn = np.argsort(-sizes), np.eye(basis.whiten.shape[1])
    turn[first:, first:], R = np.linalg.qr(T[order].T)
    to_weights = basis.to_weights @ turn
    to_weights[first + order, first:] = R.T  # with exact zeros
    return replace(basis, to_weights=to_weights, whiten=basis.whiten @ turn)


def _noise(directions: Array, grain: Array) -> Array:
    """The spread that rounding alone gives each direction."""
    return np.asarray(np.minimum(LEAST_NOISE + np.sqrt(grain**2 @ directions**2), 1e-3))


def _from_gram(Z: Array, weights: Array | None, gram: Array, first: int, storage: Storage) -> Basis | None:
    """From ZᵀZ, or None where it cannot be trusted. Only its eigenvectors can find redundant columns."""
    mean = gram[0, 1:] if first else np.zeros(len(gram))
    covariance = gram[first:, first:] - mean[:, None] * mean
    squares = gram.diagonal()[first:]
    live = squares > 0
    if (covariance.diagonal() < 1e-3 * squares).any() or not live.any():
        return None
    if not live.all():
        covariance = covariance[np.ix_(live, live)]
    spread = np.sqrt(covariance.diagonal())
    correlation = covariance / spread / spread[:, None]
    if len(spread) > FEW and (W := triangular_whitener(correlation)) is not None:
        condition = np.sqrt(stretch(correlation)) * stretch(W)
        if condition**-2 > 10 * GRAM_LIMIT:
            to_weights = _padded(W / spread[:, None], live, mean, first)
            return Basis(to_weights, Z, to_weights, *_flags(None, live, first), condition)
    variances, directions = np.linalg.eigh(correlation)
    weak = int(variances.searchsorted(GRAM_LIMIT * variances[-1]))
    size, grain = storage.grain(mean, spread, live)
    if weak:
        # Ask the rows themselves whether the weak directions are empty, or merely small.
        trial = _padded(directions[:, :weak] / spread[:, None], live, mean, first)[:, first:]
        actual = np.sqrt(sum(np.square(Z[rows] @ trial).sum(axis=0) for rows in _row_blocks(Z)) / len(Z))
        real = actual > _noise(directions[:, :weak], grain)
        if real.all() and variances[0] > ROUGH_LIMIT * variances[-1]:
            rough = _padded(directions / np.sqrt(variances) / spread[:, None], live, mean, first)
            return _polished(Z, weights, rough, _flags(None, live, first), np.sqrt(variances[-1] / variances[0]))
        if real.any():
            return None
    deviations = np.sqrt(variances[weak:])
    T, redundant = _minimum_norm(directions[:, weak:], deviations, spread, size)
    to_weights = _padded(T, live, mean, first)
    return Basis(to_weights, Z, to_weights, *_flags(redundant, live, first), deviations[-1] / deviations[0])


def _polished(Z: Array, weights: Array | None, rough: Array, flags: tuple[Array, Array], condition: float) -> Basis:
    """The directions Z @ rough are almost uncorrelated, so their own Gram matrix loses nothing."""
    columns = Z @ rough
    gram = columns.T @ columns / len(Z) if weights is None else weighted_gram(columns, weights)
    whiten = np.linalg.inv(np.linalg.cholesky(gram).T)
    return Basis(rough @ whiten, columns, whiten, *flags, condition)


def _from_svd(Z: Array, weights: Array | None, first: int, storage: Storage) -> Basis:
    """The careful way, which never squares the condition number. It makes one copy of Z, and works inside that."""
    n, copy = len(Z), Z.copy()
    C = copy[:, first:]
    mean = np.zeros(C.shape[1])
    for _ in range(2 * first):  # the second pass removes the rounding error of the first
        shift = average(C.T, weights)
        C -= shift
        mean += shift
    spread = np.sqrt(mean_squares(C, weights))
    live = spread > np.finfo(np.float64).eps * np.abs(mean)
    spread = spread[live]

    def standardised(rows: slice) -> Array:
        return np.asarray((C[rows] if live.all() else C[rows].compress(live, axis=1)) / spread)

    # R has the same RᵀR as the rows so far, and so the same singular values, in no more rows than columns.
    R: Any = np.empty((0, len(spread)))
    for rows in _row_blocks(Z):
        block = standardised(rows)
        block *= np.sqrt((1.0 if weights is None else weights[rows, None]) / n)
        R = np.vstack([R, block]) if len(R) else block
        if len(R) > len(spread):
            R = np.linalg.qr(R, mode="r")
    singular, Vt = _principal_axes(R)
    size, grain = storage.grain(mean, spread, live)
    keep = singular > _noise(Vt.T, grain)
    directions, deviations = Vt[keep].T, singular[keep]
    T, redundant = _minimum_norm(directions, deviations, spread, size)

    whiten, rank = directions / deviations, len(deviations)
    for rows in _row_blocks(Z):
        C[rows, :rank] = standardised(rows) @ whiten
    columns = copy[:, : first + rank]
    if 2 * columns.size < copy.size:  # as with more columns than rows: the rest is worth giving back
        columns = columns.copy()
    condition = deviations[0] / deviations[-1] if keep.any() else 1.0
    flags = _flags(redundant, live, first)
    return Basis(_padded(T, live, mean, first), columns, np.eye(columns.shape[1]), *flags, condition)


def _principal_axes(R: Array) -> tuple[Array, Array]:
    """The singular values, largest first, and their axes as rows. A wide R's follow from the small matrix RRᵀ."""
    if R.shape[1] > max(len(R), FEW):
        axes = np.linalg.eigh(R @ R.T)[1].T[::-1] @ R
        singular = np.sqrt(np.einsum("ij,ij->i", axes, axes))
        strong = singular**2 > 100 * GRAM_LIMIT * singular[0] ** 2
        if (singular[~strong] < LEAST_NOISE).all():
            return singular[strong], axes[strong] / singular[strong, None]
    return np.linalg.svd(R, full_matrices=False)[1:]


def _row_blocks(Z: Array) -> list[slice]:
    """Small beside a large Z, but tall enough that factoring R again with each adds little."""
    return blocks(len(Z), Z.shape[1], max(2**19, 3 * Z.shape[1] ** 2))


def _minimum_norm(directions: Array, deviations: Array, spread: Array, size: Array) -> tuple[Array, Array | None]:
    """The shortest weights that give each direction, and which terms (intercept first) are redundant, if any."""
    T = directions / deviations / spread[:, None]
    if directions.shape[0] == directions.shape[1]:
        return T, None
    if directions.size and not np.allclose(spread, spread[0]):
        T = _shortest(directions, spread) / deviations / spread[:, None]
    unseen = size - directions @ (size @ directions)
    intercept = np.linalg.norm(unseen) > 1e-6 * (1 + np.linalg.norm(size))
    return T, np.append(intercept, (directions**2).sum(axis=1) < 1 - 1e-9)


def _shortest(directions: Array, spread: Array) -> Array:
    """V with directionsᵀV = I, whose weights V / spread are the shortest that rounding allows."""
    A = directions * spread[:, None]
    # With the largest rows first, and with pivots, QR is accurate in each row, however small.
    order = np.argsort(-np.abs(A).max(axis=1))
    Q, R, pivots = qr(A[order], mode="economic", pivoting=True)
    V = np.empty_like(A)
    with np.errstate(all="ignore"):
        V[np.ix_(order, pivots)] = solve_triangular(R, Q.T).T * spread[order, None] if R.diagonal().all() else np.inf
    # Huge entries mean that the rounding error of a large column is standing in for a tiny one.
    if not np.abs(V).max() < 1e5:
        return directions
    return np.asarray(V + directions @ (np.eye(V.shape[1]) - directions.T @ V))


def _padded(T: Array, live: Array, mean: Array, first: int) -> Array:
    """Directions on the live, centred columns, as weights on all of Z. The intercept gets its own."""
    weights = np.zeros((first + len(live), first + T.shape[1]))
    weights[first:, first:][live] = T
    if first:
        weights[0, 0] = 1.0
        weights[0, 1:] = -mean[live] @ T
    return weights


def _flags(redundant: Array | None, live: Array, first: int) -> tuple[Array, Array]:
    flags = np.zeros((2, first + len(live)), dtype=bool)
    if redundant is not None:
        flags[0, :first] = redundant[0]
        flags[0, first:][live] = redundant[1:]
    flags[1, first:] = ~live
    return flags[0], flags[1]
