"""One file for each model page, and the one list of them."""

from .gaussian import GAUSSIAN
from .lda import LDA
from .linear import LINEAR
from .logistic import LOGISTIC
from .page import AnyModelPage
from .poisson import POISSON

MODELS: tuple[AnyModelPage, ...] = (LINEAR, LOGISTIC, POISSON, GAUSSIAN, LDA)
BY_PATH = {page.path: page for page in MODELS}
