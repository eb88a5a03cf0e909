"""All that the figures may know about a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast
from weakref import WeakKeyDictionary

import numpy as np

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.evaluation.metrics import confusion_matrix, decide, regression_metrics, row_log_losses
from linear_playground.core.lazy import lazy
from linear_playground.core.models.base import Classifier, Model
from linear_playground.ui.settings.values import Settings

from ..axes import Span, holding, span_of
from ..terms import LOSS, PARTS, SCORES, Term, rival_term, some_rows

if TYPE_CHECKING:
    from .trained import TrainedScene

MOST_STILL, MOST_MOVING = 1_000, 300  # points in a chart
_scored: WeakKeyDictionary[Model, dict[bool, Array]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Points:
    """The rows that a chart shows: all, or a fixed subsample."""

    X: Array
    base: Array  # the same rows in the table's own columns
    y: Array
    tested: Array
    note: str  # for a title, where these are not all the rows


@dataclass(frozen=True)
class Overlay:
    """Another fit on the same charts: a pinned run, or another model."""

    label: str
    colour: str
    scene: "Scene"

    @property
    def term(self) -> Term:
        return rival_term(self.label)


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """A model that is fitted in one step. Those that have more to show add to this."""

    settings: Settings
    data: Dataset
    model: Model
    overlays: Sequence[Overlay] = ()
    truth: Array | None = None  # the generator's intercept and weights
    canvas: tuple[Span, Span] | None = None  # a drawing's axes
    held: Array | None = None  # the x and y of the point being dragged
    detail: int = 1  # above 1, a picture that will not be dragged has finer boundaries
    palette: Sequence[str] = ()  # all of a drawing's classes, whether they have points or not

    def as_run(self) -> "TrainedScene | None":
        """This scene, if it has a history."""
        return None

    @property
    def last(self) -> int:
        """The latest epoch."""
        return 0

    @property
    def binary(self) -> bool:
        return len(self.data.class_names) == 2

    @property
    def threshold(self) -> float:
        return float(self.settings["threshold"]) if self.binary else 0.5

    @property
    def columns(self) -> list[str]:
        """The table's own, in which charts are drawn. X may have terms made of them."""
        return self.data.encoder.base_names

    @lazy
    def looks(self) -> list[int]:
        """For each class, the number of its colour and shape."""
        names = self.data.class_names
        known = set(names) <= set(self.palette)
        return [self.palette.index(name) if known else k for k, name in enumerate(names)]

    def at(self, epoch: int | None) -> Model:
        """The model as it was after an epoch; with None, as it is."""
        return self.model

    def predictions(self, X: Array, epoch: int | None = None) -> Array:
        """A regression's predictions, or a classifier's scores."""
        model = self.at(epoch)
        return model.decision_function(X) if self.data.class_names else model.predict(X)

    def log_probabilities(self, X: Array, epoch: int | None = None) -> Array:
        """(n, K). Only the model knows what its scores mean."""
        return cast(Classifier, self.at(epoch)).predict_log_proba(X)

    def scores(self, base: Array, epoch: int | None = None) -> Array:
        """The same, where the base columns have these values."""
        return self.predictions(self.data.encoder.expand(base), epoch)

    def exact_scores(self, base: Array) -> Array | None:
        """Those of the exact fit, where this run is on its way to one that should be shown."""
        return None

    def redrawn(self, base: Array) -> list[Array]:
        """Those of the same model on other rows, where they have been asked for."""
        return []

    @property
    def redraws_name(self) -> str:
        return ""

    def watched(self) -> dict[str, object]:
        """What a chart may watch. None stands for something that is not ready."""
        return dict(self.settings)

    @property
    def loss_label(self) -> str:
        return LOSS

    def interval(self, X: Array, kind: str, weights: Array | None = None) -> Array | None:
        """(n, 2): the 95% interval around each prediction, where this fit has one."""
        return None

    def band(self, base: Array, kind: str) -> Array | None:
        """The exact fit's interval, where the visitor wants it on the main chart."""
        return None

    @lazy
    def _residuals(self) -> Array:
        return np.asarray(self.data.y_train - self.predictions(self.data.X_train))

    def in_own_units(self, predicted: Array) -> Array:
        """The mean that a prediction of a transformed target stands for."""
        if self.data.target.transform is None:
            return predicted
        return self.data.target.mean(predicted, self._residuals, self.data.weights_train)

    def against_own_units(self, test: bool) -> tuple[Array, Array]:
        """One part's targets and predictions, in the target's own units."""
        return self.data.raw_test if test else self.data.raw_train, self.in_own_units(
            self.predictions(self.part(test)[0])
        )

    def part(self, test: bool) -> tuple[Array, Array]:
        return (self.data.X_test, self.data.y_test) if test else (self.data.X_train, self.data.y_train)

    @property
    def has_test(self) -> bool:
        return bool(len(self.data.y_test))

    @property
    def parts(self) -> dict[str, bool]:
        """The name of each part of the rows, and whether it is the test."""
        return {PARTS[test]: test for test in ((False, True) if self.has_test else (False,))}

    def part_scores(self, test: bool, epoch: int | None = None) -> Array:
        """Kept with the model: a quadratic boundary can take longer to score than to fit."""
        known = _scored.setdefault(self.model, {})
        if test not in known:
            known[test] = self.predictions(self.part(test)[0])
        return known[test]

    def scoring(self, at_once: int) -> Iterator[float]:
        """Works out `part_scores` so many rows at a time, and yields the share that is done."""
        known, done, total = _scored.setdefault(self.model, {}), 0, len(self.data.y_train) + len(self.data.y_test)
        for test in set(self.parts.values()) - known.keys():
            X, scores = self.part(test)[0], []
            for first in range(0, len(X), at_once):
                scores.append(self.predictions(X[first : first + at_once]))
                done += len(scores[-1])
                yield done / total
            known[test] = np.concatenate(scores)

    def outcomes(self, test: bool, epoch: int | None = None) -> tuple[Array, Array, Array]:
        """The true classes, the scores and the confusion matrix, on all the rows of one part."""
        y, scores = self.part(test)[1], self.part_scores(test, epoch)
        return y, scores, confusion_matrix(y, decide(scores, self.threshold), len(self.data.class_names))

    def measures(self, test: bool, epoch: int | None = None) -> tuple[float, float]:
        """The loss, and the accuracy at the threshold or R²."""
        if not self.data.class_names:
            X, y = self.part(test)
            errors = regression_metrics(y, self.predictions(X, epoch))
            return errors["MSE"], errors["R²"]
        y, scores, counts = self.outcomes(test, epoch)
        return float(row_log_losses(y, scores).mean()), float(counts.trace() / len(y))

    @property
    def score_name(self) -> str:
        return SCORES["accuracy" if self.data.class_names else "R²"]

    def subsample(self, most: int) -> Points:
        data = self.data
        n, total = len(data.y_train), len(data.y_train) + len(data.y_test)
        rows = spread_out(total, most)
        train, test = rows[rows < n], rows[rows >= n] - n
        X, y = (np.vstack([data.X_train[train], data.X_test[test]]), np.append(data.y_train[train], data.y_test[test]))
        base = np.vstack([data.base_train[train], data.base_test[test]])
        return Points(np.asarray(X), np.asarray(base), y, rows >= n, some_rows(most, total))

    @lazy
    def points(self) -> Points:
        return self.subsample(MOST_STILL)

    @lazy
    def movers(self) -> Points:
        return self.subsample(MOST_MOVING)

    def unheld(self, x: Array, y: Array) -> Array:
        """Which of these points belong on the still layer."""
        if self.held is None:
            return np.ones(len(x), dtype=bool)
        return np.asarray((x != self.held[0]) | (y != self.held[1]))

    def spans(self, x: Array, y: Array, y_margin: float = 0.06) -> tuple[Span, Span]:
        """Axes for a chart of the data's own columns. They hold every point, and never move under the hand."""
        fixed, given = self.canvas, self.settings["axes"]
        if fixed is None and len(given) == 4 and given[0] < given[1] and given[2] < given[3]:
            fixed = given[:2], given[2:]
        if fixed is None:
            return span_of(x), span_of(y, y_margin)
        still = self.unheld(x, y)
        return holding(fixed[0], x[still]), holding(fixed[1], y[still])
