"""Do a larger model's extra terms earn their place? The F test or the likelihood-ratio test, for nested fits."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from ..arrays import Array, blocks, weighed
from ..linalg.design import Design
from ..objectives.problem import Problem
from ..solvers.exact import optimum
from ..words import Text
from .inference import p_value_text
from .statistics import dispersion, f_test, likelihood_ratio
from .validity import is_perfect, obstacle, parameters

OVERDISPERSED = 1.5  # from this dispersion on, a test that takes the counts for Poisson's misleads


@dataclass(frozen=True)
class Comparison:
    reason: str = ""  # why there is no test, or "" where there is one
    test: str = ""  # "F" or "likelihood ratio"
    statistic: float = np.nan
    df: int = 0  # how many weights the larger model adds
    residual_df: float = np.nan  # the larger model's, for F
    p_value: float = np.nan
    larger: int | None = None  # 0 for the first model, 1 for the second
    remark: str = ""  # what a reader of the test must know


def incomparable(first: Problem, second: Problem) -> str:
    """Why two fits' losses and criteria cannot be set side by side, or "" if they can."""
    if first.n != second.n or not _same(first.task.kept, second.task.kept):
        return Text("The models were fitted on different rows.")
    if type(first.loss) is not type(second.loss) or vars(first.loss) != vars(second.loss):
        return Text("The models minimise different losses.")
    if not _same(first.y, second.y):
        return Text("The models were fitted to different targets, or on different rows.")
    counts = (np.ones(first.n) if each.train.repeats is None else each.train.repeats for each in (first, second))
    if not _same(*counts) or not _same(first.train.emphasis, second.train.emphasis):
        return Text("The models give the rows different weights.")
    return ""


def _same(first: Array | None, second: Array | None) -> bool:
    return first is second if first is None or second is None else np.array_equal(first, second)


def spans(larger: Design, smaller: Design) -> bool:
    """Can each of one design's columns be computed from another's, on the same rows?"""
    wide, narrow, n = larger.basis, smaller.basis, len(larger.Z)
    products = np.zeros((wide.columns.shape[1], narrow.columns.shape[1]))
    for rows in blocks(n, sum(products.shape), 2**20):
        row_weights = None if larger.row_weights is None else larger.row_weights[rows]
        products += weighed(wide.columns[rows].T, row_weights) @ narrow.columns[rows]
    # Both bases are orthonormal, so a direction inside the larger keeps its whole length there.
    lengths = ((wide.whiten.T @ products @ narrow.whiten / n) ** 2).sum(axis=0)
    return bool((lengths > 1 - 1e-8).all())


def compare(first: Problem, first_weights: Array, second: Problem, second_weights: Array) -> Comparison:
    """The order does not matter, and neither do the columns' names, units or coding."""
    if reason := incomparable(first, second) or obstacle(first, first_weights) or obstacle(second, second_weights):
        return Comparison(reason)
    if not (first.loss.quadratic or first.loss.nat):
        return Comparison(Text("The {loss} is no likelihood, so it has no such test.", loss=first.loss.name))
    place = int(parameters(second) > parameters(first))
    small, large = (first, second) if place else (second, first)
    if not spans(large.design, small.design):
        return Comparison(
            Text("Neither model contains the other, so no test applies. Compare their AIC or validation loss.")
        )
    extra = parameters(large) - parameters(small)
    if not extra:
        return Comparison(Text("The models are the same but for how their terms are written."))
    before, after, freedom = optimum(small), optimum(large), large.train.count - parameters(large)
    if large.loss.quadratic:
        if is_perfect(small, before):
            return Comparison(Text("The smaller model fits every row exactly, which leaves nothing to test."))
        f, p_value = f_test(before.loss, 0.0 if is_perfect(large, after) else after.loss, extra, freedom)
        return Comparison("", "F", f, extra, freedom, p_value, place)
    gain, p_value = likelihood_ratio(large, before.loss, after.loss, extra)
    remark = ""
    if large.loss.for_counts and (scatter := dispersion(large, after.weights)) > OVERDISPERSED:
        remark = Text(
            "The counts vary {dispersion} times as much as Poisson's, so this p-value is too small. Allowing for that, "
            "it is {p_value}.",
            dispersion=scatter,
            p_value=p_value_text(float(fdtrc(extra, freedom, gain / extra / scatter))),
        )
    return Comparison("", Text("likelihood ratio"), gain, extra, np.nan, p_value, place, remark)
