"""Variance inflation: how much less sure a weight is because other columns resemble its own."""

import numpy as np

from ..arrays import Array
from ..linalg.design import Design


def vif(design: Design) -> Array:
    """1 / (1 − R²) of each column of Z on the others: its variance times its entry on the diagonal of (ZᵀZ / n)⁻¹.

    It is infinite for a redundant column, and NaN for the intercept and for a constant. Without an intercept,
    variances are taken about zero.
    """
    basis, first = design.basis, design.first
    variances = 1.0 if design.scale == "standard" else (design.to_basis[first:] ** 2).sum(axis=0)
    factors = np.maximum(variances * (basis.to_weights**2).sum(axis=1), 1.0)
    factors[basis.redundant] = np.inf
    factors[basis.constant] = factors[:first] = np.nan
    return np.asarray(factors)
