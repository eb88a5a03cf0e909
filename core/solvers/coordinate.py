"""Coordinate descent on a parabola with an L1 penalty: the w that minimises ½ wᵀHw − bᵀw + Σ l1_j·|w_j|.

Sweeps find which weights are zero, and the others' signs. On correlated columns they would then crawl, but with
the signs known the rest is a linear system, so each sweep is followed by a jump to its solution.
"""

import numpy as np

from ..arrays import Array
from .compiling import compiled

DAMPING = 1e-13  # on the system's diagonal, so that copies of a column leave it solvable
STILL = 1e-10  # a slope this close to l1, as a share of it, moves no weight


@compiled
def sweep(H: Array, l1: Array, w: Array, g: Array, noise: Array) -> bool:
    """Move each weight in turn to its best value, the others held still. g = Hw − b. Did any move?"""
    moved = False
    for j in range(len(w)):
        if H[j, j] > 0:
            pull = H[j, j] * w[j] - g[j]
            best = np.sign(pull) * max(abs(pull) - l1[j], 0.0) / H[j, j]  # the soft threshold
            change = best - w[j]
            if abs(change) * H[j, j] > STILL * l1[j] + noise[j] or (best == 0 and change != 0):
                w[j], moved = best, True
                for i in range(len(w)):
                    g[i] += change * H[j, i]
    return moved


@compiled
def lasso(H: Array, b: Array, penalised: Array, strengths: Array, start: Array) -> Array:
    """The minimum for each strength, each found from the last. l1_j is the strength times `penalised[j]`."""
    p = len(b)
    found, w, g, noise = np.empty((len(strengths), p)), start.copy(), np.empty(p), np.empty(p)
    # The Cholesky factor of H on the weights in `active`, which is kept up as weights come and go.
    factor, active = np.empty((p, p)), np.empty(p, np.int64)
    size = len(active[:0])  # for a literal 0, Numba would compile all that takes it a second time
    _slopes(H, b, w, g, noise)
    for place in range(len(strengths)):
        l1 = np.empty(p)
        for j in range(p):
            l1[j] = strengths[place] * penalised[j]
        exact = False
        for _ in range(100 + p):
            if not sweep(H, l1, w, g, noise) and exact:
                break
            size, exact = _jump(H, l1, w, g, factor, active, size)
            _slopes(H, b, w, g, noise)
        for j in range(p):
            found[place, j] = w[j]
    return found


@compiled
def _slopes(H: Array, b: Array, w: Array, g: Array, noise: Array) -> None:
    """g = Hw − b afresh, and how much of it may be rounding."""
    length = 0.0
    for j in range(len(w)):
        g[j] = -b[j]
    for j in range(len(w)):
        if w[j]:
            length += abs(w[j]) * np.sqrt(H[j, j])
            for i in range(len(w)):
                g[i] += w[j] * H[j, i]
    for j in range(len(w)):
        noise[j] = 1e-14 * (abs(b[j]) + length * np.sqrt(H[j, j]))


@compiled
def _jump(H: Array, l1: Array, w: Array, g: Array, factor: Array, active: Array, size: int) -> tuple[int, bool]:
    """Go to the minimum over the weights in use. One that would change sign on the way stops at zero, and leaves.

    Returns the factor's new size, and whether the damping was too slight to matter.
    """
    size = _refactor(H, w, factor, active, size)
    downhill = np.empty(size)
    for a in range(size):
        downhill[a] = -g[active[a]] - l1[active[a]] * np.sign(w[active[a]])
    while True:
        step, length, leaving = _solve(factor, downhill, size), 1.0, -1
        for a in range(size):
            j = active[a]
            if l1[j] and w[j] * step[a] < 0 and abs(w[j]) < length * abs(step[a]):
                length, leaving = abs(w[j] / step[a]), a
        stride = reach = 0.0
        for a in range(size):
            j = active[a]
            w[j] += length * step[a]
            downhill[a] *= 1 - length
            stride, reach = stride + H[j, j] * step[a] ** 2, reach + H[j, j] * w[j] ** 2
        if leaving < 0:
            return size, stride <= 0.01 * reach
        w[active[leaving]] = 0.0
        for a in range(leaving, size - 1):
            downhill[a] = downhill[a + 1]
        size = _remove(factor, active, size, leaving)


@compiled
def _refactor(H: Array, w: Array, factor: Array, active: Array, size: int) -> int:
    """Take the weights that have become zero out of the lower triangular factor, and add a row for each new one."""
    known = np.zeros(len(w), np.bool_)
    for a in range(size - 1, -1, -1):
        known[active[a]] = True
        if not w[active[a]]:
            size = _remove(factor, active, size, a)
    for j in range(len(w)):
        if w[j] and not known[j] and H[j, j] > 0:
            row, left = factor[size], H[j, j]
            for a in range(size):
                row[a] = H[j, active[a]]
            _forward(factor, row, size)
            for a in range(size):
                left -= row[a] ** 2
            row[size], active[size] = np.sqrt(max(left, 0.0) + DAMPING * H[j, j]), j
            size += 1
    return size


@compiled
def _remove(factor: Array, active: Array, size: int, gone: int) -> int:
    """Drop a row. Givens rotations of the columns make the factor triangular again."""
    cosines, sines = np.empty(size), np.empty(size)
    for a in range(gone, size - 1):
        row, active[a] = factor[a], active[a + 1]
        for c in range(a + 2):
            row[c] = factor[a + 1, c]
        for c in range(gone, a + 1):
            if c == a:
                length = np.hypot(row[c], row[c + 1])
                cosines[c], sines[c] = row[c] / length, row[c + 1] / length
            left, right = row[c], row[c + 1]
            row[c], row[c + 1] = cosines[c] * left + sines[c] * right, cosines[c] * right - sines[c] * left
    return size - 1


@compiled
def _forward(factor: Array, x: Array, size: int) -> None:
    """x ← L⁻¹x."""
    for a in range(size):
        total = 0.0
        for c in range(a):
            total += factor[a, c] * x[c]
        x[a] = (x[a] - total) / factor[a, a]


@compiled
def _solve(factor: Array, values: Array, size: int) -> Array:
    """x with LLᵀx = values."""
    x = values.copy()
    _forward(factor, x, size)
    for a in range(size - 1, -1, -1):
        known = x[a] = x[a] / factor[a, a]
        for c in range(a):
            x[c] -= known * factor[a, c]
    return x
