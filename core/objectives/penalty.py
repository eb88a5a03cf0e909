"""The penalty l1·‖w‖₁ + l2·‖w‖²: the lasso's, ridge's, or both, which is the elastic net's."""
# mypy: no-warn-return-any

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..errors import check_number


@dataclass(frozen=True)
class Penalty:
    """Each method takes weights of any shape, and answers for each weight. Descent compiles the last two."""

    l1: float = 0.0
    l2: float = 0.0

    def __post_init__(self) -> None:
        check_number("l1", self.l1, 0, 1e150)
        check_number("l2", self.l2, 0, 1e150)

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    @property
    def smooth(self) -> bool:
        """|w| has a corner at 0. It makes exact zeros, and Newton's method cannot turn it."""
        return not self.l1

    @property
    def curvature(self) -> float:
        return 2.0 * self.l2

    def value(self, w: Array) -> Array:
        return self.l1 * np.abs(w) + self.l2 * w**2

    def gradient(self, w: Array) -> Array:
        """Of the smooth part, l2·w²."""
        return 2 * self.l2 * w

    def proximal(self, w: Array, rate: Array) -> Array:
        """The step for l1·|w|: move toward 0 by rate·l1, and stop there."""
        return w - np.minimum(np.maximum(w, -rate * self.l1), rate * self.l1)

    @property
    def symbols(self) -> dict[str, float]:
        return {symbol: value for symbol, value in ((r"\lambda_1", self.l1), (r"\lambda_2", self.l2)) if value}

    @property
    def formula(self) -> str:
        """In LaTeX, to follow a loss. w' is w with 0 in place of the intercept."""
        terms = ((self.l1, r" + \lambda_1 \lVert w' \rVert_1"), (self.l2, r" + \lambda_2 \lVert w' \rVert^2"))
        return "".join(term for strength, term in terms if strength)

    @property
    def gradient_formula(self) -> str:
        return r" + 2 \lambda_2\, w'" if self.l2 else ""

    @property
    def hessian_formula(self) -> str:
        return r" + 2 \lambda_2\, I'" if self.l2 else ""

    def proximal_formula(self, rate: str) -> str:
        return rf"w'_j \leftarrow \operatorname{{sign}}(w'_j)\, \max\bigl(|w'_j| - {rate}\, \lambda_1,\ 0\bigr)"
