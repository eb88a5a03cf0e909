"""Linear models in NumPy, with the reason when a run goes wrong."""

from importlib import import_module

if __name__ == "core":
    import_module("linear_playground.core.short_name").install()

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
from .models.multiclass import OneVsOne, OneVsRest
from .models.poisson import PoissonRegression
from .selection.paths import path
from .selection.tuning import tune
from .selection.validation import cross_validate

__all__ = [
    "DataError",
    "Finding",
    "FisherLDA",
    "GaussianClassifier",
    "LeastSquaresClassifier",
    "LinearRegression",
    "LogisticRegression",
    "OneVsOne",
    "OneVsRest",
    "PoissonRegression",
    "cross_validate",
    "generate",
    "path",
    "prepare",
    "read_table",
    "tune",
]
