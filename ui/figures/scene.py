"""All that the figures may know about a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.lazy import lazy
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Optimum
from linear_playground.core.solvers.history import History
from linear_playground.ui.settings.values import Settings

from .chart import Span

T = TypeVar("T")
MOST_STILL, MOST_MOVING = 1_000, 300  # points in a chart


@dataclass(frozen=True)
class Points:
    """The rows that a chart shows: all, or a fixed subsample."""

    X: Array
    y: Array
    tested: Array
    note: str  # for a title, where these are not all the rows


@dataclass(frozen=True)
class Overlay:
    """Another fit on the same charts: a pinned run, or another model."""

    label: str
    colour: str
    scene: "Scene"


@dataclass(frozen=True, eq=False)
class Scene:
    settings: Settings
    data: Dataset
    model: Any  # anything with a decision_function
    overlays: Sequence[Overlay] = ()
    truth: Array | None = None  # the generator's intercept and weights
    spans: tuple[Span, Span] | None = None  # a drawing's fixed axes
    held: Array | None = None  # the x and y of the point being dragged

    @property
    def history(self) -> History | None:
        return self.model.history_ if isinstance(self.model, TrainedModel) else None

    @property
    def last(self) -> int:
        return self.history.epochs if self.history else 0

    @property
    def best(self) -> Optimum | None:
        """The exact fit, once it is known, where there is one to show."""
        best = self.history.problem.optimum if self.history else None
        return best if best and best.finite and self.settings["show_exact"] else None

    @property
    def binary(self) -> bool:
        return len(self.data.class_names) == 2

    @property
    def threshold(self) -> float:
        return float(self.settings["threshold"]) if self.binary else 0.5

    @property
    def columns(self) -> list[str]:
        """Of X, without the polynomial terms."""
        return self.data.encoder.base_names

    def at(self, epoch: int | None) -> Any:
        """The model as it was after an epoch; with None, as it is."""
        return self.model.at(self.history.scaled[epoch]) if self.history and epoch is not None else self.model

    def scores(self, base: Array, epoch: int | None = None) -> Array:
        """The model's scores where the base columns have these values."""
        return np.asarray(self.at(epoch).decision_function(self.data.encoder.expand(base)))

    def exact_scores(self, base: Array) -> Array | None:
        """None also where this run is the exact fit, since it would only cover itself."""
        if self.best is None or not self.model.plan_.iterative:
            return None
        return np.asarray(self.model.at(self.best.weights).decision_function(self.data.encoder.expand(base)))

    def part(self, test: bool) -> tuple[Array, Array]:
        return (self.data.X_test, self.data.y_test) if test else (self.data.X_train, self.data.y_train)

    @property
    def has_test(self) -> bool:
        return bool(len(self.data.y_test))

    def subsample(self, most: int) -> Points:
        data = self.data
        n, total = len(data.y_train), len(data.y_train) + len(data.y_test)
        rows = spread_out(total, most)
        train, test = rows[rows < n], rows[rows >= n] - n
        X, y = (np.vstack([data.X_train[train], data.X_test[test]]), np.append(data.y_train[train], data.y_test[test]))
        return Points(np.asarray(X), y, rows >= n, f" ({most:,} of {total:,} rows)" * (total > most))

    @lazy
    def points(self) -> Points:
        return self.subsample(MOST_STILL)

    @lazy
    def movers(self) -> Points:
        return self.subsample(MOST_MOVING)

    def once(self, compute: Callable[["Scene"], T]) -> T:
        """A result that several charts of this scene need."""
        if compute.__name__ not in vars(self):
            vars(self)[compute.__name__] = compute(self)
        return cast(T, vars(self)[compute.__name__])

    def unheld(self, x: Array, y: Array) -> Array:
        """Which of these points belong on the still layer."""
        return (
            np.ones(len(x), dtype=bool) if self.held is None else np.asarray((x != self.held[0]) | (y != self.held[1]))
        )
