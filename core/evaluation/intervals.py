"""How sure a prediction is, and how sure the difference between two."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp, softmax

from ..arrays import Array, blocks
from ..errors import DataError, check_choice
from ..inputs import Features, like_training
from ..linalg.design import Design
from ..objectives.problem import Problem
from ..words import Text
from .counts import count_range, excess_variance
from .covariance import Covariance, against_first, check_level, covariance
from .statistics import dispersion
from .validity import obstacle

KINDS = ("prediction", "confidence")


def kinds(problem: Problem) -> tuple[str, ...]:
    """The intervals that this model has. One for a new row needs a law for the noise: normal, or that of counts."""
    counts = problem.loss.for_counts and not (problem.y % 1).any()
    return KINDS if problem.loss.quadratic or counts else KINDS[1:]


def predict_interval(
    problem: Problem, weights: Array, X: Features, kind: str = "prediction", level: float = 0.95, errors: str = "usual"
) -> Array:
    """(rows, 2), for the mean ("confidence") or for a new row's target ("prediction").

    For two classes it is of the second's probability, and for more it is (rows, K, 2). A row that the training rows
    say nothing of, such as one that breaks the tie between redundant columns, gets NaN.
    """
    check_choice("kind", kind, KINDS)
    check_level(level)
    if kind not in kinds(problem):
        raise DataError(
            Text(
                "Only least squares, and Poisson regression on whole counts, say how a single new row scatters. Use "
                "kind='confidence' for the interval of the mean or of the probability."
            )
        )
    known = covariance(problem, weights, errors)
    if known is None:
        raise DataError(obstacle(problem, weights))
    design, reach = problem.design, known.reach(level) * np.array([-1, 1])
    X = like_training(X, design.given_names, len(design.unit))
    scores, spread = np.empty((2, *weights.shape[:-1], len(X)))
    spans = _spans(design)
    for rows in blocks(len(X), problem.size * weights[..., 0].size, 2**20):
        Z = design.transform(X[rows])
        if weights.ndim == 2:
            scores[:, rows], spread[:, rows] = _class_odds(known, weights, Z)
        else:
            scores[rows], spread[rows] = Z @ weights, known.errors(Z)
        spread[..., rows][..., _unseen(design, spans, Z, X[rows])] = np.nan
    if weights.ndim == 2:
        return np.asarray(expit(scores.T[..., None] + spread.T[..., None] * reach))
    if kind == "prediction" and problem.loss.quadratic:
        spread = np.sqrt(spread**2 + dispersion(problem, weights))
    elif kind == "prediction":
        return _of_counts(problem, weights, scores, spread, reach, level, errors)
    return problem.loss.predict(scores[:, None] + spread[:, None] * reach)


def _class_odds(known: Covariance, weights: Array, Z: Array) -> tuple[Array, Array]:
    """Each class's log-odds against all the others, and its standard error by the delta method."""
    scores, own = weights @ Z.T, np.eye(len(weights))[:, :, None]
    others = np.where(own, -np.inf, scores)
    slopes = own - softmax(others, axis=1)
    errors = known.errors(Z, lambda moves, rows: np.einsum("kln,mln->mkn", slopes[..., rows], moves))
    return scores - logsumexp(others, axis=1), errors


def _of_counts(
    problem: Problem, weights: Array, scores: Array, spread: Array, reach: Array, level: float, errors: str
) -> Array:
    scatter = dispersion(problem, weights)
    if errors == "usual" and scatter > 1:  # robust errors have the excess in them already
        spread = spread * np.sqrt(scatter)
    sure, ends = np.isfinite(spread), np.full((len(scores), 2), np.nan)
    excess = excess_variance(problem, weights, scatter)
    low, high = count_range(problem.loss.predict(scores[sure]), spread[sure] ** 2, excess, level).T
    # Far outside the data the mean's own interval is the wider, as no negative binomial has so long a tail.
    least, most = problem.loss.predict(scores[sure] + spread[sure] * reach[:, None])
    ends[sure] = np.column_stack([np.minimum(low, np.ceil(least)), np.maximum(high, np.floor(most))])
    return ends


def _spans(design: Design) -> Array | None:
    """How far each column of Z may stray from what the others imply of it. None where none is implied."""
    if design.basis.whiten.shape[1] == design.Z.shape[1]:
        return None
    low, high = design.Z.min(axis=0), design.Z.max(axis=0)
    return np.asarray(1e-4 * (high - low) + 1e-9 * np.maximum(np.maximum(high, -low), 1e-3))


def _unseen(design: Design, spans: Array | None, Z: Array, X: Array) -> Array:
    """Which rows lie outside the span of the training rows? Scaling hides a constant column, so X shows it."""
    if spans is None:
        return np.zeros(len(Z), dtype=bool)
    implied, constant = Z @ design.basis.to_weights @ design.to_basis, np.isinf(design.unit)
    moved = np.abs(X[:, constant] - design.centre[constant]) > 1e-9 * np.abs(design.centre[constant])
    return np.asarray((np.abs(Z - implied) > spans).any(axis=1) | moved.any(axis=1))


@dataclass(frozen=True)
class Contrast:
    """Each is (rows,), or (rows, K) with every class's score measured against the first's."""

    estimate: Array
    low: Array
    high: Array
    p_value: Array


def contrast(
    problem: Problem, weights: Array, X_from: Features, X_to: Features, level: float = 0.95, errors: str = "usual"
) -> Contrast:
    """How much the score rises from one row to another. Either side may be a single row, for all of the other's.

    Where there are no standard errors, all but the estimate is NaN.
    """
    check_level(level)
    design = problem.design
    start, end = (like_training(X, design.given_names, len(design.unit)) for X in (X_from, X_to))
    if len(start) != len(end) and 1 not in (len(start), len(end)):
        raise DataError(
            Text("A contrast pairs rows, but one side has {start} and the other {end}.", start=len(start), end=len(end))
        )
    Z = design.transform(end) - design.transform(start)
    estimate = weights @ Z.T
    if weights.ndim == 2:
        estimate = estimate - estimate[:1]
    known = covariance(problem, weights, errors)
    if known is None or not len(Z):
        return Contrast(estimate.T, *np.full((3, *estimate.T.shape), np.nan))
    spread = known.errors(Z) if weights.ndim == 1 else np.vstack([np.zeros(len(Z)), known.errors(Z, against_first)])
    spread[..., _unseen(design, _spans(design), Z, end - start)] = np.nan
    reach = known.reach(level) * spread
    with np.errstate(divide="ignore", invalid="ignore"):
        return Contrast(estimate.T, (estimate - reach).T, (estimate + reach).T, known.p_values(estimate / spread).T)
