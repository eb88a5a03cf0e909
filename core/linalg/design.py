"""The design matrix Z: the columns of X, scaled, behind a column of ones for the intercept."""

import numpy as np

from ..arrays import CACHED, Array, blocks, mean_squares, weighed, weighted_gram, weighted_sum
from ..errors import DataError, check_choice
from ..inputs import EPSILON, Features, Matrix, as_matrix, like_training
from ..lazy import lazy
from ..words import Text
from .basis import Basis, Storage, find_basis, graded

SCALES = ("standard", "max", "none")


def check_rows(rows: int) -> None:
    if rows < 2:
        raise DataError(
            Text("A model needs at least two rows, but X has {rows} (n_samples = {rows}). Add more rows.", rows=rows)
        )


def _spread(X: Array, centre: Array, weights: Array | None) -> Array:
    """Each column's root mean square about its centre. A constant's is infinite, so that it scales to zero."""
    squares = mean_squares(X, weights)
    variance = squares - centre**2
    # That difference loses the digits of a column far from zero, so such columns are centred first.
    if len(far := (variance <= 0.01 * squares).nonzero()[0]):
        shares = (np.ones(len(X)) if weights is None else weights) / len(X)
        variance[far] = sum(shares[rows] @ (X[rows, far] - centre[far]) ** 2 for rows in blocks(*X.shape))
        for j in far[variance[far] <= (1e-9 * centre[far]) ** 2]:
            if not variance[j] or np.ptp(X[:, j]) <= 4 * EPSILON * abs(centre[j]):
                variance[j] = np.inf
    return np.asarray(np.sqrt(variance))


class Design:
    """Z = [1, (X − centre) / unit]. Solvers see weights on Z; users see coefficients on X.

    `row_weights` are positive. Every mean over the rows is weighted by them, in the scaling too.
    """

    def __init__(
        self, X: Features, scale: str = "standard", intercept: bool = True, row_weights: Array | None = None
    ) -> None:
        check_choice("scale", scale, SCALES)
        matrix = as_matrix(X)
        self.given_names, self.precision, X = matrix.names, matrix.precision, matrix.values
        n, d = X.shape
        check_rows(n)
        self.scale = scale
        self.first = int(intercept)  # the place of the first weight that is not the intercept
        self.row_weights = None if row_weights is None else row_weights / row_weights.mean()
        self.centre, self.unit = np.zeros(d), np.ones(d)
        if scale == "standard":
            if intercept:
                self.centre = weighted_sum(weighed(np.ones(n), self.row_weights), X) / n
            self.unit = _spread(X, self.centre, self.row_weights)
        elif scale == "max":
            self.unit *= max(X.max(), -X.min()) or 1.0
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

    def transform(self, X: Features) -> Array:
        """New rows, scaled as the training rows were."""
        return self._scaled(like_training(X, self.given_names, len(self.unit)))

    def as_features(self, Z: Array) -> Matrix:
        """Scaled rows in the part of X. Scaling them again, or some of them, gives what scaling X would."""
        return Matrix(Z[:, self.first :], self.given_names, self.precision * np.hypot(1, self.centre / self.unit))

    def scores(self, weights: Array, X: Features) -> Array:
        """w·z for new rows. Centring first keeps the digits of a column with a large offset."""
        X = like_training(X, self.given_names, len(self.unit))
        coefficients = weights[..., self.first :] / self.unit
        if X.size > CACHED and np.abs(self.centre / self.unit).max() < 1e3:  # then it would only cost time
            scores: Array = coefficients @ X.T
            scores -= (coefficients @ self.centre)[..., None]
        else:
            scores = np.empty((*weights.shape[:-1], len(X)))
            for rows in blocks(*X.shape):
                scores[..., rows] = coefficients @ (X[rows] - self.centre).T
        if self.first:
            scores += weights[..., :1]
        return scores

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
        return ["intercept", *self.names] if self.first else self.names

    @lazy
    def gram(self) -> Array:
        """ZᵀZ / n."""
        if self.row_weights is not None:
            return weighted_gram(self.Z, self.row_weights)
        gram: Array = self.Z.T @ self.Z / len(self.Z)
        return gram

    @lazy
    def basis(self) -> Basis:
        wide = self.Z.shape[1] > len(self.Z)
        storage = Storage(self.centre / self.unit, self.precision)
        basis = find_basis(self.Z, self.row_weights, None if wide else self.gram, self.first, storage)
        return basis if self.scale == "standard" else graded(basis, self.first)

    def projection(self, values: Array) -> Array:
        """Qᵀv / n, where Q holds the basis' directions: the least-squares fit to a value for each row."""
        basis = self.basis
        return np.asarray(weighted_sum(weighed(values, self.row_weights), basis.columns) @ basis.whiten / len(self.Z))

    @lazy
    def to_basis(self) -> Array:
        """u = to_basis @ w gives the same scores in the basis as w does on Z."""
        basis = self.basis
        return np.asarray(basis.whiten.T @ self.gram) if basis.columns is self.Z else self.projection(self.Z.T).T

    @lazy
    def weight_norm(self) -> Array:
        """TᵀT, so that ‖w‖² = uᵀ·weight_norm·u for the weights w = T·u. The intercept is left out."""
        T = self.basis.to_weights[self.first :]
        return np.asarray(T.T @ T)

    @lazy
    def largest_eigenvalue(self) -> float:
        """Of ZᵀZ / n: how steep the steepest direction is."""
        n, p = self.Z.shape
        if p > n:
            return self.steepest(np.ones(n))
        return float(np.linalg.eigvalsh(self.gram)[-1])

    def steepest(self, bends: Array) -> float:
        """The largest eigenvalue of Zᵀ diag(bends) Z / n."""
        (n, p), bends = self.Z.shape, weighed(bends, self.row_weights)
        if p > n:
            return float(np.linalg.norm(self.Z * np.sqrt(bends)[:, None], 2) ** 2 / n)
        return float(np.linalg.eigvalsh(weighted_gram(self.Z, bends))[-1])

    @lazy
    def row_norms(self) -> Array:
        """Each row's ‖z‖², times its weight: how hard it can pull."""
        return weighed(np.einsum("ij,ij->i", self.Z, self.Z), self.row_weights)
