"""The coefficient table: standard errors, intervals and p-values, where they are valid."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..objectives.problem import Problem
from ..solvers.exact import optimum
from ..solvers.limits import MOST_PARAMETERS
from ..words import Text
from .covariance import against_first, covariance
from .inflation import vif
from .validity import is_perfect


def coefficient_table(problem: Problem, weights: Array, errors: str | None = "usual") -> pd.DataFrame:
    """One row a term, intercept first. Softmax has a block for each class, and `columns.name` says how to read it.

    `errors=None` leaves all but the coefficients NaN, which spares the search for the optimum.
    """
    design, user = problem.design, problem.coefficients(weights)
    coef = (user if problem.reference is None else user[1:] - user[:1]).ravel()
    std_err = statistic = p_value = reach = inflation = np.full(len(coef), np.nan)
    known = None if errors is None else covariance(problem, weights, errors)
    if known is not None:
        terms = design.to_user(np.eye(problem.shape[-1])).T  # each coefficient as a sum of scaled weights
        std_err = known.errors(terms, against_first if weights.ndim == 2 else None)
        std_err = np.where(design.basis.redundant | design.basis.constant, np.nan, std_err).ravel()
        with np.errstate(divide="ignore", invalid="ignore"):
            statistic = coef / std_err
        if not problem.loss.nat and is_perfect(problem, optimum(problem)):
            # With no noise, a coefficient that is zero but for rounding would pass any test.
            rounding = 1e-13 * np.abs(problem.y).max() * np.linalg.norm(terms @ design.basis.to_weights, axis=1)
            statistic[np.abs(coef) <= rounding] = np.nan
        p_value, reach = known.p_values(statistic), known.reach(0.95) * std_err
    if known is not None or (errors is not None and problem.shape[-1] <= MOST_PARAMETERS):
        inflation = np.resize(vif(design), len(coef))
    columns = {
        "coef": coef,
        "std_err": std_err,
        "p_value": p_value,
        "z" if problem.loss.nat else "t": statistic,
        "ci_low": coef - reach,
        "ci_high": coef + reach,
    }
    if ratio := problem.loss.ratio:
        with np.errstate(over="ignore"):
            columns |= {
                ratio: np.exp(coef),
                f"{ratio}_low": np.exp(coef - reach),
                f"{ratio}_high": np.exp(coef + reach),
            }
    table = pd.DataFrame(columns | {"vif": inflation})
    if problem.classes is None or len(problem.shape) == 1:
        return table.set_axis(pd.Index(design.terms, name="term"))
    against = problem.reference is not None
    table.columns.name = Text("against class {name}", name=str(problem.reference)) if against else Text("as in coef_")
    classes = problem.classes[1:] if against else problem.classes
    return table.set_axis(pd.MultiIndex.from_product([classes.tolist(), design.terms], names=["class", "term"]))


def p_value_text(p_value: float) -> str:
    """Smaller figures would claim more than the assumptions behind them can bear."""
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"
