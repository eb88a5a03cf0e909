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
from .validity import is_perfect, parameters, reached, too_large

Influence = tuple[Array, Array, Array]  # studentised residuals, leverage, Cook's distance


def diagnostics(problem: Problem, weights: Array) -> pd.DataFrame:
    """The last three columns belong to the optimum, and are NaN for weights short of it.

    With three or more classes, `fitted` is the probability of the row's own class.
    """
    scores = weights @ problem.Z.T
    fitted, residual = _misses(problem, scores)
    best = None if too_large(problem) or not parameters(problem) else reached(problem, weights)
    if best is None or (best.separated and best.spread is None):
        studentised, leverage, cooks = np.full((3, problem.n), np.nan)
    elif np.array_equal(weights, best.weights):
        studentised, leverage, cooks = _influence(problem, best, scores, _pearson(problem, scores, fitted, residual))
    else:
        scores = best.weights @ problem.Z.T
        pearson = _pearson(problem, scores, *_misses(problem, scores))
        studentised, leverage, cooks = _influence(problem, best, scores, pearson)
    columns = {"fitted": fitted, "residual": residual, "studentised": studentised, "leverage": leverage}
    kept = problem.task.kept
    rows = pd.RangeIndex(problem.n, name="row") if kept is None else pd.Index(np.flatnonzero(kept), name="row")
    return pd.DataFrame(columns | {"cooks_distance": cooks}, rows, copy=False)


def pearson_residuals(problem: Problem, weights: Array) -> Array:
    """y − ŷ, over its standard deviation where the loss foretells one."""
    scores = weights @ problem.Z.T
    return _pearson(problem, scores, *_misses(problem, scores))


def _misses(problem: Problem, scores: Array) -> tuple[Array, Array]:
    fitted = problem.loss.predict(scores)
    if scores.ndim == 1:
        return fitted, problem.y - fitted
    own = (fitted * problem.y).sum(axis=0)
    return own, 1 - own


def _pearson(problem: Problem, scores: Array, fitted: Array, residual: Array) -> Array:
    loss = problem.loss
    if not loss.nat:
        return residual
    variance = loss.bend(scores, problem.y) / loss.nat if scores.ndim == 1 else fitted * residual
    return np.asarray(residual / np.sqrt(np.maximum(variance, 1e-300)))


def _influence(problem: Problem, best: Optimum, scores: Array, pearson: Array) -> Influence:
    bends = expected_bends(problem, scores)
    root = expected_root(problem, best, bends)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if scores.ndim == 2:
            measures = _of_classes(problem, root, scores)
        else:
            measures = _of_one(problem, best, root, scores, bends, pearson)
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


def _of_one(problem: Problem, best: Optimum, root: Array, scores: Array, bends: Array, pearson: Array) -> Influence:
    """h = bend·zᵀH⁻¹z. Leaving the row out moves the weights by H⁻¹z·slope / (1 − h)."""
    loss, share = problem.loss, one_repeat(problem)
    leverage = squared_lengths(root, problem.Z)
    leverage *= bends
    used = _effective(problem, leverage)
    leverage *= share
    rest = room(problem, leverage)
    np.minimum(leverage, 1, out=leverage)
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
    # The noise by the other rows alone. New arrays would cost a narrow table more time than its fit took.
    variance = np.maximum(np.subtract(total, squares, out=squares), 0, out=squares)
    variance /= np.where(freedom > share, freedom - share, np.nan)
    variance *= rest
    return np.divide(pearson, np.sqrt(variance, out=variance), out=variance), leverage, cooks


def _of_classes(problem: Problem, root: Array, scores: Array) -> Influence:
    """The same with a matrix for each number: C, the covariance of a row's scores, and its bend V = diag(p) − ppᵀ.

    Scores are taken against the first class's. Leverage is the trace of VC over K − 1, so it lies between 0 and 1.
    """
    free, shares = len(scores) - 1, np.broadcast_to(one_repeat(problem), problem.n)
    against = (root[:, 1:] - root[:, :1]).reshape(len(root), free * problem.shape[1])
    root = np.reshape(np.linalg.qr(against, mode="r"), (-1, free, problem.shape[1]))  # the same RᵀR, in fewer rows
    squares, traces, moved = np.empty((3, problem.n))
    for rows, moves in projected(root, problem.Z):
        p, y, share = problem.loss.predict(scores[:, rows]), problem.y[:, rows], shares[rows]
        C = np.einsum("mkn,mln->kln", moves, moves, optimize=free > 8)
        hat = p[1:, None] * (C - np.einsum("kn,kln->ln", p[1:], C))
        rest = (1 + 1e-12) * np.eye(free)[:, :, None] - share * hat
        missed = np.linalg.solve(rest.transpose(2, 0, 1), (y - p)[1:].T[:, :, None])[:, :, 0].T  # without this row
        traces[rows] = np.einsum("kkn->n", hat)
        squares[rows] = (missed * (y[1:] - y[0])).sum(axis=0) / (p * y).sum(axis=0)
        moved[rows] = np.einsum("kn,kln,ln->n", missed, C, missed) * share**2
    return np.sqrt(np.maximum(squares, 0)), shares * traces / free, moved / _effective(problem, traces)
