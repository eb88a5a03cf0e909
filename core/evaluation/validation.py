"""Cross-validation: each row is scored by a model that never saw it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..data.splitting import folds
from ..models.base import Classifier


def cross_validate(model: Classifier, X: Array, y: Array, number: int = 5, seed: int = 0) -> Iterator[float]:
    """The accuracy on each stratified fold, one fit at a time. `y` counts classes from 0."""
    fold = folds(y, number, seed)
    for held in (fold == k for k in np.unique(fold)):
        if len(np.unique(y[~held])) > 1:
            yield replace(model).fit(X[~held], y[~held]).score(X[held], y[held])
