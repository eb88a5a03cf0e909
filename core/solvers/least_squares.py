"""Linear regression in closed form."""

import numpy as np

from ..arrays import Array, average
from ..objectives.problem import Problem


def least_squares(problem: Problem) -> Array:
    """Solve the normal equations (ZᵀZ / n + l2·I) w = Zᵀy / n.

    They are solved for u, where w = T·u and Q = Z·T has uncorrelated columns: QᵀQ / n = I.
    """
    design, basis = problem.design, problem.design.basis
    level = average(problem.y, problem.train.weights) * design.first  # taken out, so that a large mean costs no digits
    y, shrink = problem.y - level, problem.ridge / 2

    A = np.eye(len(shrink)) + shrink  # QᵀQ / n + l2·TᵀT
    u = np.linalg.solve(A, design.projection(y))  # Qᵀy / n

    # Fitting the residuals again wins back the digits that nearly dependent columns lose.
    for _ in range(2 if basis.condition > 30 else 0):
        residuals = y - basis.columns @ (basis.whiten @ u)
        u += np.linalg.solve(A, design.projection(residuals) - shrink @ u)
    u[:1] += level
    w: Array = basis.to_weights @ u
    return w
