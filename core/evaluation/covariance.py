"""How far the weights would move on another sample: by the model's own account of the noise, or by the sandwich."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..arrays import Array
from ..errors import check_choice, check_number
from ..objectives.problem import Optimum, Problem
from ..solvers.exact import optimum
from .curvature import observed_root, one_repeat, projected, room, squared_lengths
from .validity import obstacle, parameters

ERRORS = ("usual", "robust")
Mix = Callable[[Array, slice], Array]  # from the classes' scores (m, K, rows), and which rows, to sums of them


@dataclass(frozen=True)
class Covariance:
    """Each array is a stack of scaled weights."""

    spread: Array  # Cov(w) = spreadᵀ·spread
    loose: Array  # directions in which the data cannot say how far the weights might be off, of mean square 1
    basis: Array  # all directions, likewise
    freedom: float  # of Student's t; infinite where the noise is known, which makes it the normal

    def errors(self, Z: Array, mix: Mix | None = None) -> Array:
        """The standard error of w·z for each row of Z, and NaN where a loose direction moves it."""
        errors = np.sqrt(_squares(self.spread, Z, mix))
        if len(self.loose):
            errors[_squares(self.loose, Z, mix) > 1e-8 * squared_lengths(self.basis, Z)] = np.nan
        return errors

    def reach(self, level: float) -> float:
        """How many standard errors an interval extends to each side."""
        tail = (1 - level) / 2
        return -float(ndtri(tail) if np.isinf(self.freedom) else stdtrit(self.freedom, tail))

    def p_values(self, statistics: Array) -> Array:
        below = -np.abs(statistics)
        return np.asarray(2 * (ndtr(below) if np.isinf(self.freedom) else stdtr(self.freedom, below)))


def check_level(level: float) -> None:
    check_number("level", level, 0.001, 0.999999)


def against_first(scores: Array, rows: slice) -> Array:
    return np.asarray(scores[:, 1:] - scores[:, :1])


def _squares(stack: Array, Z: Array, mix: Mix | None) -> Array:
    if mix is None:
        return squared_lengths(stack, Z)
    return np.hstack([(mix(scores, rows) ** 2).sum(axis=0) for rows, scores in projected(stack, Z)])


# A page asks for many intervals of one fit, and the sandwich takes a pass over all the rows.
_KNOWN: WeakKeyDictionary[Problem, dict[str, Covariance]] = WeakKeyDictionary()


def covariance(problem: Problem, weights: Array, errors: str = "usual") -> Covariance | None:
    """None where there is an `obstacle`."""
    check_choice("errors", errors, ERRORS)
    if obstacle(problem, weights):
        return None
    known = _KNOWN.setdefault(problem, {})
    if errors not in known:
        best = optimum(problem)
        assert best.spread is not None
        spread, loose = (best.spread, unheld(problem, best.spread)) if errors == "usual" else _sandwich(problem, best)
        freedom = np.inf if problem.loss.nat else problem.train.count - parameters(problem)
        known[errors] = Covariance(spread, loose, problem.design.basis.to_weights.T, freedom)
    return known[errors]


def unheld(problem: Problem, root: Array) -> Array:
    """The directions that a root leaves out, such as those that separate the classes."""
    T = problem.design.basis.to_weights
    shape = (*problem.shape[:-1], T.shape[1])
    if len(root) == np.prod(shape):
        return np.empty((0, *problem.shape))
    held = (root @ problem.design.to_basis.T).reshape(len(root), np.prod(shape))
    rest = np.linalg.qr(held.T, mode="complete")[0][:, len(root) :]
    return np.asarray(rest.T.reshape(-1, *shape) @ T.T)


def _sandwich(problem: Problem, best: Optimum) -> tuple[Array, Array]:
    """Cov(w) = H⁻¹(Σ ggᵀ)H⁻¹, where g is a row's gradient. For least squares each g is divided by 1 − h: HC3."""
    Z, loss, root = problem.Z, problem.loss, observed_root(problem, best)
    scores = best.weights @ Z.T
    slopes, loose = loss.slope(scores, problem.y), unheld(problem, root)
    if scores.ndim == 1:
        rest = room(problem, one_repeat(problem) * loss.bend(scores, problem.y) * squared_lengths(root, Z))
        # A row with a term to itself has no residual, whatever its noise. What rests on it has no robust error.
        alone = np.isnan(rest)
        if alone.any():
            pulls = Z[alone] @ root.T @ root
            sizes = np.linalg.norm(pulls @ problem.design.to_basis.T, axis=1, keepdims=True)
            loose = np.concatenate([loose, pulls / sizes])
        slopes = np.where(alone, 0.0, slopes / rest if loss.quadratic else slopes)
    if problem.train.repeats is not None:
        slopes *= np.sqrt(problem.train.repeats)
    filling = np.zeros((len(root), len(root)))
    for rows, moves in projected(root, Z):
        moves *= slopes[..., rows]
        gradients = moves if moves.ndim == 2 else moves.sum(axis=1)
        filling += gradients @ gradients.T
    sizes, turn = np.linalg.eigh(filling)
    return np.tensordot((turn * np.sqrt(np.maximum(sizes, 0))).T, root, axes=1), loose
