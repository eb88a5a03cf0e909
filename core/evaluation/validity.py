"""When the textbook's standard errors, intervals and tests hold, and what stands in their way when they do not."""

import numpy as np

from ..arrays import Array
from ..objectives.problem import Optimum, Problem
from ..solvers.exact import optimum
from ..solvers.limits import COSTLY, ENOUGH, MOST_PARAMETERS, TIGHT
from ..words import Text

CLOSE = 5e-5  # nats: weights this near the optimum are within a hundredth of a standard error of it


def too_large(problem: Problem) -> bool:
    """Would a Hessian cost far more than the fit did?"""
    return problem.size > MOST_PARAMETERS and not problem.loss.quadratic


def parameters(problem: Problem) -> int:
    """How many weights the data can tell apart. Softmax has one class fewer to spare, as only differences count."""
    rank = int(problem.design.basis.whiten.shape[1])
    return rank * (problem.shape[0] - 1) if len(problem.shape) == 2 else rank


def reached(problem: Problem, weights: Array) -> Optimum | None:
    """The optimum, if these weights are as good as it."""
    with np.errstate(over="ignore", invalid="ignore"):  # they may be a run's that blew up
        best = optimum(problem, weights)
        if np.array_equal(weights, best.weights):
            return best
        excess = problem.objective(weights) - best.objective
    noise = problem.loss.nat or problem.noise(best.weights @ problem.Z.T)
    # The exact solvers stop too, and a little sooner where steps are costly.
    slack = 2 * ENOUGH if problem.n * problem.size**2 > COSTLY else 10 * TIGHT
    near = excess * problem.train.count <= CLOSE * noise or excess * problem.n <= slack * noise
    return best if near else None


def obstacle(problem: Problem, weights: Array) -> str:
    """Why these weights have no standard errors, or "" if they have."""
    if problem.regulariser:
        return Text(
            "A penalty pulls the weights toward zero, so standard errors and tests do not hold. Set l1 and l2 to 0."
        )
    if problem.train.emphasis is not None:
        return Text(
            "Class weights stand for no rows that were seen, so standard errors and tests do not hold. Remove them."
        )
    if too_large(problem):
        return Text(
            "Standard errors are worked out for at most {most} weights. Use fewer columns.", most=MOST_PARAMETERS
        )
    if not parameters(problem):
        return Text("Every column is zero and there is no intercept, so the model has nothing to learn. Add either.")
    best = reached(problem, weights)
    known = optimum(problem)
    if known.spread is None and known.separated:
        return Text(
            "A boundary separates the classes perfectly, so the weights have no best value and no standard errors."
        )
    if known.spread is None and problem.train.count <= parameters(problem):
        return Text("There are no more rows than weights, so none are left to measure the noise. Use fewer terms.")
    if known.spread is None:
        return Text("The loss is flat or straight at every row, so it gives no standard errors. Use a larger delta.")
    if best is None:
        return Text("The run has not reached the best fit, which standard errors belong to. Use the exact solver.")
    return ""


def is_perfect(problem: Problem, best: Optimum) -> bool:
    """Are the errors only rounding, with no noise in them to measure?"""
    return best.loss <= 1e-30 * float(problem.y @ problem.y) / problem.n
