"""Logistic regression: p = σ(w·x + b), or softmax past two classes, with the least cross-entropy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, as_column, class_codes, find_classes
from ..linalg.design import Design
from ..objectives.losses import CrossEntropy, SoftmaxCrossEntropy
from ..objectives.problem import Problem
from .base import Classifier
from .trained import TrainedModel


@dataclass(eq=False, kw_only=True)
class LogisticRegression(TrainedModel, Classifier):
    """`solver` is "newton", "descent", "momentum" or "adam"."""

    solver: str = "newton"

    def _problem(self, design: Design, y: ArrayLike, Z_test: Array, y_test: Array) -> Problem:
        classes, codes = find_classes(as_column(y, len(design.Z)))
        binary = len(classes) == 2

        def targets(codes: Array) -> Array:
            return np.asarray(codes if binary else codes == np.arange(len(classes))[:, None], dtype=np.float64)

        loss = CrossEntropy() if binary else SoftmaxCrossEntropy()
        return Problem(design, targets(codes), Z_test, targets(class_codes(y_test, classes)), loss, self.l2, classes)

    def train(self, problem: Problem) -> Iterator[int]:
        epochs = super().train(problem)
        assert problem.classes is not None
        self.classes_ = problem.classes
        return epochs

    @property
    def coef_(self) -> Array:
        """(1, d) for two classes, else (K, d)."""
        return np.atleast_2d(self._user_weights()[1])

    @property
    def intercept_(self) -> Array:
        return np.atleast_1d(np.asarray(self._user_weights()[0]))
