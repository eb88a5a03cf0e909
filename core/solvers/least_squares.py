"""Linear regression in closed form."""

import numpy as np

from ..arrays import Array, weighted_sum
from ..objectives.problem import Problem


def least_squares(problem: Problem) -> Array:
    """Solve the normal equations (ZᵀZ / n + l2·I) w = Zᵀy / n.

    With w = T·u in the design's basis, ZᵀZ / n is the identity: u is just each direction's covariance with y.
    """
    basis, y = problem.design.basis, problem.y

    def solve(residuals: Array, u: Array | None = None) -> Array:
        pull: Array = weighted_sum(residuals, basis.columns) @ basis.whiten / problem.n
        if not problem.l2:
            return pull
        shrink = problem.ridge / 2
        return np.linalg.solve(np.eye(len(pull)) + shrink, pull if u is None else pull - shrink @ u)

    level = y.sum() / problem.n * problem.design.first  # taken out first, so that a large mean costs no digits
    u = solve(y - level)
    # Fitting the residuals again wins back the digits that nearly dependent columns lose.
    for _ in range(2 if basis.condition > 30 else 0):
        u += solve(y - level - basis.columns @ (basis.whiten @ u), u)
    u[:1] += level
    weights: Array = basis.to_weights @ u
    return weights
