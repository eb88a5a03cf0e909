"""What is special to counts: their likelihood, and the range that a new one will fall in."""

import numpy as np
from scipy.special import gammaincinv, gammaln, xlogy

from ..arrays import Array, average, spread_out
from ..objectives.problem import Problem

MANY = 1e6  # from this mean on, a count is as good as continuous


def saturated(y: Array) -> Array:
    """Each count's log-likelihood when it is its own mean. The deviance is measured from there."""
    return np.asarray(xlogy(y, y) - y - gammaln(y + 1))


def excess_variance(problem: Problem, weights: Array, dispersion: float) -> tuple[float, float]:
    """a and b in Var(y) = μ + a·μ + b·μ².

    Counts that come in clusters have the first kind of excess, and counts whose rate varies unseen have the second.
    Each is sized by its moments, and the likelier under a negative binomial is taken.
    """
    if not dispersion > 1:
        return 0.0, 0.0
    from scipy.optimize import brentq  # both are slow to import
    from scipy.stats import nbinom

    rows = spread_out(problem.n, 50_000)
    y, row_weights = problem.y[rows], problem.weights_of(rows)
    mean = np.maximum(problem.loss.predict(problem.Z[rows] @ weights), 1e-12)

    def pearson(b: float) -> float:
        return float(average((y - mean) ** 2 / (mean + b * mean**2), row_weights))

    def likelihood(excess: Array | float) -> float:
        return float(average(np.asarray(nbinom.logpmf(y, mean / excess, 1 / (1 + excess))), row_weights))

    a, wanted = dispersion - 1, pearson(0) / dispersion
    b = float(np.exp(brentq(lambda log: pearson(np.exp(log)) - wanted, -100, 100)))
    return (0.0, b) if likelihood(b * mean) > likelihood(a) else (a, 0.0)


def count_range(mean: Array, log_variance: Array, excess: tuple[float, float], level: float) -> Array:
    """(rows, 2): quantiles of a negative binomial that has both the counts' variance and the doubt about their mean.

    A log mean with variance v is known as well as if 1 / v events had been seen. Jeffreys' prior adds half of one.
    """
    from scipy.stats import nbinom

    (a, b), tails = excess, np.array([(1 - level) / 2, (1 + level) / 2])
    doubt = log_variance / (1 + log_variance / 2)
    mean = np.maximum(mean * (1 + log_variance / 2), 1e-100)
    extra = np.maximum(a + mean * (b + doubt + b * doubt), 1e-9)  # the variance over the mean, less 1
    ends, few = np.empty((len(mean), 2)), mean < MANY
    ends[few] = nbinom.ppf(tails, (mean / extra)[few, None], 1 / (1 + extra[few, None]))
    scale = 1 + extra[~few, None]
    ends[~few] = np.round(gammaincinv(mean[~few, None] / scale, tails) * scale)
    return ends
