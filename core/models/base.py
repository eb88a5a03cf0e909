"""What all models share, and what all classifiers share. They are scikit-learn estimators, without needing it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, fields, replace
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, average, blocks
from ..data.display import card
from ..errors import DataError, check_number, not_fitted
from ..evaluation.metrics import decide, log_probabilities
from ..finding import Finding
from ..findings.diagnosis import Diagnosis
from ..inputs import Features, Matrix, Sample, class_codes, like_training
from ..lazy import lazy
from ..linalg.design import Design
from ..pickling import Bare, BareDesign, CopiedWhole, NoRowsError
from ..words import Text

Validation = tuple[Features, ArrayLike] | tuple[Features, ArrayLike, ArrayLike | None] | None  # X, y, and weights


@dataclass(eq=False, kw_only=True)
class Model(CopiedWhole, ABC):
    """Settings are the dataclass' fields. What `fit` learns ends in an underscore."""

    @abstractmethod
    def fitting(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Iterator[object]:
        """`fit`, as a generator that pauses wherever it can."""

    def fit(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """A row's weight counts as that many repeats of it."""
        for _ in self.fitting(X, y, validation, sample_weight):
            pass
        return self

    @abstractmethod
    def decision_function(self, X: Features) -> Array:
        """The scores w·x + b for regression, log-odds (n,) for two classes, a score for each (n, K) for more."""

    @abstractmethod
    def predict(self, X: Features) -> Array: ...

    @abstractmethod
    def skill(self, predicted: Array, y: Array, weights: Array | None = None) -> float:
        """How good some predictions are, by the measure that `score` uses. It needs no fit."""

    def score(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy; for regression R², or D² on counts."""
        sample = scored(X, y, sample_weight)
        return self.skill(self.predict(sample.X), sample.y, sample.repeats)

    @abstractmethod
    def mean_loss(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """On any rows, without the penalty. For a classifier it is the cross-entropy."""

    @abstractmethod
    def summary(self) -> pd.DataFrame: ...

    @abstractmethod
    def _diagnosed(self) -> Diagnosis: ...

    @lazy
    def diagnosis_(self) -> Diagnosis:
        """The verdict on the training and on the model. Measured when first asked for."""
        return self._diagnosed()

    def diagnose(self, threshold: float = 0.5) -> Diagnosis:
        """The verdict where the second of two classes is predicted once its probability passes `threshold`."""
        check_number("threshold", threshold, 1e-12, 1 - 1e-12)
        if threshold == 0.5:
            return self.diagnosis_
        if isinstance(self.diagnosis_.decisions, Bare):
            raise NoRowsError
        return replace(self.diagnosis_, threshold=threshold)

    @property
    def findings_(self) -> list[Finding]:
        """What went wrong, most important first, then notes."""
        return self.diagnosis_.findings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, an inner model's settings too, as `model__l2`."""
        own = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        inner = {name: value for name, value in own.items() if deep and isinstance(value, Model)}
        return own | {f"{name}__{key}": v for name, model in inner.items() for key, v in model.get_params().items()}

    def set_params(self, **settings: Any) -> Self:
        for name in sorted(settings, key=lambda name: name.count("__")):  # an inner model before its settings
            if name not in self.get_params():
                raise DataError(
                    f"{type(self).__name__} has no setting {name!r}. It has: {', '.join(self.get_params())}."
                )
            own, _, inner = name.partition("__")
            if inner:
                getattr(self, own).set_params(**{inner: settings[name]})
            else:
                setattr(self, own, settings[name])
        return self

    def unfitted(self, **settings: Any) -> Self:
        """A new model with the same settings, but for those given."""
        inner = {name: value.unfitted() for name, value in self.get_params(False).items() if isinstance(value, Model)}
        return replace(self, **inner).set_params(**settings)

    def _begin(self, names: list[str] | None, width: int) -> None:
        """Drop all that an earlier fit learnt, and note the new columns."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.n_features_in_, self._names, self._has_rows_ = width, names, True
        if names is not None:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _adopt(self, design: Design) -> None:
        self._begin(design.given_names, len(design.unit))
        self.design_ = design

    def __getstate__(self) -> dict[str, Any]:
        if not vars(self).get("_has_rows_"):
            return vars(self)
        twin = copy(self)  # a run may go on, and must not be left with the verdict on its middle
        with np.errstate(all="ignore"):  # or it may have blown up
            return vars(self) | {"diagnosis_": twin.diagnosis_, "_has_rows_": False} | twin._without_rows()

    def _without_rows(self) -> dict[str, Any]:
        """What a pickle has in place of each attribute that holds rows."""
        return {"design_": BareDesign(self.design_)}

    def _features(self, X: Features) -> Matrix:
        """New rows, checked against the training columns."""
        width = self.n_features_in_
        return Matrix(like_training(X, self._names, width, type(self).__name__), None, np.zeros(width))

    def _repr_html_(self) -> str | None:
        """For a notebook. None, before a fit, makes it show the settings as `repr` has them."""
        if not self.__sklearn_is_fitted__():
            return None
        facts, table, remarks = self._overview()
        notes = [finding.message for finding in self.findings_] + remarks
        return card(self._title(), facts, table.dropna(axis=1, how="all"), notes)

    def _title(self) -> str:
        """The call that makes this model, without the settings that are at their defaults."""
        changed = []
        for setting in fields(self):
            value = getattr(self, setting.name)
            if repr(value) != repr(setting.default):
                changed.append(f"{setting.name}={value._title() if isinstance(value, Model) else brief(value)}")
        return f"{type(self).__name__}({', '.join(changed)})"

    def _overview(self) -> tuple[str, pd.DataFrame, list[str]]:
        """A line of facts, a table, and remarks on that table."""
        return Text("Fitted on {columns:#column}.", columns=self.n_features_in_), self.summary(), []

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is there to be imported."""
        from sklearn.utils import Tags, TargetTags  # type: ignore[import-untyped]

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))

    if not TYPE_CHECKING:  # a type checker would take any misspelt name for valid

        def __getattr__(self, name):
            if name.endswith("_") and not name.startswith("_") and not self.__sklearn_is_fitted__():
                raise not_fitted(self)
            return object.__getattribute__(self, name)


class Classifier(Model):
    classes_: Array

    def predict_log_proba(self, X: Features) -> Array:
        return log_probabilities(self.decision_function(X))

    def predict_proba(self, X: Features) -> Array:
        """A column for each of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Features, threshold: float = 0.5) -> Array:
        """The likeliest class. Of two classes, the second once its probability passes `threshold`."""
        check_number("threshold", threshold, 1e-12, 1 - 1e-12)
        classes, rows = self.classes_, self._features(X)
        codes = np.empty(len(rows.values), dtype=np.intp)
        for some in blocks(len(codes), len(classes), 2**22):  # a score for every row and class may not fit in memory
            codes[some] = decide(self.decision_function(rows.take(some)), threshold)
        return classes[codes]

    def skill(self, predicted: Array, y: Array, weights: Array | None = None) -> float:
        if (y.dtype.kind in "OUT") != (predicted.dtype.kind in "OUT"):  # "1" is never equal to 1
            y = self.classes_[class_codes(y, self.classes_)]
        return float(average(predicted == y, weights))

    def mean_loss(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        sample = scored(X, y, sample_weight)
        codes = class_codes(sample.y, self.classes_)
        return float(average(-self.predict_log_proba(sample.X)[np.arange(len(codes)), codes], sample.repeats))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        return replace(super().__sklearn_tags__(), estimator_type="classifier", classifier_tags=ClassifierTags())


def scored(X: Features, y: ArrayLike, sample_weight: ArrayLike | None) -> Sample:
    sample = Sample.of(X, y, sample_weight)
    if not len(sample.y):
        raise DataError(
            Text("There are no rows to score. A table under 30 rows has no test rows unless test_fraction is set.")
        )
    return sample


def held_out(validation: Validation, design: Design) -> tuple[Array, Array, Array | None]:
    """The validation rows, scaled, with their targets and their weights. There may be none."""
    if validation is not None and not (isinstance(validation, tuple | list) and len(validation) in (2, 3)):
        raise DataError("validation must be (X, y), or (X, y, sample_weight).")
    sample = None if validation is None else Sample.of(*validation)
    if sample is None or not len(sample.y):
        return np.empty((0, design.Z.shape[1])), np.empty(0), None
    return design.transform(sample.X), sample.y, sample.repeats
