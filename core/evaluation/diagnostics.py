"""Row by row: how far the fit misses it, how unusual its features are, and how much the fit rests on it.

Leaving a row out is foreseen by one step of Newton's method, which is exact for least squares. A row with a weight
is judged by one of its repeats.
"""

import numpy as np
import pandas as pd

from ..arrays import Array, average
from ..objectives.problem import Optimum, Problem
from .covariance import unheld
from .curvature import expected_bends, expected_root, one_repeat, projected, room, squared_lengths
from .validity import parameters, reached, too_large

Influence = tuple[Array, Array, Array]  # studentised residuals, leverage, Cook's distance


def diagnostics(problem: Problem, weights: Array) -> pd.DataFrame:
    """The last three columns belong to the optimum, and are NaN for weights short of it.

    With three or more classes, `fitted` is the probability of the row's own class.
    """
    scores = weights @ problem.Z.T
    fitted, residual = _misses(problem, scores)
    best = None if too_large(problem) else reached(problem, weights)
    if best is None or (best.separated and best.spread is None):
        studentised, leverage, cooks = np.full((3, problem.n), np.nan)
    else:
        same = np.array_equal(weights, best.weights)
        studentised, leverage, cooks = _influence(problem, best, scores if same else best.weights @ problem.Z.T)
    columns = {"fitted": fitted, "residual": residual, "studentised": studentised, "leverage": leverage}
    kept = problem.task.kept
    rows = pd.RangeIndex(problem.n, name="row") if kept is None else pd.Index(np.flatnonzero(kept), name="row")
    return pd.DataFrame(columns | {"cooks_distance": cooks}, rows, copy=False)


def pearson_residuals(problem: Problem, weights: Array) -> Array:
    """y − ŷ, over its standard deviation where the loss foretells one."""
    return _pearson(problem, weights @ problem.Z.T)


def _misses(problem: Problem, scores: Array) -> tuple[Array, Array]:
    fitted = problem.loss.predict(scores)
    if scores.ndim == 1:
        return fitted, problem.y - fitted
    own = (fitted * problem.y).sum(axis=0)
    return own, 1 - own


def _pearson(problem: Problem, scores: Array) -> Array:
    loss, (fitted, residual) = problem.loss, _misses(problem, scores)
    if not loss.nat:
        return residual
    variance = loss.bend(scores, problem.y) / loss.nat if scores.ndim == 1 else fitted * residual
    return np.asarray(residual / np.sqrt(np.maximum(variance, 1e-300)))


def _influence(problem: Problem, best: Optimum, scores: Array) -> Influence:
    bends = expected_bends(problem, scores)
    root = expected_root(problem, best, bends)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        measures = (
            _of_classes(problem, root, scores) if scores.ndim == 2 else _of_one(problem, best, root, scores, bends)
        )
    if best.separated:  # the weights that fit these rows have no best value to be moved from
        loose = unheld(problem, root).reshape(-1, problem.shape[-1])
        separated = squared_lengths(loose, problem.Z) > 1e-8
        for measure in measures:
            measure[separated] = np.nan
    return measures


def _effective(problem: Problem, traces: Array) -> float:
    """The number of parameters. Under a penalty it is the trace of the hat matrix, which is smaller."""
    if not problem.regulariser:
        return parameters(problem)
    return float(average(traces, problem.train.weights)) * problem.train.count


def _of_one(problem: Problem, best: Optimum, root: Array, scores: Array, bends: Array) -> Influence:
    """h = bend·zᵀH⁻¹z. Leaving the row out moves the weights by H⁻¹z·slope / (1 − h)."""
    loss, share = problem.loss, one_repeat(problem)
    leverage = squared_lengths(root, problem.Z)
    leverage *= bends
    used = _effective(problem, leverage)
    leverage *= share
    rest = room(problem, leverage)
    np.minimum(leverage, 1, out=leverage)
    pearson = _pearson(problem, scores)
    if loss.nat:
        return pearson / np.sqrt(rest), leverage, share * pearson**2 * leverage / (used * rest**2)
    # Each row's error as the loss feels it: the residual itself for least squares, and clipped for Huber.
    squares = np.square(pearson if loss.quadratic else loss.slope(scores, problem.y) / bends)
    mean, count = float(average(squares, problem.train.weights)), problem.train.count
    total, freedom = mean * count, count - used
    if freedom < 1e-9 or is_perfect(problem, best):
        return np.full(problem.n, np.nan), leverage, np.full(problem.n, np.nan)
    squares *= share
    squares /= rest  # what leaving the row out takes from the total
    cooks = squares * leverage
    cooks /= rest
    cooks *= np.divide(freedom, used * total)
    variance = np.maximum(total - squares, 0)  # of the noise, by the other rows alone
    variance /= np.where(freedom > share, freedom - share, np.nan)
    variance *= rest
    return pearson / np.sqrt(variance, out=variance), leverage, cooks


def is_perfect(problem: Problem, best: Optimum) -> bool:
    """Are the errors only rounding, with no noise in them to measure?"""
    return best.loss <= 1e-30 * float(problem.y @ problem.y) / problem.n


def _of_classes(problem: Problem, root: Array, scores: Array) -> Influence:
    """The same, with K × K matrices for a row: its scores' covariance C, and its bend V = diag(p) − ppᵀ.

    Leverage is the trace of VC over K − 1, so that it lies between 0 and 1.
    """
    classes, shares = len(scores), np.broadcast_to(one_repeat(problem), problem.n)
    squares, traces, moved = np.empty((3, problem.n))
    for rows, moves in projected(root, problem.Z):
        p, y, share = problem.loss.predict(scores[:, rows]).T, problem.y[:, rows].T, shares[rows]
        by_row = np.ascontiguousarray(moves.transpose(2, 1, 0))
        C = by_row @ by_row.transpose(0, 2, 1)
        hat = p[:, :, None] * (C - p[:, None, :] @ C)
        rest = (1 + 1e-12) * np.eye(classes) - share[:, None, None] * hat
        missed = np.linalg.solve(rest, (y - p)[:, :, None])  # the residual of the fit without this row
        traces[rows] = np.einsum("nkk->n", hat)
        squares[rows] = np.einsum("nk,nk->n", missed[:, :, 0], y) / np.einsum("nk,nk->n", p, y)
        moved[rows] = np.einsum("nkl,nkl->n", missed, C @ missed) * share**2
    return np.sqrt(np.maximum(squares, 0)), shares * traces / (classes - 1), moved / _effective(problem, traces)
