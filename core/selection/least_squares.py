"""Shortcuts for exact least squares. They give what refitting would, scaling included."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, average, blocks, weighed
from ..inputs import Sample, as_numbers
from ..lazy import lazy
from ..linalg.design import check_rows
from ..linalg.moments import Moments
from ..models.base import Model
from ..models.trained import TrainedModel
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem
from ..solvers.gram import gram_fits, gram_suits, is_wide
from .folds import others
from .grids import l1_grid, l2_grid


def by_moments(model: TrainedModel, sample: Sample, name: str) -> bool:
    """Are the moments the quickest way to many values of this penalty? A wide table's ridge has a quicker."""
    shape = sample.X.values.shape
    return model.is_least_squares and gram_suits(*shape) and not (name == "l2" and not model.l1 and is_wide(*shape))


@dataclass(frozen=True)
class Summary:
    """Rows as least squares sees them: their moments, and the units that the model would scale them by."""

    moments: Moments
    unit: Array
    intercept: bool

    def fits(self, penalties: Sequence[Penalty]) -> tuple[Array, Array]:
        return gram_fits(self.moments, self.unit, self.intercept, penalties)

    def grid(self, name: str, rows: int) -> Array:
        products = self.moments.products(centred=self.intercept)
        if name == "l1":
            return l1_grid(
                float(np.abs(2 * products[-1, :-1] / self.unit).max()), rows, len(self.unit) + self.intercept
            )
        return l2_grid(2 * products.diagonal()[:-1] / self.unit**2)


class Summariser:
    """Summaries of a sample, and of the sample without some of its rows."""

    def __init__(self, model: TrainedModel, sample: Sample) -> None:
        check_rows(len(sample.y))
        self.scale, self.intercept = model.scale, bool(model.fit_intercept)
        self.X, self.y, self.repeats = sample.X.values, as_numbers(sample.y, "y"), sample.repeats

    def moments(self, rows: Array | slice) -> Moments:
        X = self.X[rows] if isinstance(rows, slice) else self.X.take(rows, axis=0)
        return Moments.of(X, self.y[rows], None if self.repeats is None else self.repeats[rows])

    @lazy
    def _largest(self) -> Array:
        return np.asarray(np.maximum(self.X.max(axis=1), -self.X.min(axis=1)))

    def summary(self, moments: Moments, without: Array | None = None) -> Summary:
        unit = np.ones(self.X.shape[1])
        if self.scale == "standard":
            squares = moments.products(centred=self.intercept).diagonal()[:-1]
            unit = np.sqrt(np.where(squares > 0, squares, np.inf))
        elif self.scale == "max":
            unit *= (self._largest if without is None else np.delete(self._largest, without)).max() or 1.0
        return Summary(moments, unit, self.intercept)

    def without(self, total: Moments, part: Moments, rows: Array) -> Summary:
        """By subtraction. Where that leaves too few digits of some column, the other rows are looked at."""
        if part.weight < (1 - 1e-6) * total.weight:
            rest = total - part
            spreads = total.scatter.diagonal()
            lost = (rest.scatter.diagonal() < 1e-6 * spreads) & (spreads > 0)
            if not lost.any():
                return self.summary(rest, rows)
            left = np.column_stack([self.X[:, lost[:-1]], self.y[:, None][:, lost[-1:]]])[others(rows, len(self.y))]
            if not np.ptp(left, axis=0).any():  # as when a level's few rows are all in this fold
                rest.mean[lost] = left[0]
                return self.summary(rest.flattened(lost), rows)
        return self.summary(self.moments(np.flatnonzero(others(rows, len(self.y)))), rows)


def has_closed_form(model: Model, sample: Sample, penalty: Penalty) -> bool:
    """Is leave-one-out a formula? Not where L2 meets a scaling or a total weight that each row changes."""
    if not (isinstance(model, TrainedModel) and model.is_least_squares and penalty.smooth):
        return False
    return not penalty or (model.scale == "none" and sample.repeats is None)


def leave_one_out(problem: Problem) -> Array:
    """Each row's prediction by the fit to all the others: y − e / (1 − h), with e its residual and h its leverage.

    It is NaN for a row that alone decides some weight, which has to be refitted.
    """
    design, basis, n = problem.design, problem.design.basis, problem.n
    inverse = np.linalg.inv(np.eye(len(problem.ridge)) + problem.ridge / 2 * (n - 1) / n)  # a fold has n − 1 rows
    y = problem.y - average(problem.y, problem.train.weights) * design.first
    u = inverse @ design.projection(y)
    residuals, leverages = np.empty((2, n))
    for rows in blocks(*basis.columns.shape):
        Q = basis.columns[rows] @ basis.whiten
        residuals[rows], leverages[rows] = y[rows] - Q @ u, np.einsum("ij,ij->i", Q @ inverse, Q) / n
    spare = 1 - weighed(leverages, problem.train.weights)
    return problem.y - residuals / np.where(spare > 1e-6, spare, np.nan)
