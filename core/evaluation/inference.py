"""The coefficient table: standard errors, intervals and p-values, where they are valid."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..arrays import Array
from ..objectives.problem import Problem
from ..solvers.exact import optimum
from ..solvers.limits import MOST_PARAMETERS


def coefficient_table(problem: Problem, weights: Array, exact: bool, errors: bool = True) -> pd.DataFrame:
    """One row a term, intercept first. Softmax has a block for each class, and `columns.name` says how to read it."""
    design, known_noise = problem.design, problem.loss.nat is not None
    coef = _against_reference(problem, problem.coefficients(weights)).ravel()
    std_err = _standard_errors(problem, weights, exact) if errors else None
    if std_err is None:
        std_err, freedom = np.full(len(coef), np.nan), np.nan
    else:
        freedom = problem.train.count - design.basis.whiten.shape[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = coef / std_err
    if known_noise:
        tail, reach = ndtr(-np.abs(statistic)), ndtri(0.975) * std_err
    else:
        tail, reach = stdtr(freedom, -np.abs(statistic)), stdtrit(freedom, 0.975) * std_err
    table = pd.DataFrame(
        {
            "coef": coef,
            "std_err": std_err,
            "p_value": 2 * tail,
            "z" if known_noise else "t": statistic,
            "ci_low": coef - reach,
            "ci_high": coef + reach,
        }
    )
    if problem.loss.ratio:
        with np.errstate(over="ignore"):
            table[problem.loss.ratio] = np.exp(coef)
    if problem.classes is None or len(problem.shape) == 1:
        return table.set_axis(pd.Index(design.terms, name="term"))
    against = problem.reference is not None
    table.columns.name = f"against class {problem.reference}" if against else "as in coef_"
    classes = problem.classes[1:] if against else problem.classes
    return table.set_axis(pd.MultiIndex.from_product([classes.tolist(), design.terms], names=["class", "term"]))


def _against_reference(problem: Problem, weights: Array) -> Array:
    return weights if problem.reference is None else weights[..., 1:, :] - weights[..., :1, :]


def _standard_errors(problem: Problem, weights: Array, exact: bool) -> Array | None:
    """None unless the weights are the unpenalised optimum; NaN for each term that the data leaves open.

    Class weights rule them out too: unlike repeats, they stand for no rows that were seen.
    """
    if problem.regulariser or problem.train.emphasis is not None:
        return None
    if problem.size > MOST_PARAMETERS and not problem.loss.quadratic:
        return None
    best = optimum(problem, weights if exact else None)
    if best.spread is None:
        return None
    # A descent counts once it is within a hundredth of a standard error of the optimum.
    excess = problem.train.count * (problem.objective(weights) - best.objective)
    if not exact and excess > 1e-4 * problem.noise(best.weights @ problem.Z.T) / 2:
        return None
    basis = problem.design.basis
    errors = np.sqrt((_against_reference(problem, problem.design.to_user(best.spread)) ** 2).sum(axis=0))
    free = best.free[1:] if best.free.ndim == 2 else best.free
    return np.where(free | basis.redundant | basis.constant, np.nan, errors).ravel()
