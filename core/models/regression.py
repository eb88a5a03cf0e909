"""What the models of a number share. Each adds its loss."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

from ..arrays import Array
from ..inputs import Features, Sample, as_numbers
from ..linalg.design import Design
from ..objectives.losses import Loss
from ..objectives.problem import Task
from ..objectives.rows import Rows
from .base import Validation, held_out
from .trained import TrainedModel


@dataclass(eq=False, kw_only=True)
class Regressor(TrainedModel):
    @abstractmethod
    def _loss(self, design: Design, y: Array) -> Loss: ...

    def _task(self, sample: Sample, validation: Validation) -> Task:
        design = Design(sample.X, self.scale, bool(self.fit_intercept), sample.repeats)
        y = as_numbers(sample.y, "y")
        loss = self._loss(design, y)
        return Task(design, _rows(loss, design.Z, y, sample.repeats), _rows(loss, *held_out(validation, design)), loss)

    def _rows(self, Z: Array, y: Array, repeats: Array | None) -> Rows:
        return _rows(self.problem_.loss, Z, y, repeats)

    @property
    def coef_(self) -> Array:
        return self._user_weights()[1]

    @property
    def intercept_(self) -> float:
        return float(self._user_weights()[0])

    def predict(self, X: Features) -> Array:
        return self.problem_.loss.predict(self.decision_function(X))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags  # type: ignore[import-untyped]

        return replace(super().__sklearn_tags__(), estimator_type="regressor", regressor_tags=RegressorTags())


def _rows(loss: Loss, Z: Array, y: Array, repeats: Array | None) -> Rows:
    targets = as_numbers(y, "y").copy()
    loss.check(targets)
    return Rows(Z, targets, repeats)
