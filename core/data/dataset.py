"""A table made ready for a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..arrays import Array, named
from ..finding import Finding
from ..lazy import lazy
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
    weights_train: Array | None
    train_rows: Array  # each row's place in the table
    test_rows: Array  # likewise, or in the test table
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

    @lazy
    def cautions(self) -> list[Finding]:
        """What would mislead. Each `fix` holds settings for `prepare`."""
        return [caution for check in self.checks if (caution := check())]

    @property
    def notes(self) -> list[str]:
        """Sentences on all that was assumed, left out or filled, and then the cautions."""
        return self.remarks + [caution.message for caution in self.cautions]

    def encode(self, frame: Rows) -> Array:
        """The same columns for new rows."""
        return self.encode_with_notes(frame)[0]

    def encode_with_notes(self, frame: Rows) -> tuple[Array, list[str]]:
        rows, _ = without_codes(matched(as_frame(frame), self.features, "new rows"), self.gap_codes)
        X, counts = self.encoder.encode(rows)
        return named(X, self.feature_names), self.encoder.remarks(counts, rows)

    def new_rows(self, rows: Table | Rows) -> NewRows:
        """Like `encode`, but a row that cannot be predicted says why, and refuses no other."""
        return new_rows(rows, self.encoder, self.gap_codes)
