"""What all models share, and what all classifiers share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, Features, as_column, class_codes
from ..errors import DataError, NotFittedError, check_number
from ..evaluation.metrics import decide, log_probabilities
from ..finding import Finding
from ..linalg.design import Design

Validation = tuple[Features, ArrayLike] | None


@dataclass(eq=False, kw_only=True)
class Model(ABC):
    """Settings are the dataclass' fields. What `fit` learns ends in an underscore."""

    @abstractmethod
    def fit(self, X: Features, y: ArrayLike, validation: Validation = None) -> Self: ...

    @abstractmethod
    def decision_function(self, X: Features) -> Array:
        """Predictions for regression, log-odds (n,) for two classes, a score for each (n, K) for more."""

    @abstractmethod
    def summary(self) -> pd.DataFrame: ...

    @property
    @abstractmethod
    def findings_(self) -> list[Finding]:
        """What went wrong, most important first, then notes. Measured when first asked for."""

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def _forget(self, design: Design) -> None:
        """Drop all that an earlier fit learnt."""
        self.__dict__ = {name: value for name, value in vars(self).items() if name in self.__dataclass_fields__}
        self.design_ = design

    if not TYPE_CHECKING:  # a type checker would take any misspelt name for valid

        def __getattr__(self, name):
            if name.endswith("_") and not name.startswith("_") and "design_" not in vars(self):
                raise NotFittedError(f"This {type(self).__name__} has not been fitted. Call fit(X, y) first.")
            return object.__getattribute__(self, name)

    def _held_out(self, validation: Validation, design: Design) -> tuple[Array, Array]:
        """The validation rows, scaled, and their targets. There may be none."""
        if validation is None or len(np.asarray(validation[1])) == 0:
            return np.empty((0, design.Z.shape[1])), np.empty(0)
        Z = design.transform(validation[0])
        return Z, as_column(validation[1], len(Z))


class Classifier(Model):
    classes_: Array

    def predict_proba(self, X: Features) -> Array:
        """A column for each of `classes_`."""
        return np.asarray(np.exp(log_probabilities(self.decision_function(X))))

    def predict(self, X: Features, threshold: float = 0.5) -> Array:
        """The likeliest class. Of two classes, the second once its probability passes `threshold`."""
        check_number("threshold", threshold, 1e-12, 1 - 1e-12)
        codes = decide(self.decision_function(X), threshold)
        return self.classes_[codes]

    def score(self, X: Features, y: ArrayLike) -> float:
        """Accuracy."""
        predicted = self.predict(X)
        labels = scored_column(y, len(predicted))
        if (labels.dtype.kind in "OUT") != (predicted.dtype.kind in "OUT"):  # "1" is never equal to 1
            labels = self.classes_[class_codes(labels, self.classes_)]
        return float(np.mean(predicted == labels))


def scored_column(y: ArrayLike, rows: int) -> Array:
    if not rows:
        raise DataError(
            "There are no rows to score. A table under 30 rows has no test rows unless test_fraction is set."
        )
    return as_column(y, rows)
