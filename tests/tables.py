"""Small data sets that several test files use."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from linear_playground.core import LinearRegression, LogisticRegression, PoissonRegression, generate, prepare

ROOT = Path(__file__).resolve().parents[1]
# A model for each loss, and how its y is made of the measurement and the count that `random_numbers` gives.
FAMILY = [
    (LinearRegression(), lambda measured, counts: measured),
    (LinearRegression(loss="huber"), lambda measured, counts: measured),
    (PoissonRegression(), lambda measured, counts: counts),
    (LogisticRegression(), lambda measured, counts: (measured > 3).astype(int)),
    (LogisticRegression(), lambda measured, counts: np.digitize(measured, [2, 4])),
]


@cache
def table(name):
    return pd.read_csv(next((ROOT / "sample_data").glob(f"{name}.csv*")))


def sample(name, target, features=None, **settings):
    return prepare(table(name), target, features=features, **settings)


@cache
def adult():
    return prepare(table("adult_train"), "income", test=table("adult_test"))


def generated(name, degree=1, test_fraction=None, **settings):
    return prepare(generate(name, **settings), degree=degree, test_fraction=test_fraction)


def fitted(model, data):
    return model.fit(data.X_train, data.y_train, validation=(data.X_test, data.y_test))


def kinds(model):
    return [finding.kind for finding in model.findings_]


def random_classes(seed, n=200, d=4, classes=2):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % classes
    return (rng.normal(size=(n, d)) + 0.6 * rng.normal(size=(classes, d))[y]) @ rng.normal(size=(d, d)), y


def random_numbers(seed, n=120, d=5):
    """Correlated columns of unlike sizes and offsets, a measurement and a count. The last two columns are useless."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) + 0.7 * rng.normal(size=(n, 1))
    score = X[:, : d - 2] @ rng.uniform(0.5, 1, d - 2) / np.sqrt(d)
    counts = rng.poisson(np.exp(1 + 0.6 * score))
    return (X + rng.normal(size=d)) * rng.uniform(0.5, 4, d), 3 + 2 * score + rng.normal(size=n), counts


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)
