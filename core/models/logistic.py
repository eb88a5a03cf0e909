"""Logistic regression: p = σ(w·x + b), or softmax past two classes, with the least cross-entropy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import DataError, check_number
from ..inputs import Sample, check_scores, class_codes, find_classes
from ..linalg.design import Design, check_rows
from ..objectives.losses import CrossEntropy, SoftmaxCrossEntropy
from ..objectives.problem import Problem, Task
from ..objectives.rows import Rows, product
from .base import Classifier, Validation, held_out
from .trained import TrainedModel


@dataclass(eq=False, kw_only=True)
class LogisticRegression(TrainedModel, Classifier):
    """`solver` is "newton", "descent", "momentum" or "adam".

    `class_weight` is "balanced", which gives every class the same total weight, or a weight by label.
    """

    solver: str = "newton"
    class_weight: str | Mapping[Any, float] | None = None

    def _task(self, sample: Sample, validation: Validation) -> Task:
        check_rows(len(sample.y))
        classes, codes = find_classes(sample.y)
        by_class = _class_weights(self.class_weight, classes, np.bincount(codes, sample.repeats))
        weights = product(sample.repeats, None if by_class is None else by_class[codes])
        design = Design(sample.X, self.scale, bool(self.fit_intercept), weights)
        Z_test, y_test, repeats_test = held_out(validation, design)
        train = _rows(design.Z, codes, sample.repeats, len(classes), by_class)
        test = _rows(Z_test, class_codes(y_test, classes), repeats_test, len(classes), by_class)
        loss = CrossEntropy() if len(classes) == 2 else SoftmaxCrossEntropy()
        return Task(design, train, test, loss, classes, by_class)

    def _rows(self, Z: Array, y: Array, repeats: Array | None) -> Rows:
        return _rows(Z, class_codes(y, self.classes_), repeats, len(self.classes_), self.class_weight_)

    def train(self, problem: Problem) -> Iterator[int]:
        epochs = super().train(problem)
        assert problem.classes is not None
        self.classes_, self.class_weight_ = problem.classes, problem.task.class_weights
        return epochs

    @property
    def coef_(self) -> Array:
        """(1, d) for two classes, else (K, d)."""
        return np.atleast_2d(self._user_weights()[1])

    @property
    def intercept_(self) -> Array:
        return np.atleast_1d(np.asarray(self._user_weights()[0]))


def _rows(Z: Array, codes: Array, repeats: Array | None, classes: int, by_class: Array | None) -> Rows:
    check_scores(len(codes), classes)
    y = np.asarray(codes if classes == 2 else codes == np.arange(classes)[:, None], dtype=np.float64)
    return Rows(Z, y, repeats, None if by_class is None else by_class[codes])


def _class_weights(given: object, classes: Array, counts: Array) -> Array | None:
    if given is None:
        return None
    if isinstance(given, str) and given == "balanced":
        return np.asarray(counts.mean() / counts)
    if not isinstance(given, Mapping):
        raise DataError(f"class_weight cannot be {given!r}. Use None, 'balanced', or a dict from label to weight.")
    labels = classes.tolist()
    # A fold may lack a class that has a weight. A stranger is a mistake only where some class then has none.
    strangers = [label for label in given if label not in labels]
    if strangers and not all(label in given for label in labels):
        raise DataError(f"class_weight names {strangers[:5]}, which are not among the classes {labels[:10]}.")
    for label, weight in given.items():
        check_number(f"class_weight[{label!r}]", weight, 1e-12, 1e12)
    return np.array([given.get(label, 1.0) for label in labels], dtype=np.float64)
