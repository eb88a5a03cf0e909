"""Diagnostics and robust errors on a million rows, beside the fit and beside statsmodels. Times are CPU times."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from typing import Any

import numpy as np
import statsmodels.api as sm

from linear_playground.core import LinearRegression, LogisticRegression, PoissonRegression
from linear_playground.core.arrays import Array

from .library import made_up

ROWS, COLUMNS = 1_000_000, 20


def _timed(run: Callable[[], Any]) -> tuple[float, Any]:
    began = process_time()
    result = run()
    return process_time() - began, result


def _ours(model: Any, X: Array, y: Array) -> tuple[Array, Array]:
    """Seconds to fit, to diagnose and for robust errors, each from a fresh fit, and Cook's distances."""
    fitting, _ = _timed(partial(model.fit, X, y))
    diagnosing, table = _timed(model.diagnostics)
    robust, _ = _timed(partial(model.fit(X, y).summary, errors="robust"))
    return np.array([fitting, diagnosing, robust]), table["cooks_distance"].to_numpy()


def _theirs(family: Any, X: Array, y: Array) -> tuple[float, float, Array]:
    """Seconds to fit and to diagnose, and Cook's distances. Its external residuals would refit once a row."""
    Z = sm.add_constant(X)
    fitting, fit = _timed(lambda: (sm.OLS(y, Z) if family is None else sm.GLM(y, Z, family)).fit())
    diagnosing, cooks = _timed(lambda: fit.get_influence().cooks_distance[0])
    return fitting, diagnosing, cooks


def _peak(model: Any, X: Array, y: Array) -> float:
    """The most memory that diagnostics take, in copies of X."""
    model.fit(X, y)
    tracemalloc.start()
    model.diagnostics()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / X.nbytes


def measure() -> Iterator[str]:
    yield (
        f"| {ROWS:,} × {COLUMNS} | Fit | `diagnostics` ÷ fit | Robust `summary` ÷ fit | Peak memory ÷ X "
        "| statsmodels ÷ ours: diagnostics | With the fit |"
    )
    yield "|---|---|---|---|---|---|---|"
    X, measured, classes = made_up(ROWS, COLUMNS)
    counts = np.random.default_rng(0).poisson(np.exp(X[:, :3].sum(axis=1) / 5))
    for title, model, family, y in (
        ("Linear", LinearRegression(), None, measured),
        ("Logistic", LogisticRegression(), sm.families.Binomial(), classes),
        ("Poisson", PoissonRegression(), sm.families.Poisson(), counts),
    ):
        runs = [_ours(model, X, y) for _ in range(3)]
        fit, own, robust = np.median([seconds for seconds, _ in runs], axis=0)
        peak = _peak(model, X, y)
        their_fit, other, cooks = _theirs(family, X, y)
        assert np.allclose(runs[0][1], cooks, rtol=1e-3, atol=1e-12), f"{title}: the two libraries disagree"
        ratios = f"{own / fit:.1f}x | {robust / fit:.1f}x | {peak:.2f} | {other / own:.1f}x"
        yield f"| {title} | {fit:.2f} s | {ratios} | {(their_fit + other) / (fit + own):.0f}x |"
