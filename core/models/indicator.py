"""Least squares as a classifier: fit each class's 0/1 indicator, and let the highest fit win."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, class_sums
from ..findings.columns import collinear
from ..findings.diagnosis import Diagnosis, Part, notes_last
from ..inputs import Features, Sample, as_column, find_classes
from ..linalg.design import Design
from ..words import Text
from .base import Classifier, Validation


@dataclass(eq=False, kw_only=True)
class LeastSquaresClassifier(Classifier):
    """The fits are not probabilities: `predict_proba` only puts the classes in their order."""

    def fitting(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Iterator[object]:
        sample = Sample.of(X, y, sample_weight)
        yield self.learn(Design(sample.X, row_weights=sample.repeats), sample.y)

    def learn(self, design: Design, y: ArrayLike) -> Self:
        """Fit on a design that exists already, such as another model's `design_`."""
        classes, codes = find_classes(as_column(y, len(design.Z)))
        self._adopt(design)
        self.classes_, basis = classes, design.basis
        # W = (ZᵀZ)⁻¹ZᵀY. In the basis ZᵀZ = n·I, and row k of YᵀZ is the sum of class k's rows.
        fits = class_sums(basis.columns, codes, len(classes), design.row_weights) @ basis.whiten / len(codes)
        self.weights_: Array = fits @ basis.to_weights.T
        return self

    def decision_function(self, X: Features) -> Array:
        fits = self.design_.scores(self.weights_, self._features(X)).T
        # Near ½, the log-odds are 4(p − ½).
        return np.asarray(4 * (fits[:, 1] - 0.5)) if len(self.classes_) == 2 else fits

    def summary(self) -> pd.DataFrame:
        """Each class's fit, in the units of X."""
        columns = [f"coef {name}" for name in self.classes_]
        return pd.DataFrame(self.design_.to_user(self.weights_).T, pd.Index(self.design_.terms, name="term"), columns)

    def _diagnosed(self) -> Diagnosis:
        training = Part([], Text("This model is fitted exactly, in one step, by least squares."))
        unknown = Text("Its fits are not probabilities, so it has no loss to be judged by. Look at its accuracy.")
        return Diagnosis(training, Part(notes_last([collinear(self.design_)]), unknown, judged=False))
