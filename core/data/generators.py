"""Made-up data with a known truth. A link names a generator and a seed, so their output never changes."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from ..arrays import Array
from ..errors import check_choice
from ..words import Text


def line(
    rng: RandomState, n: int = 100, noise: float = 0.6, slope: float = 2.0, intercept: float = -3.0, x_max: float = 3.0
) -> pd.DataFrame:
    x = rng.uniform(0, x_max, n)
    return pd.DataFrame({"x": x, "y": intercept + slope * x + noise * rng.standard_normal(n)})


def plane(rng: RandomState, n: int = 200, noise: float = 0.5, dimensions: int = 2) -> pd.DataFrame:
    """The weights are 1, 2, 3, …, there is no intercept, and the noise is uniform within ±noise."""
    X = rng.uniform(0, 1, (n, dimensions))
    y = X @ np.arange(1, dimensions + 1) + rng.uniform(-noise, noise, n)
    return pd.DataFrame({f"x{j + 1}": X[:, j] for j in range(dimensions)} | {"y": y})


def curve(rng: RandomState, n: int = 100, noise: float = 0.25) -> pd.DataFrame:
    x = rng.uniform(0, 1, n)
    return pd.DataFrame({"x": x, "y": np.sin(2 * np.pi * x) + noise * rng.standard_normal(n)})


def outliers(rng: RandomState, n: int = 100, noise: float = 0.6, strays: float = 0.06) -> pd.DataFrame:
    """The default line, with a share of its rightmost points far below it."""
    frame = line(rng, n, noise)
    far = frame["x"].nlargest(round(strays * n)).index
    frame.loc[far, "y"] -= rng.uniform(6, 9, len(far))
    return frame


def counts(
    rng: RandomState, n: int = 200, noise: float = 0.0, slope: float = 0.8, intercept: float = 0.2, x_max: float = 3.0
) -> pd.DataFrame:
    """Poisson counts whose log mean is a line. Noise spreads them beyond Poisson, and leaves their mean as it is."""
    x = rng.uniform(0, x_max, n)
    log_mean = intercept + slope * x + noise * rng.standard_normal(n) - noise**2 / 2
    return pd.DataFrame({"x": x, "y": rng.poisson(np.exp(np.minimum(log_mean, 20)))})


def _labelled(points: Array, classes: Array) -> pd.DataFrame:
    labels = np.array(list("ABCDEFGHIJ"))[classes]
    return pd.DataFrame({f"x{j + 1}": column for j, column in enumerate(points.T)} | {"class": labels})


def blobs(
    rng: RandomState,
    n: int = 300,
    noise: float = 1.0,
    separation: float = 2.5,
    balance: float = 0.5,
    classes: int = 2,
    dimensions: int = 2,
    strays: float = 0.0,
) -> pd.DataFrame:
    """Round clouds, `separation` apart on a circle. `balance` is the last class's share beside any other one.

    Strays are rows of the last class that lie far out on their own side.
    """
    shares = np.append(np.full(classes - 1, 1 - balance), balance)
    sizes = 1 + np.diff(np.round(np.cumsum(shares) / shares.sum() * max(n - classes, 0)).astype(int), prepend=0)
    k = np.repeat(np.arange(classes), sizes)
    angles = 2 * np.pi * np.arange(classes) / classes + 1.2 * np.pi
    centres = separation / (2 * np.sin(np.pi / classes)) * np.column_stack([np.cos(angles), np.sin(angles)])
    points = noise * rng.standard_normal((len(k), dimensions))
    points[:, :2] += centres[k] if dimensions > 1 else separation * (k[:, None] - (classes - 1) / 2)
    far = min(round(strays * n), sizes[-1] - 1)
    points[len(k) - far :, 0] += 14
    order = rng.permutation(len(k))
    return _labelled(points[order], k[order])


def stretched(rng: RandomState, n: int = 300, noise: float = 1.0) -> pd.DataFrame:
    """Correlation 0.85 within each class, and means that differ along x1 only."""
    k, (u, v) = np.arange(n) % 2, noise * rng.standard_normal((2, n))
    return _labelled(np.column_stack([u + 1.8 * (k - 0.5), 0.85 * u + np.sqrt(1 - 0.85**2) * v]), k)


def unequal(rng: RandomState, n: int = 300, noise: float = 1.0) -> pd.DataFrame:
    """A wide class beside a tight one."""
    k = np.arange(n) % 2
    spread = noise * np.array([[1.7, 1.3], [0.45, 0.55]])[k]
    return _labelled(spread * rng.standard_normal((n, 2)) + np.array([[-0.8, 0.0], [1.2, 0.5]])[k], k)


def moons(rng: RandomState, n: int = 300, noise: float = 0.2) -> pd.DataFrame:
    k, angle = np.arange(n) % 2, rng.uniform(0, np.pi, n)
    arcs = (1 - 2 * k)[:, None] * np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    return _labelled(arcs + noise * rng.standard_normal((n, 2)), k)


def circles(rng: RandomState, n: int = 300, noise: float = 0.18) -> pd.DataFrame:
    k, angle = np.arange(n) % 2, rng.uniform(0, 2 * np.pi, n)
    rings = (1 - 0.55 * k)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return _labelled(rings + noise * rng.standard_normal((n, 2)), k)


def xor(rng: RandomState, n: int = 300, noise: float = 0.55) -> pd.DataFrame:
    corner = np.arange(n) % 4
    centres = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[corner]
    return _labelled(centres + noise * rng.standard_normal((n, 2)), corner % 2)


REGRESSION: tuple[Callable[..., pd.DataFrame], ...] = (line, plane, curve, outliers, counts)
CLASSES: tuple[Callable[..., pd.DataFrame], ...] = (blobs, stretched, unequal, moons, circles, xor)
GENERATORS = {generator.__name__: generator for generator in REGRESSION + CLASSES}


def options(name: str) -> dict[str, Any]:
    """A generator's settings, with their defaults."""
    return {key: parameter.default for key, parameter in signature(GENERATORS[name]).parameters.items() if key != "rng"}


def generate(name: str, seed: int = 0, **settings: float) -> pd.DataFrame:
    """A table whose last column is the target."""
    check_choice(Text("The generator"), name, list(GENERATORS))
    return GENERATORS[name](RandomState(seed), **settings)


def true_weights(name: str, **settings: float) -> Array | None:
    """The intercept and the weights behind a generator whose truth is linear; for counts, in the log mean."""
    if name == "plane":
        return np.arange((options(name) | settings)["dimensions"] + 1.0)
    known = options("counts" if name == "counts" else "line") | settings
    return np.array([known["intercept"], known["slope"]]) if name in ("line", "outliers", "counts") else None
