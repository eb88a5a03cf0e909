import numpy as np
import pandas as pd


def mixed(n=200):
    """Numbers, labels, a few whole numbers and a date, with a target above 0."""
    rng = np.random.default_rng(0)
    x, z = rng.uniform(0.5, 5, n), rng.normal(size=n)
    return pd.DataFrame(
        {
            "x": x,
            "z": z,
            "a": rng.choice(["p", "q", "r"], n, p=[0.25, 0.5, 0.25]),
            "b": rng.choice(["u", "v", "w"], n),
            "k": rng.integers(1, 4, n),
            "t": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 12_000, n), unit="h"),
            "y": np.exp(1 + 0.5 * x + 0.3 * z + rng.normal(0, 0.6, n)),
        }
    )
