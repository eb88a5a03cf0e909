"""Do a classifier's probabilities come true as often as they say?"""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri, softmax

from ..arrays import Array
from .residuals import binned_means


def calibration_table(codes: Array, scores: Array, repeats: Array | None = None, bins: int = 10) -> pd.DataFrame:
    """Bins of about equal counts, with Wilson's 95% interval for the share observed.

    Log-odds (n,) are judged on the second class, and scores (n, K) on the class that each row's favour.
    """
    if scores.ndim == 1:
        predicted, happened = expit(scores), codes == 1
    else:
        predicted, happened = softmax(scores, axis=1).max(axis=1), codes == scores.argmax(axis=1)
    found = binned_means(predicted, happened.astype(np.float64), repeats, bins)
    share, added = found.mean, ndtri(0.975) ** 2 / found.count
    centre = (share + added / 2) / (1 + added)
    reach = np.sqrt(added * share * (1 - share) + added**2 / 4) / (1 + added)
    low, high = np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)
    return pd.DataFrame({"predicted": found.x, "observed": share, "count": found.count, "low": low, "high": high})
