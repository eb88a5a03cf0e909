"""A file for each loss. `base.py` says what one must state."""

from .base import Formulas, Loss
from .cross_entropy import CrossEntropy
from .huber import Huber
from .poisson import PoissonDeviance
from .softmax import SoftmaxCrossEntropy
from .squared import SquaredError

__all__ = ["CrossEntropy", "Formulas", "Huber", "Loss", "PoissonDeviance", "SoftmaxCrossEntropy", "SquaredError"]
