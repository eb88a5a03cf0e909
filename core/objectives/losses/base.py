"""What a loss states, as a function of the scores s = w·z, and what follows from that.

Shapes: `scores` and `y` are (n,), or (K, n) for softmax, whose y is one-hot. `rows` and `skill` also
take a stack of scores, one for each epoch, in front of those axes. `weights` are the rows', or None.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...arrays import Array, average, weighed, weighted_gram
from ...words import Text


@dataclass(frozen=True)
class Formulas:
    """In LaTeX, for row i."""

    prediction: str = r"\hat y_i = w^\top z_i"
    loss: str = r"\ell(\hat y_i, y_i)"
    slope: str = r"\ell'(\hat y_i, y_i)"
    bend: str = r"\ell''(\hat y_i, y_i)"


class Loss(ABC):
    """A new loss states `rows`, `slope`, `bend` and `curvature`. The defaults suit a loss on the error ŷ − y.

    Descent compiles `slope` with Numba, so it may use NumPy's ufuncs, and numbers that `self` holds.
    """

    curvature: ClassVar[float]  # the most that a row's loss can bend; infinite where nothing bounds it
    name: ClassVar[str] = Text("loss")  # of its mean over the rows
    formulas: ClassVar[Formulas] = Formulas()
    quadratic: ClassVar[bool] = False  # is it (s − y)²? Then the normal equations hold, and η > 2/L must diverge
    bounded_slope: ClassVar[bool] = False  # then no row pulls very hard, and no step can start a blow-up
    can_separate: ClassVar[bool] = False  # can it keep falling as the weights grow for ever?
    for_counts: ClassVar[bool] = False  # is it the deviance of counts, whose variance is their mean?
    nat: ClassVar[float | None] = None  # the loss that one nat of likelihood is worth, where that is fixed
    ratio: ClassVar[str | None] = None  # what e to the power of a coefficient is called, where it means something
    skill_name: ClassVar[str] = "R²"

    def __init_subclass__(cls) -> None:
        """A changed formula makes another loss, so nothing that was true of its parent's is taken on trust."""
        stated = [name for name in ("rows", "slope", "bend") if getattr(cls, name) is not _inherited(cls, name)]
        if not stated:
            return
        if missing := [name for name in ("rows", "slope", "bend", "curvature") if name not in vars(cls)]:
            raise TypeError(f"{cls.__name__} states {stated[0]}, so it must state {' and '.join(missing)} too.")
        for name in _OF_THE_FORMULA:
            if name not in vars(cls):
                setattr(cls, name, vars(Loss)[name])

    @abstractmethod
    def rows(self, scores: Array, y: Array) -> Array:
        """Each row's loss."""

    @abstractmethod
    def slope(self, scores: Array, y: Array) -> Array:
        """Its derivative in the row's scores."""

    @abstractmethod
    def bend(self, scores: Array, y: Array) -> Array:
        """Its second derivative."""

    def cautious_bend(self, scores: Array, y: Array) -> Array | float:
        """What a solver adds a little of to `bend`, where steps that trusted it have proved too long."""
        return 1.0

    def hessian(
        self,
        Z: Array,
        scores: Array,
        y: Array,
        weights: Array | None,
        places: Array | None = None,
        ignore: float = 0.0,
        caution: float = 0.0,
    ) -> Array:
        """Zᵀ diag(bend) Z / n, for all weights or those at `places`. A bend under `ignore` counts as none."""
        bends = self.bend(scores, y)
        if ignore:
            bends = np.where(bends < ignore, 0.0, bends)
        if caution:
            bends = bends + caution * self.cautious_bend(scores, y)
        return weighted_gram(Z, weighed(bends, weights), places)

    @property
    def symbols(self) -> dict[str, float]:
        """The value of each of its own symbols in the formulas."""
        return {}

    def check(self, y: Array) -> None:  # noqa: B027
        """Raise DataError for targets that this loss cannot take."""

    def predict(self, scores: Array) -> Array:
        return scores

    def skill(self, scores: Array, y: Array, weights: Array | None = None) -> Array:
        return r_squared(self.predict(scores), y, weights)

    def constant(self, y: Array, weights: Array | None = None) -> Array:
        """The best scores that use no feature: where the mean slope is zero."""
        from scipy.optimize import brentq  # slow to import, and most losses have a formula

        def slope(score: float) -> float:
            return float(average(self.slope(np.full(y.shape, score), y), weights))

        low, high = float(y.min()), float(y.max())
        width = high - low or 1.0
        while (slope(low) > 0 or slope(high) < 0) and high - low < 1e9 * width:
            low, high = 2 * low - high - width, 2 * high - low + width
        return np.array([brentq(slope, low, high, xtol=1e-16 * width, maxiter=500)])

    def neutral(self, y: Array, weights: Array | None = None) -> Array:
        """Scores from which Newton's method is sure of its way."""
        return self.constant(y, weights)

    def separates(self, scores: Array, y: Array) -> bool:
        """Is every row on its own side, so that doubling the weights always lowers the loss?"""
        return False

    def steepest(self, y: Array) -> Array | float:
        """How much each row may bend on the way to the optimum."""
        return self.curvature

    def reach(self, y: Array) -> float:
        """About how far the best scores lie from zero."""
        return float(np.sqrt(np.mean(y**2)))


_OF_THE_FORMULA = (
    "name",
    "formulas",
    "symbols",
    "quadratic",
    "bounded_slope",
    "for_counts",
    "nat",
    "ratio",
    "constant",
    "steepest",
    "cautious_bend",
)


def _inherited(cls: type, name: str) -> object:
    """What the nearest parent that is a loss has under a name."""
    return getattr(next(parent for parent in cls.__mro__[1:] if issubclass(parent, Loss)), name)


def r_squared(predicted: Array, y: Array, weights: Array | None = None) -> Array:
    error = average((predicted - y) ** 2, weights)
    if not np.ptp(y):  # a constant target has no variance to explain: it is either met or missed
        return np.asarray(error <= 1e-24 * y[0] ** 2, dtype=float)
    return np.asarray(1 - error / average((y - average(y, weights)) ** 2, weights))
