"""How sure a prediction is, and how sure the difference between two."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logsumexp, softmax

from ..arrays import Array, blocks
from ..errors import DataError, check_choice
from ..inputs import Features, like_training
from ..lazy import lazy
from ..linalg.design import Design
from ..objectives.problem import Problem
from ..pickling import BareProblem
from ..words import Text
from .counts import count_range, excess_variance
from .covariance import ERRORS, Covariance, against_first, check_level, covariance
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
    return Intervals(problem, weights).around(X, kind, level, errors)


class Intervals:
    """What one fit's intervals need to know of the training rows. Each part is measured when first asked for."""

    def __init__(self, problem: Problem, weights: Array) -> None:
        self.problem, self.weights, self.kinds = problem, weights, kinds(problem)
        self._covariances: dict[str, Covariance | None] = {}

    def _covariance(self, errors: str) -> Covariance | None:
        check_choice("errors", errors, ERRORS)
        if errors not in self._covariances:
            self._covariances[errors] = covariance(self.problem, self.weights, errors)
        return self._covariances[errors]

    @lazy
    def _obstacle(self) -> str:
        return obstacle(self.problem, self.weights)

    @lazy
    def _span(self) -> "Span | None":
        return Span.of(self.problem.design)

    @lazy
    def _dispersion(self) -> float:
        return dispersion(self.problem, self.weights)

    @lazy
    def _excess(self) -> tuple[float, float]:
        return excess_variance(self.problem, self.weights, self._dispersion)

    def without_rows(self) -> Self:
        """For a pickle: with every part that applies measured now."""
        for errors in ERRORS:
            self._covariance(errors)
        parts = ["_obstacle"]
        if not self._obstacle:
            parts.append("_span")
            if "prediction" in self.kinds:
                parts.append("_dispersion" if self.problem.loss.quadratic else "_excess")
        twin = copy(self)
        vars(twin).update({name: getattr(twin, name) for name in parts}, problem=BareProblem(self.problem))
        return twin

    def around(self, X: Features, kind: str, level: float, errors: str) -> Array:
        check_choice("kind", kind, KINDS)
        check_level(level)
        if kind not in self.kinds:
            raise DataError(
                Text(
                    "Only least squares, and Poisson regression on whole counts, say how a single new row scatters. "
                    "Use kind='confidence' for the interval of the mean or of the probability."
                )
            )
        problem, weights, known = self.problem, self.weights, self._covariance(errors)
        if known is None:
            raise DataError(self._obstacle)
        design, reach = problem.design, known.reach(level) * np.array([-1, 1])
        X = like_training(X, design.given_names, len(design.unit))
        scores, spread = np.empty((2, *weights.shape[:-1], len(X)))
        for rows in blocks(len(X), problem.size * weights[..., 0].size, 2**20):
            Z = design.transform(X[rows])
            if weights.ndim == 2:
                scores[:, rows], spread[:, rows] = _class_odds(known, weights, Z)
            else:
                scores[rows], spread[rows] = Z @ weights, known.errors(Z)
            if self._span:
                spread[..., rows][..., self._span.lacks(design, Z, X[rows] - design.centre)] = np.nan
        if weights.ndim == 2:
            return np.asarray(expit(scores.T[..., None] + spread.T[..., None] * reach))
        if kind == "prediction" and problem.loss.quadratic:
            spread = np.sqrt(spread**2 + self._dispersion)
        elif kind == "prediction":
            return self._of_counts(scores, spread, reach, level, errors)
        return problem.loss.predict(scores[:, None] + spread[:, None] * reach)

    def _of_counts(self, scores: Array, spread: Array, reach: Array, level: float, errors: str) -> Array:
        if errors == "usual" and self._dispersion > 1:  # robust errors have the excess in them already
            spread = spread * np.sqrt(self._dispersion)
        sure, ends, loss = np.isfinite(spread), np.full((len(scores), 2), np.nan), self.problem.loss
        low, high = count_range(loss.predict(scores[sure]), spread[sure] ** 2, self._excess, level).T
        # Far outside the data the mean's own interval is the wider, as no negative binomial has so long a tail.
        least, most = loss.predict(scores[sure] + spread[sure] * reach[:, None])
        ends[sure] = np.column_stack([np.minimum(low, np.ceil(least)), np.maximum(high, np.floor(most))])
        return ends


def _class_odds(known: Covariance, weights: Array, Z: Array) -> tuple[Array, Array]:
    """Each class's log-odds against all the others, and its standard error by the delta method."""
    scores, own = weights @ Z.T, np.eye(len(weights))[:, :, None]
    others = np.where(own, -np.inf, scores)
    slopes = own - softmax(others, axis=1)
    errors = known.errors(Z, lambda moves, rows: np.einsum("kln,mln->mkn", slopes[..., rows], moves))
    return scores - logsumexp(others, axis=1), errors


@dataclass(frozen=True)
class Span:
    """Of the training rows, where some columns of Z are implied by the others."""

    to_weights: Array
    to_basis: Array
    slack: Array  # how far each column may stray from what is implied of it

    @classmethod
    def of(cls, design: Design) -> Self | None:
        if design.basis.whiten.shape[1] == design.Z.shape[1]:
            return None
        low, high = design.Z.min(axis=0), design.Z.max(axis=0)
        slack = 1e-4 * (high - low) + 1e-9 * np.maximum(np.maximum(high, -low), 1e-3)
        return cls(design.basis.to_weights, design.to_basis, slack)

    def lacks(self, design: Design, Z: Array, offsets: Array) -> Array:
        """Which rows lie outside it? Scaling hides a constant column, so `offsets` shows it."""
        implied, constant = Z @ self.to_weights @ self.to_basis, np.isinf(design.unit)
        moved = np.abs(offsets[:, constant]) > 1e-9 * np.abs(design.centre[constant])
        return np.asarray((np.abs(Z - implied) > self.slack).any(axis=1) | moved.any(axis=1))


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
    if span := Span.of(design):
        spread[..., span.lacks(design, Z, end - start)] = np.nan
    reach = known.reach(level) * spread
    with np.errstate(divide="ignore", invalid="ignore"):
        return Contrast(estimate.T, (estimate - reach).T, (estimate + reach).T, known.p_values(estimate / spread).T)
