"""Small positive definite systems, straight from LAPACK: at this size NumPy's checks cost more than the maths.

Large ones stay with NumPy. SciPy has BLAS threads of its own, and the two sets would get in each other's way.
"""

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dtrtri

from ..arrays import Array

SMALL = 40  # past this, a fit may come to L-BFGS, which is quicker in a basis of eigenvectors


def solve(H: Array, g: Array) -> Array:
    """x with Hx = g."""
    if len(H) <= SMALL:
        _, x, failed = dposv(H, g)
        if not failed:
            return np.asarray(x)
    return np.linalg.solve(H, g)


def triangular_whitener(S: Array) -> Array | None:
    """Upper triangular W with WᵀSW = I, from S = RᵀR and RW = I. None if S is large or singular."""
    if not 0 < len(S) <= SMALL:
        return None
    R, failed = dpotrf(S)
    return None if failed else np.asarray(dtrtri(R)[0])
