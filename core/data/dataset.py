"""A table made ready for a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b

import numpy as np
import pandas as pd

from ..arrays import Array, average, named
from ..errors import DataError, check_number
from ..finding import Finding
from ..lazy import lazy
from ..words import Text
from .display import card
from .effects import Effects, Input, Sweep
from .encoding import Encoder
from .frames import Rows, as_frame, matched
from .gaps import Codes, without_codes
from .new_rows import NewRows, new_rows
from .reading import Table
from .target import Target


@dataclass(frozen=True, eq=False)
class Dataset:
    """X is in the user's units. For classes, y counts from 0 through `class_names`; of two, 1 is positive."""

    X_train: Array
    y_train: Array
    X_test: Array
    y_test: Array
    base_train: Array  # the source columns, in which charts draw; `encoder.expand` makes X of them
    base_test: Array
    raw_train: Array  # y in the target's own units
    raw_test: Array
    weights_train: Array | None
    train_rows: Array  # each row's place in the table
    test_rows: Array  # likewise, or in the test table
    table: pd.DataFrame  # all rows of the columns in use, as they were given
    columns: list[str]  # all of the table's, used or not
    target: Target
    encoder: Encoder
    left_out: int  # rows with no target, or with a gap where those are dropped
    filled: int  # gaps among the training rows that were filled, or made a level
    gap_codes: Codes
    remarks: list[str]
    checks: Sequence[Callable[[], Finding | None]]  # for the cautions

    @property
    def task(self) -> str:
        return "classification" if self.class_names else "regression"

    @property
    def class_names(self) -> list[str]:
        return list(self.target.class_names)

    @property
    def features(self) -> list[str]:
        """The table's columns that X was made from."""
        return [feature.name for feature in self.encoder.features]

    @property
    def feature_names(self) -> list[str]:
        """A name for each column of X."""
        return self.encoder.names

    @property
    def formula(self) -> str | None:
        model = self.encoder.model
        return model.source.text if model else None

    @lazy
    def raw_identity(self) -> str:
        """Equal where two data sets train on the same rows, weights and target, whatever its transform."""
        digest = blake2b(repr((self.target.raw_name, self.class_names)).encode(), digest_size=12)
        weights = np.ones(len(self.train_rows)) if self.weights_train is None else self.weights_train
        for values in (self.train_rows, self.raw_train, weights):
            digest.update(np.asarray(values, dtype=np.float64).tobytes())
        return digest.hexdigest()

    @property
    def identity(self) -> str:
        """Equal where the transform is the same too, so that likelihoods can be compared."""
        return f"{self.raw_identity} {self.target.transform.name}" if self.target.transform else self.raw_identity

    def refolded(self, training: Array, degree: int | None = None) -> tuple[Array, Array]:
        """X of the training rows in this mask, and of the others, with all learnt anew from the first."""
        training = np.asarray(training)
        if training.dtype != bool or training.shape != self.train_rows.shape or not training.any():
            raise DataError(
                Text("A fold is a mask of the {rows:#training row}, with some of them true.", rows=len(self.train_rows))
            )
        rows = self._training_rows()
        encoder = self._relearnt(rows[training], self.encoder.degree if degree is None else degree)
        inside, outside = (encoder.checked(rows[mask], Text("table")).X for mask in (training, ~training))
        return named(inside, encoder.names), named(outside, encoder.names)

    def at_degree(self, degree: int) -> tuple[Array, Array]:
        """X_train and X_test at another polynomial degree."""
        encoder = self._relearnt(self._training_rows(), degree)
        train, test = (named(encoder.with_products(X), encoder.names) for X in (self.X_train, self.X_test))
        return train, test

    def _training_rows(self) -> pd.DataFrame:
        return without_codes(self.table[self.features].reset_index(drop=True).iloc[self.train_rows], self.gap_codes)[0]

    def _relearnt(self, rows: pd.DataFrame, degree: int) -> Encoder:
        check_number("degree", degree, 1, 30, whole=True)
        old, total = self.encoder, len(self.y_train) + len(self.y_test)
        return Encoder(rows, degree, old.pool_below, total, reference=old.reference, model=old.model)

    @lazy
    def _effects(self) -> Effects:
        return Effects(self.encoder, self.base_train, cache(self._training_rows))

    @property
    def inputs(self) -> list[Input]:
        """What can be varied: each feature, and each part of a date that the formula uses."""
        return list(self._effects.inputs.values())

    @property
    def typical_X(self) -> Array:
        """One row, with each input at its median or its most frequent level."""
        return named(self._effects.rows({}, 1)[0], self.feature_names)

    def typical_but(self, given: Mapping[str, object]) -> Array | None:
        """The typical row with some inputs at other values. None where a term is not defined there."""
        X, defined = self._effects.rows(given, 1)
        return named(X, self.feature_names) if defined[0] else None

    def sweep(self, name: str, points: int = 100, at: Mapping[str, object] | None = None) -> Sweep:
        """The typical row, or that row changed by `at`, while one input runs through its training values."""
        return self._effects.sweep(name, points, at or {})

    @lazy
    def cautions(self) -> list[Finding]:
        """What would mislead. Each `fix` holds settings for `prepare`."""
        return [caution for check in self.checks if (caution := check())]

    @property
    def notes(self) -> list[str]:
        """Sentences on all that was assumed, left out or filled, and then the cautions."""
        return self.remarks + [caution.message for caution in self.cautions]

    def _repr_html_(self) -> str:
        """For a notebook: what is predicted, from which columns, and what was assumed."""
        if self.class_names:
            title = Text("Classes of {target}: {classes}", target=[self.target.name], classes=self.class_names)
        else:
            title = Text("Values of {target}", target=[self.target.name])
        facts = Text(
            "{train:#training row} and {test:#test row}, with {columns:#column} made from {features}.",
            train=len(self.y_train),
            test=len(self.y_test),
            columns=len(self.feature_names),
            features=self.features,
        )
        X = np.asarray(self.X_train)
        spans = {"mean": average(X.T, self.weights_train), "min": X.min(axis=0), "max": X.max(axis=0)}
        return card(self.formula or title, facts, pd.DataFrame(spans, self.feature_names), self.notes)

    def encode(self, frame: Rows) -> Array:
        """The same columns for new rows."""
        return self.encode_with_notes(frame)[0]

    def encode_with_notes(self, frame: Rows) -> tuple[Array, list[str]]:
        rows, _ = without_codes(matched(as_frame(frame), self.features, Text("new rows")), self.gap_codes)
        X, counts = self.encoder.encode(rows.reset_index(drop=True))
        return named(X, self.feature_names), self.encoder.remarks(counts, rows)

    def new_rows(self, rows: Table | Rows) -> NewRows:
        """Like `encode`, but a row that cannot be predicted says why, and refuses no other."""
        return new_rows(rows, self.encoder, self.gap_codes)
