"""How firmly the rows hold the weights: the inverse of the summed objective's Hessian H, kept as a root.

A root R is a stack of weights with RᵀR = H⁻¹ over its first axis. So zᵀH⁻¹z = ‖Rz‖², one row at a time, and no
n × n matrix is needed. Directions that nothing holds are left out of the stack.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import CACHED, Array, average, blocks, weighed, weighted_gram
from ..objectives.problem import Optimum, Problem
from ..solvers.point import Point

FLAT = 1e-12  # a direction that bends this much less than the steepest is held by rounding alone


def expected_bends(problem: Problem, scores: Array) -> Array:
    """Each row's bend, as its features foretell it. A loss on the error expects the same of every row."""
    if problem.loss.quadratic:
        return np.array(problem.loss.curvature)
    bends = problem.loss.bend(scores, problem.y)
    return bends if problem.loss.nat else average(bends, problem.train.weights)


def expected_root(problem: Problem, best: Optimum, bends: Array) -> Array:
    """Given `expected_bends`. The penalty counts, and L1's zeros stay where they are."""
    if not problem.regulariser.smooth:
        return _sparse_root(problem, best.weights, bends)
    if not problem.loss.nat:
        return _in_basis(problem, bends * np.eye(len(problem.ridge)) + problem.ridge)
    return observed_root(problem, best)


def observed_root(problem: Problem, best: Optimum) -> Array:
    """With the bend that each row has at the optimum."""
    if problem.loss.nat and best.spread is not None:
        return np.asarray(best.spread / np.sqrt(problem.loss.nat))
    if problem.loss.quadratic:
        return expected_root(problem, best, np.array(problem.loss.curvature))
    return _in_basis(problem, Point(problem, best.weights @ problem.design.to_basis.T).hessian())


def _in_basis(problem: Problem, H: Array) -> Array:
    T, root = problem.design.basis.to_weights, _root(H * problem.train.count, balance=bool(problem.regulariser))
    return np.asarray(root.reshape(len(root), *problem.shape[:-1], T.shape[1]) @ T.T)


def _sparse_root(problem: Problem, weights: Array, bends: Array) -> Array:
    places, Z = np.flatnonzero((weights != 0) | (problem.penalised_columns == 0)), problem.Z
    if problem.loss.nat:
        H = problem.loss.hessian(Z, weights @ Z.T, problem.y, problem.train.weights, places)
    else:
        H = weighted_gram(Z, weighed(np.full(problem.n, bends), problem.train.weights), places)
    some = _root((H + np.diag(np.resize(problem.shrink, problem.size)[places])) * problem.train.count, balance=True)
    root = np.zeros((len(some), problem.size))
    root[:, places] = some
    return root.reshape(-1, *problem.shape)


def _root(H: Array, balance: bool) -> Array:
    """`balance` first gives H a diagonal of ones, so that neither units nor a strong penalty decide what is flat."""
    unit = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1.0)) if balance else np.ones(len(H))
    bends, directions = np.linalg.eigh(H / unit / unit[:, None])
    firm = bends > FLAT * bends.max(initial=0)
    return np.asarray((directions[:, firm] / np.sqrt(bends[firm])).T / unit)


def projected(stack: Array, Z: Array) -> Iterator[tuple[slice, Array]]:
    """The scores that each of a stack of weights gives, (m, rows) or (m, K, rows), for one run of rows at a time."""
    flat = np.ascontiguousarray(stack.reshape(-1, Z.shape[1]))
    for rows in blocks(len(Z), len(flat), max(CACHED, min(256 * len(flat), 2**21))):
        block = Z[rows]
        yield rows, (flat @ block.T).reshape(*stack.shape[:-1], len(block))


def squared_lengths(stack: Array, Z: Array) -> Array:
    """‖Rz‖² for each row z, where R is a stack of single weight vectors."""
    lengths = np.empty(len(Z))
    for rows, scores in projected(stack, Z):
        np.einsum("mn,mn->n", scores, scores, out=lengths[rows])
    return lengths


def one_repeat(problem: Problem) -> Array | float:
    """The weight in the summed loss of one of each row's repeats, or of the whole row if it counts as less than one."""
    train = problem.train
    if train.weights is None:
        return 1.0
    whole = train.weights * (train.count / problem.n)
    return whole if train.repeats is None else whole / np.maximum(train.repeats, 1)


def room(problem: Problem, leverage: Array) -> Array:
    """1 − h, and NaN for a row that has a term to itself, so that the fit meets it whatever its target is."""
    condition = problem.design.basis.condition
    rest = 1 - leverage
    rest[rest < 1e-11 + 1e-14 * max(condition, min(condition, 1e3) ** 2)] = np.nan
    return rest
