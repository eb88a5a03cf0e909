"""The coefficient table: standard errors, intervals and p-values, where they are valid."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..arrays import Array
from ..objectives.losses import Kind
from ..objectives.problem import Problem
from ..solvers.exact import optimum
from ..solvers.newton import MOST_PARAMETERS


def coefficient_table(problem: Problem, weights: Array, exact: bool, errors: bool = True) -> pd.DataFrame:
    """One row a term, intercept first. Softmax has a block for each class, against the first class."""
    design, squared = problem.design, problem.loss.kind == Kind.SQUARED
    coef = _against_first_class(design.to_user(weights)[None])[0].ravel()
    std_err = _standard_errors(problem, weights, exact).ravel() if errors else np.full(len(coef), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = coef / std_err
    if squared:
        freedom = problem.n - design.basis.whiten.shape[1]
        tail, reach = stdtr(freedom, -np.abs(statistic)), stdtrit(freedom, 0.975) * std_err
    else:
        tail, reach = ndtr(-np.abs(statistic)), ndtri(0.975) * std_err
    table = pd.DataFrame(
        {
            "coef": coef,
            "std_err": std_err,
            "p_value": 2 * tail,
            "t" if squared else "z": statistic,
            "ci_low": coef - reach,
            "ci_high": coef + reach,
        }
    )
    if not squared:
        with np.errstate(over="ignore"):
            table["odds_ratio"] = np.exp(coef)
    if problem.classes is not None and len(problem.classes) > 2:
        return table.set_axis(
            pd.MultiIndex.from_product([problem.classes[1:].tolist(), design.terms], names=["class", "term"])
        )
    return table.set_axis(pd.Index(design.terms, name="term"))


def _against_first_class(stack: Array) -> Array:
    return stack[:, 1:] - stack[:, :1] if stack.ndim == 3 else stack


def _standard_errors(problem: Problem, weights: Array, exact: bool) -> Array:
    """NaN unless the weights are the unpenalised optimum, and for each term that the data leaves open."""
    unknown = np.full(_against_first_class(weights[None]).shape[1:], np.nan)
    if problem.l2 or (problem.size > MOST_PARAMETERS and problem.loss.kind != Kind.SQUARED):
        return unknown
    best = optimum(problem, weights if exact else None)
    if best.spread is None:
        return unknown
    # A descent counts once it is within a hundredth of a standard error of the optimum.
    noise = best.loss if problem.loss.kind == Kind.SQUARED else 0.5
    if not exact and problem.n * (problem.objective(weights) - best.objective) > 1e-4 * noise:
        return unknown
    basis = problem.design.basis
    errors = np.sqrt((_against_first_class(problem.design.to_user(best.spread)) ** 2).sum(axis=0))
    free = best.free[1:] if best.free.ndim == 2 else best.free
    return np.where(free | basis.redundant | basis.constant, np.nan, errors)
