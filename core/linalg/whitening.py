"""W with WᵀAW = I, for a covariance or a Hessian A. Then A⁻¹ = WWᵀ, and xᵀA⁻¹x = ‖xW‖²."""

import numpy as np

from ..arrays import Array

FEW = 32  # up to this many columns, any factorisation costs little more than the call to it


def triangular_whitener(A: Array) -> Array | None:
    """L⁻ᵀ, where A = LLᵀ: several times faster than eigenvectors. None unless A is positive definite."""
    try:
        return _inverse(np.linalg.cholesky(A).T)
    except np.linalg.LinAlgError:
        return None


def _inverse(U: Array) -> Array:
    """Of an upper triangle, by halves. SciPy has this, but its BLAS threads would compete with NumPy's."""
    if len(U) <= FEW:
        return np.linalg.inv(U)
    inverse, top, bottom = np.zeros(U.shape), slice(len(U) // 2), slice(len(U) // 2, None)
    inverse[top, top], inverse[bottom, bottom] = _inverse(U[top, top]), _inverse(U[bottom, bottom])
    inverse[top, bottom] = -inverse[top, top] @ U[top, bottom] @ inverse[bottom, bottom]
    return inverse


def stretch(A: Array) -> float:
    """About the largest singular value, by a few steps of the power method from the longest row."""
    v = A[np.einsum("ij,ij->i", A, A).argmax()]
    for _ in range(3):
        v = A @ (v / np.linalg.norm(v)) @ A
    return float(np.sqrt(np.linalg.norm(v)))
