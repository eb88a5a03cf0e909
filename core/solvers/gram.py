"""Least squares with penalties, from the rows' moments alone. One pass over the rows serves any number of fits."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..linalg.moments import Moments
from ..objectives.penalty import Penalty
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


def _ridge(H: Array, b: Array, bends: Array) -> Array:
    """(H + bend·I)⁻¹b for each bend. Along H's eigenvectors, that is a division."""
    live = H.diagonal() > 0
    weights = np.zeros((len(bends), len(b)))
    if live.any():
        values, vectors = np.linalg.eigh(H[np.ix_(live, live)])
        bent = values + bends[:, None]
        bent[bent[:, 0] <= TRUSTED * bent[:, -1]] = np.nan
        weights[:, live] = (b[live] @ vectors / bent) @ vectors.T
    return weights
