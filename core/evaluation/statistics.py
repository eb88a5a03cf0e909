"""The figures that describe a whole fit: R², the test against a constant, the likelihood and its criteria."""

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..arrays import Array, average
from ..objectives.losses.base import r_squared
from ..objectives.problem import Problem
from ..solvers.exact import optimum
from .counts import saturated
from .diagnostics import pearson_residuals
from .validity import is_perfect, obstacle, parameters, too_large

NAMES = (
    *("n", "parameters", "r2", "adj_r2", "f", "f_p_value", "log_likelihood", "aic", "bic"),
    *("pseudo_r2", "lr", "lr_p_value", "dispersion"),
)


def statistics(problem: Problem, weights: Array) -> dict[str, float]:
    """Always all of `NAMES`, with NaN for each that does not apply. R² and its pseudo kind describe any weights."""
    found, loss, n = dict.fromkeys(NAMES, np.nan), problem.loss, problem.train.count
    found["n"] = float(n)
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        if not loss.nat:
            found["r2"] = _r_squared(problem, weights)
        elif problem.train.emphasis is None:
            fitted = _log_likelihood(problem, problem.mean_loss(weights @ problem.Z.T))
            found["pseudo_r2"] = float(1 - np.divide(fitted, _log_likelihood(problem, problem.baseline)))
    if not problem.regulariser and not too_large(problem):
        found["parameters"] = float(parameters(problem))
    if obstacle(problem, weights) or not (loss.nat or loss.quadratic):
        return found
    best, used, constant = optimum(problem), parameters(problem), _has_constant(problem)
    found["dispersion"] = dispersion(problem, best.weights)
    slopes = used - constant * _scores(problem)
    if loss.nat and constant and slopes:
        found["lr"], found["lr_p_value"] = likelihood_ratio(problem, problem.baseline, best.loss, slopes)
    if loss.quadratic:
        found["adj_r2"] = 1 - (1 - found["r2"]) * (n - constant) / (n - used)
        if is_perfect(problem, best):  # with no noise, the likelihood has no top
            return found
        if slopes:
            found["f"], found["f_p_value"] = f_test(_null_loss(problem), best.loss, slopes, n - used)
    top = _log_likelihood(problem, best.loss)
    return found | {"log_likelihood": top, "aic": 2 * used - 2 * top, "bic": float(used * np.log(n) - 2 * top)}


def dispersion(problem: Problem, weights: Array) -> float:
    """Pearson's χ² over its degrees of freedom: about 1 for Poisson counts, and σ² for least squares."""
    n = problem.train.count
    freedom = n * _scores(problem) - parameters(problem)
    if freedom <= 0:
        return np.nan
    with np.errstate(over="ignore"):
        return float(average(pearson_residuals(problem, weights) ** 2, problem.train.repeats)) * n / freedom


def f_test(smaller: float, larger: float, extra: int, freedom: float) -> tuple[float, float]:
    """F and its p-value, from two models' mean squared errors, and the number of weights that the larger adds."""
    f = max(smaller - larger, 0) / extra / (larger / freedom) if larger else np.inf
    return f, float(fdtrc(extra, freedom, f))


def likelihood_ratio(problem: Problem, smaller: float, larger: float, extra: int) -> tuple[float, float]:
    """Twice the gain in log-likelihood and its p-value, from two models' mean losses."""
    assert problem.loss.nat
    gain = 2 * problem.train.count * max(smaller - larger, 0) / problem.loss.nat
    return gain, float(chdtrc(extra, gain))


def _scores(problem: Problem) -> int:
    """How many free scores each row has."""
    return problem.shape[0] - 1 if len(problem.shape) == 2 else 1


def _has_constant(problem: Problem) -> bool:
    """Can the model give every row the same score? A full set of 0/1 columns can, without an intercept."""
    return bool(problem.design.first or (problem.design.projection(np.ones(problem.n)) ** 2).sum() > 1 - 1e-9)


def _null_loss(problem: Problem) -> float:
    """The mean squared error with no features: about the mean, or about zero for a model that has no constant."""
    centre = average(problem.y, problem.train.weights) if _has_constant(problem) else 0.0
    return float(average((problem.y - centre) ** 2, problem.train.weights))


def _r_squared(problem: Problem, weights: Array) -> float:
    predicted = problem.loss.predict(weights @ problem.Z.T)
    if _has_constant(problem):
        return float(r_squared(predicted, problem.y, problem.train.weights))
    return float(1 - average((predicted - problem.y) ** 2, problem.train.weights) / _null_loss(problem))


def _log_likelihood(problem: Problem, mean_loss: float) -> float:
    loss, n = problem.loss, problem.train.count
    if not loss.nat:
        return float(-n / 2 * (np.log(2 * np.pi * mean_loss) + 1))  # normal noise, of the likeliest variance
    top = float(average(saturated(problem.y), problem.train.weights)) if loss.for_counts else 0.0
    return n * (top - mean_loss / loss.nat)
