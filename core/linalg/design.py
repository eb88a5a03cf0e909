"""The design matrix Z: the columns of X, scaled, behind a column of ones for the intercept."""

import numpy as np

from ..arrays import CACHED, Array, Features, as_matrix, blocks, column_names, stored_types, weighted_sum
from ..errors import DataError, check_choice
from ..lazy import lazy
from .basis import Basis, find_basis, graded

SCALES = ("standard", "max", "none")
EPSILON = float(np.finfo(np.float64).eps)
FLOAT32 = np.dtype(np.float32)


def _spread(X: Array, centre: Array) -> Array:
    """Each column's root mean square about its centre. A constant's is infinite, so that it scales to zero."""
    squares = np.einsum("ij,ij->j", X, X) / len(X)
    variance = squares - centre**2
    # That difference loses the digits of a column far from zero, so such columns are centred first.
    if len(far := (variance <= 0.01 * squares).nonzero()[0]):
        variance[far] = sum(((X[rows, far] - centre[far]) ** 2).sum(axis=0) for rows in blocks(*X.shape)) / len(X)
        for j in far[variance[far] <= (1e-9 * centre[far]) ** 2]:
            if not variance[j] or np.ptp(X[:, j]) <= 4 * EPSILON * abs(centre[j]):
                variance[j] = np.inf
    return np.asarray(np.sqrt(variance))


class Design:
    """Z = [1, (X − centre) / unit]. Solvers see weights on Z; users see coefficients on X."""

    def __init__(self, X: Features, scale: str = "standard", intercept: bool = True) -> None:
        check_choice("scale", scale, SCALES)
        self.given_names = column_names(X)
        # How finely the input was stored: columns that agree to within this are copies.
        self.precision = 1.2e-7 if FLOAT32 in stored_types(X) else 4 * EPSILON
        X = as_matrix(X)
        n, d = X.shape
        if n < 2:
            raise DataError(f"A model needs at least two rows, but X has {n}. Add more rows.")
        self.scale = scale
        self.first = int(intercept)  # the place of the first weight that is not the intercept
        self.centre = weighted_sum(np.ones(n), X) / n if scale == "standard" and intercept else np.zeros(d)
        if scale == "standard":
            self.unit = _spread(X, self.centre)
        else:
            self.unit = np.full(d, max(X.max(), -X.min()) or 1.0 if scale == "max" else 1.0)
        self.Z = self._scaled(X)

    def _scaled(self, X: Array) -> Array:
        first, Z = self.first, np.empty((len(X), self.first + X.shape[1]))
        # NumPy is slow to repeat one short row, so for large data the row is written out for a whole block.
        size = max(1, CACHED // Z.shape[1])
        shift, factor = np.zeros((2, size if len(Z) > size else 1, Z.shape[1]))
        shift[:, first:], factor[:, :first], factor[:, first:] = self.centre, 1.0, 1 / self.unit
        for rows in blocks(len(Z), Z.shape[1], CACHED):
            block = Z[rows]
            block[:, :first], block[:, first:] = 1.0, X[rows]
            block -= shift[: len(block)]
            block *= factor[: len(block)]
        return Z

    def _arranged(self, X: Features) -> Features:
        """Columns that have names must be the training columns; another order is put right."""
        names, fitted = column_names(X), self.given_names
        if names is None or fitted is None or names == fitted:
            return X
        if sorted(names) != sorted(fitted):
            raise DataError(f"X has the columns {names[:8]}, but the model was fitted on {fitted[:8]}.")
        return as_matrix(X)[:, [names.index(name) for name in fitted]]

    def transform(self, X: Features) -> Array:
        """New rows, scaled as the training rows were."""
        return self._scaled(as_matrix(self._arranged(X), len(self.unit)))

    def scores(self, weights: Array, X: Features) -> Array:
        """w·z for new rows. Centring first keeps the digits of a column with a large offset."""
        X = as_matrix(self._arranged(X), len(self.unit))
        coefficients = weights[..., self.first :] / self.unit
        scores = np.empty((*weights.shape[:-1], len(X)))
        for rows in blocks(*X.shape):
            scores[..., rows] = coefficients @ (X[rows] - self.centre).T
        return scores + weights[..., :1] if self.first else scores

    def to_user(self, weights: Array) -> Array:
        """The same function in the units of X, intercept first where there is one."""
        user = weights.copy()
        user[..., self.first :] /= self.unit
        if self.first:
            user[..., 0] -= user[..., 1:] @ self.centre
        return user

    def from_user(self, user: Array) -> Array:
        weights = user.astype(np.float64)
        if self.first:
            weights[..., 0] += user[..., 1:] @ self.centre
        weights[..., self.first :] *= self.finite_unit
        return weights

    @property
    def finite_unit(self) -> Array:
        """`unit` for multiplying by: 0 for a constant column, whose unit is infinite."""
        return np.where(np.isinf(self.unit), 0.0, self.unit)

    @property
    def names(self) -> list[str]:
        return self.given_names or [f"x{j}" for j in range(len(self.unit))]

    @property
    def terms(self) -> list[str]:
        """A name for each column of Z."""
        return ["intercept"] * self.first + self.names

    @lazy
    def gram(self) -> Array:
        """ZᵀZ / n."""
        gram: Array = self.Z.T @ self.Z / len(self.Z)
        return gram

    @lazy
    def basis(self) -> Basis:
        wide = self.Z.shape[1] > len(self.Z)
        offset = self.centre / self.unit
        basis = find_basis(self.Z, None if wide else self.gram, self.first, offset, self.precision)
        return basis if self.scale == "standard" else graded(basis, self.first)

    @lazy
    def to_basis(self) -> Array:
        """u = to_basis @ w gives the same scores in the basis as w does on Z."""
        basis = self.basis
        overlap = self.gram if basis.columns is self.Z else basis.columns.T @ self.Z / len(self.Z)
        return np.asarray(basis.whiten.T @ overlap)

    @lazy
    def largest_eigenvalue(self) -> float:
        """Of ZᵀZ / n: how steep the steepest direction is."""
        n, p = self.Z.shape
        if p > n:
            return float(np.linalg.norm(self.Z, 2) ** 2 / n)
        return float(np.linalg.eigvalsh(self.gram)[-1])

    @lazy
    def row_norms(self) -> tuple[float, float]:
        """The mean and the largest ‖z‖²: how hard a single row can pull."""
        squares = np.einsum("ij,ij->i", self.Z, self.Z)
        return float(squares.mean()), float(squares.max())
