"""What is known about a fit beyond the fit itself. Each part is None until it has been worked out."""

from dataclasses import dataclass

from linear_playground.core.arrays import Array
from linear_playground.core.objectives.problem import Optimum
from linear_playground.core.selection.paths import Path
from linear_playground.core.selection.tuning import Tuning


@dataclass(frozen=True, eq=False)
class Validated:
    """One setting's values, with the loss that each gives on held-out rows and on the training rows."""

    tuning: Tuning
    training: Array


@dataclass(frozen=True)
class Studies:
    knob: str = ""  # the setting that is being tuned: "degree", "l1" or "l2"; empty where none is
    path: Path | None = None
    validated: Validated | None = None
    fault: str = ""  # why there is no cross-validation
    unpenalised: Optimum | None = None
    redraws: Array | None = None  # a stack of weights on this fit's scaled columns, each from other rows
    redrawn_from: str = ""  # what those rows are
