"""Linear regression in closed form."""

import numpy as np

from ..arrays import Array, average
from ..objectives.problem import Problem
from .gram import is_wide, wide_ridge


def least_squares(problem: Problem) -> Array:
    """Solve the normal equations (ZᵀZ / n + l2·I) w = Zᵀy / n.

    They are solved for u, where w = T·u and Q = Z·T has uncorrelated columns: QᵀQ / n = I.
    """
    if problem.regulariser and is_wide(*problem.Z.shape):
        w: Array = wide_ridge(problem, [problem.regulariser])[0]
        if not np.isnan(w).any():
            return w
    design, basis = problem.design, problem.design.basis
    level = average(problem.y, problem.train.weights) * design.first  # taken out, so that a large mean costs no digits
    y, shrink = problem.y - level, problem.ridge / 2

    def solve(b: Array) -> Array:
        """u with (QᵀQ / n + l2·TᵀT) u = b."""
        return np.linalg.solve(np.eye(len(b)) + shrink, b) if problem.regulariser else b

    u = solve(design.projection(y))  # Qᵀy / n

    # Fitting the residuals again wins back the digits that nearly dependent columns lose.
    for _ in range(2 if basis.condition > 30 else 0):
        residuals = y - basis.columns @ (basis.whiten @ u)
        u += solve(design.projection(residuals) - shrink @ u)
    u[:1] += level
    return np.asarray(basis.to_weights @ u)
