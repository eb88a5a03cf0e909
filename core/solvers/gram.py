"""Least squares with penalties, from the rows' moments alone. One pass over the rows serves any number of fits."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, average, weighed
from ..linalg.basis import GRAM_LIMIT
from ..linalg.moments import Moments
from ..linalg.whitening import FEW
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem
from .limits import MOST_GRAM

TRUSTED = 1e-8  # a Gram matrix whose eigenvalues differ by more has lost too many digits to be solved


def gram_suits(rows: int, columns: int) -> bool:
    return columns <= max(MOST_GRAM, min(rows, 4 * MOST_GRAM))


def gram_fits(
    moments: Moments, unit: Array, intercept: bool, penalties: Sequence[Penalty], start: Array | None = None
) -> tuple[Array, Array]:
    """The intercept and coefficients for each penalty, which counts the coefficients times `unit`.

    They are NaN where there is no L1 and the columns are too nearly dependent: that takes `least_squares`.
    """
    products = moments.products(centred=intercept)
    # The mean squared error is ½ wᵀHw − bᵀw, plus a constant.
    H, b = 2 * products[:-1, :-1] / unit / unit[:, None], 2 * products[-1, :-1] / unit
    l1s, bends = np.array([(penalty.l1, penalty.curvature) for penalty in penalties], dtype=np.float64).T
    weights = np.full((len(penalties), len(b)), np.nan)
    if not l1s.all():
        weights[l1s == 0] = _ridge(H, b, bends[l1s == 0])
    if l1s.any():
        from .coordinate import lasso  # Numba takes a moment to import

        w = np.zeros(len(b)) if start is None else np.where(H.diagonal() > 0, start, 0.0)
        for bend in np.unique(bends[l1s > 0])[::-1]:
            some = np.flatnonzero((l1s > 0) & (bends == bend))
            some = some[np.argsort(-l1s[some])]  # from the strongest down, each fit is near the last
            weights[some] = lasso(H + bend * np.eye(len(b)) if bend else H, b, np.ones(len(b)), l1s[some], w)
            w = weights[some[0]]
    coefs = weights / unit
    return (moments.mean[-1] - coefs @ moments.mean[:-1]) * intercept, coefs


def is_wide(rows: int, columns: int) -> bool:
    return columns > max(rows, FEW)


def wide_ridge(problem: Problem, penalties: Sequence[Penalty]) -> Array:
    """The scaled weights for each L2 penalty, from an equation for each row in place of one for each column.

    For the centred columns C, (CᵀC + l2·I)⁻¹Cᵀ = Cᵀ(CCᵀ + l2·I)⁻¹. They are NaN where that would lose digits.
    """
    first, weights = problem.design.first, problem.train.weights
    X, roots = problem.Z[:, first:], np.sqrt(weighed(np.full(problem.n, 1 / problem.n), weights))
    mean, level = first * average(X.T, weights), first * average(problem.y, weights)
    C = X - mean
    C *= roots[:, None]
    K = C @ C.T
    K += first * K.diagonal().mean() * np.outer(roots, roots)  # centring emptied this direction, in y too
    l2s = np.array([penalty.l2 for penalty in penalties], dtype=np.float64)
    coefs = _ridge(K, (problem.y - level) * roots, l2s, GRAM_LIMIT) @ C
    return np.column_stack([level - coefs @ mean, coefs]) if first else coefs


def _ridge(H: Array, b: Array, bends: Array, trusted: float = TRUSTED) -> Array:
    """(H + bend·I)⁻¹b for each bend. Along H's eigenvectors, that is a division."""
    live = H.diagonal() > 0
    weights = np.zeros((len(bends), len(b)))
    if live.any():
        values, vectors = np.linalg.eigh(H[np.ix_(live, live)])
        bent = values + bends[:, None]
        bent[bent[:, 0] <= trusted * bent[:, -1]] = np.nan
        weights[:, live] = (b[live] @ vectors / bent) @ vectors.T
    return weights
