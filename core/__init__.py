"""Linear models in NumPy, with the reason when a run goes wrong."""

import sys
from importlib import import_module

if __name__ == "core":
    # The short name, in a clone. It stands for the same modules, so that no class exists twice.
    import_module("linear_playground.core")
    loaded = {name: module for name, module in sys.modules.copy().items() if name.startswith("linear_playground.core")}
    sys.modules.update({name.removeprefix("linear_playground."): module for name, module in loaded.items()})

from .data.generators import generate
from .data.preparing import prepare
from .data.reading import read_table
from .errors import DataError
from .finding import Finding
from .models.gaussian import GaussianClassifier
from .models.indicator import LeastSquaresClassifier
from .models.lda import FisherLDA
from .models.linear import LinearRegression
from .models.logistic import LogisticRegression

__all__ = [
    "DataError",
    "Finding",
    "FisherLDA",
    "GaussianClassifier",
    "LeastSquaresClassifier",
    "LinearRegression",
    "LogisticRegression",
    "generate",
    "prepare",
    "read_table",
]
