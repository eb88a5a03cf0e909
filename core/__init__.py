"""Linear models in NumPy, with the reason when a run goes wrong."""

from .data.generators import generate
from .data.preparing import prepare
from .data.reading import read_table
from .errors import DataError
from .findings.finding import Finding
from .models.gaussian import GaussianClassifier
from .models.lda import FisherLDA
from .models.linear import LinearRegression
from .models.logistic import LogisticRegression

__all__ = [
    "DataError",
    "Finding",
    "FisherLDA",
    "GaussianClassifier",
    "LinearRegression",
    "LogisticRegression",
    "generate",
    "prepare",
    "read_table",
]
