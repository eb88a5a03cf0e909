"""A table made ready for a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from ..arrays import Array, named
from ..errors import DataError
from ..findings.finding import Finding
from ..lazy import lazy
from ..words import listing
from .cautions import without_codes
from .encoding import Encoder
from .labels import key
from .target import Target


@dataclass(frozen=True, eq=False)
class Dataset:
    """X is in the user's units. For classes, y counts from 0 through `class_names`; of two, 1 is positive."""

    X_train: Array
    y_train: Array
    X_test: Array
    y_test: Array
    train_rows: Array  # each row's place in the table
    test_rows: Array  # likewise, or in the test table
    columns: list[str]  # all of the table's, used or not
    target: Target
    encoder: Encoder
    filled: int  # gaps among the training rows that were filled, or made a level
    gap_codes: Sequence[float]
    remarks: list[str]
    find_cautions: Callable[[], list[Finding]]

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

    @lazy
    def cautions(self) -> list[Finding]:
        """What would mislead. Each `fix` holds settings for `prepare`."""
        return self.find_cautions()

    @property
    def notes(self) -> list[str]:
        """Sentences on all that was assumed, left out or filled, and then the cautions."""
        return self.remarks + [caution.message for caution in self.cautions]

    def encode(self, frame: pd.DataFrame) -> Array:
        """The same columns for new rows."""
        return self.encode_with_notes(frame)[0]

    def encode_with_notes(self, frame: pd.DataFrame) -> tuple[Array, list[str]]:
        rows = matched(frame, self.features, "new rows")
        X, counts = self.encoder.encode(without_codes(rows, self.gap_codes)[0] if self.gap_codes else rows)
        return named(X, self.feature_names), self.encoder.remarks(counts, "new rows")


def matched(frame: pd.DataFrame, names: Sequence[str], what: str) -> pd.DataFrame:
    """The named columns of another table, whatever their order or letter case there."""
    theirs = {key(name): name for name in frame.columns} | {str(name): name for name in frame.columns}
    missing = [name for name in names if name not in theirs and key(name) not in theirs]
    if missing:
        raise DataError(
            f"The {what} lack {listing(missing)}. Their columns are {listing(frame.columns, 8)}. "
            "Name the columns as in the training table."
        )
    return frame[[theirs[name if name in theirs else key(name)] for name in names]].set_axis(list(names), axis=1)
