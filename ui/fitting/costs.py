"""What fitting takes in memory, estimated from the shape of the data before any is spent."""

from collections.abc import Collection
from dataclasses import dataclass

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.solvers.limits import MOST_PARAMETERS
from linear_playground.core.words import Text
from linear_playground.ui.session.budget import Cost
from linear_playground.ui.session.cache import Cache, Key
from linear_playground.ui.settings.values import Settings

from .formulas import formula_text

FLOAT = 8
TEXT = 16  # bytes of a cell as it is written
MOST_HISTORY = 20_000_000  # weights that one run may remember


@dataclass(frozen=True)
class Shape:
    rows: int
    training: int  # of those rows
    columns: int  # of X, and of the table's own columns where a formula keeps them beside it
    classes: int  # 0 for a measured target

    @classmethod
    def of(cls, data: Dataset) -> "Shape":
        training, columns = len(data.y_train), len(data.feature_names)
        if data.formula:
            columns += len(data.encoder.base_names)
        return cls(training + len(data.y_test), training, columns, len(data.class_names))

    @property
    def matrix(self) -> int:
        """The bytes of X, or of its scaled copy."""
        return FLOAT * self.rows * (self.columns + 1)

    @property
    def training_matrix(self) -> int:
        return FLOAT * self.training * (self.columns + 1)

    @property
    def outputs(self) -> int:
        """Scores for each row: two classes need only one."""
        return self.classes if self.classes > 2 else 1

    @property
    def scores(self) -> int:
        """The bytes of all rows' scores, or of their one-hot targets."""
        return FLOAT * self.rows * self.outputs

    @property
    def square(self) -> int:
        """The bytes of one covariance, or of ZᵀZ."""
        return FLOAT * (self.columns + 1) ** 2

    @property
    def weights(self) -> int:
        return self.outputs * (self.columns + 1)


def prepared(shape: Shape) -> Cost:
    """X, and a few numbers for each row. On the way there, the rows of the table are copied once."""
    return Cost(held=shape.matrix + 4 * FLOAT * shape.rows, working=shape.matrix)


def posed(shape: Shape) -> Cost:
    """The scaled copy, the targets, and the basis, which for nearly dependent columns is one more copy."""
    return Cost(held=shape.matrix + shape.scores + shape.training_matrix + 4 * shape.square)


def run(shape: Shape, settings: Settings, own_settings: Collection[str]) -> Cost:
    """`own_settings` are the model's: one with epochs has a history, and one with shrinkage has covariances."""
    held = 0
    # A copy of the rows on the way to the basis, or of one class's; and scores, with their slopes and losses.
    working = shape.training_matrix + 4 * shape.square + 6 * shape.scores + 12 * FLOAT * shape.rows
    if "epochs" in own_settings:
        held += 2 * _history(shape, settings)  # it grows by doubling
        working += 2 * _history(shape, settings)
        if shape.weights <= MOST_PARAMETERS:
            held += FLOAT * shape.weights**2
            working += 3 * FLOAT * shape.weights**2
    if "shrinkage" in own_settings:
        covariances = shape.classes * shape.square
        held += 3 * covariances
        working += covariances
    return Cost(held, working)


def new_rows(shape: Shape, cells: int) -> Cost:
    """Their X, their cells' text and a remark on each; for the download, their scores and that text again."""
    return Cost(held=shape.matrix + TEXT * (cells + shape.rows), working=TEXT * cells + 8 * shape.scores)


def _history(shape: Shape, settings: Settings) -> int:
    return FLOAT * min(int(settings["epochs"]) * shape.weights, MOST_HISTORY)


def advice(shape: Shape, settings: Settings) -> str:
    """Names the setting that would save most."""
    if 7 * shape.scores > 3 * shape.matrix and shape.classes > 2:
        return Text(
            "Each of the {n} classes adds to that: choose positive classes, or another target.", n=shape.classes
        )
    if 4 * _history(shape, settings) > 3 * shape.matrix + 7 * shape.scores:
        return Text("Lower the epochs.")
    if formula_text(settings) and settings["degree"] > 1:
        return Text("Lower the degree, or leave some terms out of the formula.")
    if formula_text(settings) and shape.columns > 3:
        return Text("Leave some terms out of the formula, or pool the rare levels.")
    if settings["degree"] > 1:
        return Text("Lower the degree, or choose fewer features.")
    if shape.columns > 3:
        return Text("Choose fewer features, or pool the rare levels.")
    return Text("Use a table with fewer rows.")


def reserve_fits(cache: Cache, key: Key, shape: Shape, settings: Settings, kept: int = 0) -> None:
    """Room to fit models on a copy of the rows, one after another, and to keep `kept` scaled copies.

    It is held for as long as `key` is. Raises Refused, whose message names the setting to lower.
    """
    scaled, fit = posed(shape), run(shape, settings, ("epochs", "shrinkage"))
    cost = Cost(held=kept * (scaled.held + fit.held), working=shape.training_matrix + scaled.held + fit.working)
    cache.reserve({key: cost}, advice(shape, settings))
