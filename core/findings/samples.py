"""A fit on some of its rows. A pattern large enough to matter shows in a few thousand as well as in a million."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, spread_out
from ..lazy import lazy
from ..linalg.design import Design
from ..objectives.problem import Problem, Task
from ..objectives.rows import Rows
from ..solvers.exact import exact_steps
from .terms import Terms

ENOUGH_ROWS = 4_000


def effective_rows(rows: int, weights: Array | None) -> float:
    """The number of equal rows that hold as much evidence. A heavy row is still only one observation."""
    return rows if weights is None else float(weights.sum() ** 2 / (weights @ weights))


def restricted(problem: Problem, rows: Array, columns: Array | None = None, weighted: bool = True) -> Problem:
    """On some rows, and some columns of X. Nothing is scaled again, so weights and penalties carry over."""
    train, features = problem.train, problem.design.as_features(problem.Z[rows])
    if columns is not None:
        features = replace(features, values=features.values[:, columns], precision=features.precision[columns])
    repeats = train.repeats[rows] if train.repeats is not None and weighted else None
    own = Rows(features.values, train.y[..., rows], repeats, None if train.emphasis is None else train.emphasis[rows])
    design = Design(replace(features, names=None), "none", bool(problem.design.first), own.weights)
    none = Rows(design.Z[:0], own.y[..., :0])
    task = Task(design, replace(own, Z=design.Z), none, problem.loss, problem.classes, problem.task.class_weights)
    return Problem(task, problem.regulariser)


def exact_weights(problem: Problem, near: Array | None = None) -> Array:
    *_, weights = exact_steps(problem, np.zeros(problem.shape) if near is None else near)
    return weights


def can_be_fitted(problem: Problem, rows: Array) -> bool:
    """Do these rows show every class, or some count above zero?"""
    y = problem.y[..., rows]
    if problem.classes is None:
        return len(rows) >= 2 and (not problem.loss.can_separate or bool(y.any()))
    return bool(np.all(np.ptp(y, axis=-1) > 0))


@dataclass(frozen=True, eq=False)
class Fit:
    """Weights on a problem, and the rows on which their patterns are judged."""

    whole: Problem
    weights: Array

    @lazy
    def tallied(self) -> bool:
        """Is it a table of counts, in which the same features come once with each class?"""
        whole, repeats = self.whole, self.whole.train.repeats
        if repeats is None or whole.classes is None or (repeats % 1).any():
            return False
        return len(np.unique(whole.Z @ np.cos(np.arange(whole.shape[-1])))) <= 0.75 * whole.n

    @lazy
    def rows(self) -> Array:
        whole, repeats = self.whole, self.whole.train.repeats
        most = max(ENOUGH_ROWS if whole.classes is None else 2 * ENOUGH_ROWS, 10 * whole.shape[-1])
        if self.tallied and repeats is not None:  # written out, a row for each case
            size = int(min(most, repeats.sum()))
            rows = np.cumsum(repeats).searchsorted((np.arange(size) + 0.5) * repeats.sum() / size)
        else:
            rows = spread_out(whole.n, most)
        if can_be_fitted(whole, rows):
            return np.asarray(rows)
        kinds = whole.y > 0 if whole.classes is None else whole.train.codes
        return np.asarray(np.append(rows, np.unique(kinds, return_index=True)[1]))

    @lazy
    def problem(self) -> Problem:
        if len(self.rows) == self.whole.n and not self.tallied:
            return self.whole
        return restricted(self.whole, self.rows, weighted=not self.tallied)

    @lazy
    def scores(self) -> Array:
        """A penalty bends the residuals of a likelihood, so there the patterns are those of a far weaker one."""
        problem, penalty, weights = self.problem, self.whole.regulariser, self.weights
        if penalty and problem.loss.nat and problem.n >= 10 * problem.size:
            weights = exact_weights(problem.penalised(l1=0.0, l2=min((penalty.l1 + penalty.l2) / 100, 1e-4)), weights)
        return np.asarray(weights @ problem.Z.T)

    @lazy
    def terms(self) -> Terms:
        design = self.whole.design
        return Terms(self.problem.Z[:, design.first :] * design.finite_unit + design.centre, design.names)

    @property
    def observations(self) -> float:
        return self.whole.train.count if self.tallied else effective_rows(self.whole.n, self.whole.train.repeats)

    def places(self, rows: Array) -> Array:
        """Rows of the problem, as places in the caller's X, which may have had rows of no weight."""
        kept = self.whole.task.kept
        return rows if kept is None else np.flatnonzero(kept)[rows]
