"""One file for each model page, and the one list of them."""

from .gaussian import GAUSSIAN
from .lda import LDA
from .linear import LINEAR
from .logistic import LOGISTIC
from .page import AnyModelPage
from .poisson import POISSON

MODELS: tuple[AnyModelPage, ...] = (LINEAR, LOGISTIC, POISSON, GAUSSIAN, LDA)
