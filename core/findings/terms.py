"""What the columns of X are, as far as their values tell: numbers, flags, or terms made from other columns."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, spread_out
from ..lazy import lazy


@dataclass(frozen=True, eq=False)
class Terms:
    X: Array
    names: list[str]

    @lazy
    def standard(self) -> Array:
        centred = self.X - self.X.mean(axis=0)
        spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
        return np.asarray(centred / np.where(spread > 1e-13 * np.abs(self.X[0]), spread, np.inf))

    @lazy
    def is_number(self) -> Array:
        """Has a column more than two values? Of two, the square is a straight function: z² = skew·z + 1."""
        z = self.standard
        squares = z * z
        skew, kurtosis = np.einsum("ij,ij->j", squares, z) / len(z), np.einsum("ij,ij->j", squares, squares) / len(z)
        return np.asarray(kurtosis - skew**2 - 1 > 1e-9 * kurtosis)

    @lazy
    def degree_ends(self) -> list[int]:
        """How many leading columns make a polynomial of degree 1, 2, …: each degree opens with one column's power."""
        width, numbers = self.X.shape[1], np.flatnonzero(self.is_number)
        if len(numbers) < 2:
            return [width]
        z = self.standard[spread_out(len(self.X), 300)]
        x, ends = z[:, numbers[0]], [int(numbers[0])]
        for degree in range(2, min(len(np.unique(x)) - 1, 30)):
            Q = np.linalg.qr(np.polynomial.chebyshev.chebvander(2 * (x - x.min()) / np.ptp(x) - 1, degree))[0]
            later = z[:, ends[-1] + 1 :]
            parts = Q.T @ later
            inside = np.abs(later - Q @ parts).max(axis=0) < 1e-6
            if not len(powers := np.flatnonzero(inside & (np.abs(parts[-1]) > 1e-9))):
                break
            ends.append(ends[-1] + 1 + int(powers[0]))
        return [*ends[1:], width]

    @property
    def degree(self) -> int:
        return len(self.degree_ends)

    @lazy
    def base(self) -> Array:
        """The columns that vary, without a polynomial's powers and products."""
        return np.flatnonzero(self.standard[:, : self.degree_ends[0]].any(axis=0))

    @lazy
    def numbers(self) -> Array:
        return np.asarray(self.base[self.is_number[self.base]])

    def is_made(self, k: int) -> bool:
        """Is this column the product of two others, or the square, log or root of an earlier one?"""
        X = self.X[spread_out(len(self.X), 200)]
        own, others = X[:, k], np.delete(X, k, axis=1)
        row, close = int(np.abs(own).argmax()), 1e-7 * np.abs(own).max()
        pairs = np.argwhere(np.abs(np.outer(others[row], others[row]) - own[row]) <= close)[:200]
        if any(np.abs(others[:, a] * others[:, b] - own).max() <= close for a, b in pairs):
            return True
        earlier = X[:, :k]
        with np.errstate(all="ignore"):
            made = [function(earlier) for function in (np.log, np.log1p, np.sqrt)]
            undone = [function(own)[:, None] - earlier for function in (np.log, np.log1p, np.sqrt)]
            gaps = np.hstack([*(column - own[:, None] for column in made), *undone])
            return bool((np.abs(gaps).max(axis=0, initial=0) <= min(close, 1e-6)).any())
