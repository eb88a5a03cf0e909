"""Linear regression: ŷ = w·x + b, with the least mean squared error, or the least Huber loss."""

from dataclasses import dataclass
from typing import ClassVar

from ..arrays import Array
from ..errors import check_choice, check_number
from ..inputs import as_numbers
from ..linalg.design import Design
from ..objectives.losses import Huber, Loss, SquaredError
from ..objectives.losses.base import r_squared
from .regression import Regressor


@dataclass(eq=False, kw_only=True)
class LinearRegression(Regressor):
    """`solver` is "closed_form", "descent", "momentum" or "adam". `loss` is "squared", "huber" or a `Loss`."""

    exact_solver: ClassVar[str] = "closed_form"
    solver: str = "closed_form"
    loss: str | Loss = "squared"
    delta: float | None = None

    def check(self) -> None:
        super().check()
        self._check_loss()

    def _check_loss(self) -> None:
        if not isinstance(self.loss, Loss):
            check_choice("loss", self.loss, ("squared", "huber"))
        if self.delta is not None:
            check_number("delta", self.delta, 1e-150, 1e150)

    def _loss(self, design: Design, y: Array) -> Loss:
        self._check_loss()
        if isinstance(self.loss, Loss):
            return self.loss
        if self.loss == "squared":
            return SquaredError()
        return Huber.suited_to(design, y) if self.delta is None else Huber(float(self.delta))

    @property
    def is_least_squares(self) -> bool:
        return self.loss == "squared" and not self.is_iterative

    @property
    def delta_(self) -> float | None:
        """The delta that Huber's loss used."""
        return getattr(self.problem_.loss, "delta", None)

    def skill(self, predicted: Array, y: Array, weights: Array | None = None) -> float:
        """R²: the share of y's variance that the predictions explain."""
        return float(r_squared(predicted, as_numbers(y, "y"), weights))
