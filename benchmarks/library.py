"""`core` against scikit-learn: the same data, timed in turns, and checked to reach the same answer."""

import os
import warnings
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from time import perf_counter, process_time, sleep
from typing import Any

import numpy as np
import pandas as pd
from sklearn import linear_model as sk
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB

from linear_playground.core import (
    FisherLDA,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    prepare,
    read_table,
)
from linear_playground.core.arrays import Array

SAMPLES = Path(__file__).resolve().parents[1] / "sample_data"
# On a busy machine, BENCHMARK_CLOCK=cpu with OPENBLAS_NUM_THREADS=1 counts only this process's own time.
clock = process_time if os.environ.get("BENCHMARK_CLOCK") == "cpu" else perf_counter


def race(*runners: Callable[[], Any]) -> list[tuple[float, Any]]:
    """Each runner's median time and its result. They take turns, so that all meet the same machine."""
    results = [run() for run in runners]  # warm-up: imports, compiling, caches
    times: list[list[float]] = [[] for _ in runners]
    for _ in range(3):
        for run, seconds in zip(runners, times, strict=True):
            sleep(0.15)  # NumPy's and SciPy's BLAS threads spin after a call, and would slow the next runner
            end = clock() + 0.1
            while (began := clock()) < end:
                run()
                seconds.append(clock() - began)
    return [(float(np.median(seconds)), result) for seconds, result in zip(times, results, strict=True)]


def made_up(n: int, d: int) -> tuple[Array, Array, Array]:
    """Correlated, standardised columns; a noisy measurement; and overlapping classes."""
    rng = np.random.default_rng(n + d)
    X = rng.normal(size=(n, d)) + 0.5 * rng.normal(size=(n, 1))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    score = X @ rng.normal(size=d) * 2 / np.sqrt(d)
    return X, score + rng.normal(size=n), (score + rng.logistic(size=n) > 0).astype(int)


def data_sets() -> Iterator[tuple[str, Array, Array, Array]]:
    yield "300 × 2", *made_up(300, 2)
    yield "600 × 12", *made_up(600, 12)
    adult = prepare(read_table(SAMPLES / "adult_train.csv.gz").frame, test_fraction=0)
    # One column is redundant. scikit-learn's Cholesky solver would give up on it, so it is left out.
    X = np.delete(np.asarray(adult.X_train), adult.feature_names.index("education_num"), axis=1)
    X = np.ascontiguousarray((X - X.mean(axis=0)) / X.std(axis=0))
    X = np.delete(X, adult.feature_names.index("occupation = (gap)") - 1, axis=1)
    yield "Adult", X, adult.y_train.astype(float), adult.y_train
    yield "1,000,000 × 20", *made_up(1_000_000, 20)
    yield "20,000 × 784", *made_up(20_000, 784)


def _loss(model: Any, X: Array, y: Array) -> float:
    if hasattr(model, "predict_proba"):
        return float(log_loss(y, model.predict_proba(X)))
    return float(np.mean((model.predict(X) - y) ** 2))


def exact_fits() -> Iterator[str]:
    yield "| Fit | Data | `core` | scikit-learn's time ÷ ours | Its fastest solver at equal loss |"
    yield "|---|---|---|---|---|"
    for name, X, measured, classes in data_sets():
        lda = [LinearDiscriminantAnalysis(), LinearDiscriminantAnalysis(solver="lsqr")]
        logistic = [
            sk.LogisticRegression(C=np.inf, solver=solver, tol=1e-6, max_iter=999)
            for solver in ("newton-cholesky", "lbfgs")
        ]
        contests: list[tuple[str, Any, list[Any], Array]] = [
            ("Linear", LinearRegression(), [sk.LinearRegression(), sk.Ridge(alpha=1e-9)], measured),
            ("Logistic", LogisticRegression(), logistic, classes),
            ("Gaussian, shared", GaussianClassifier(), lda, classes),
            ("LDA", FisherLDA(), lda, classes),
        ]
        if name != "Adult":  # its classes have constant columns, where the libraries differ on purpose
            contests += [
                (
                    "Gaussian, per class",
                    GaussianClassifier(covariance="per_class"),
                    [QuadraticDiscriminantAnalysis()],
                    classes,
                ),
                ("Gaussian, diagonal", GaussianClassifier(covariance="diagonal"), [GaussianNB()], classes),
            ]
        for title, ours, theirs, y in contests:
            (own, _), *others = race(*(lambda m=model, X=X, y=y: m.fit(X, y) for model in (ours, *theirs)))  # type: ignore[misc]
            alike = [np.isclose(_loss(model, X, y), _loss(ours, X, y), rtol=1e-4) for model in theirs]
            assert alike[0], f"{title} on {name}: the two libraries disagree"
            seconds, fastest = min(
                (other for other, same in zip(others, alike, strict=True) if same), key=lambda pair: pair[0]
            )
            solver = type(fastest).__name__ if title == "Linear" else getattr(fastest, "solver", "")
            best = f"{seconds / own:.1f}x (`{solver}`)" if len(theirs) > 1 else ""
            yield f"| {title} | {name} | {own * 1e3:,.2f} ms | {others[0][0] / own:.1f}x | {best} |"


def per_row_descent() -> Iterator[str]:
    yield "| Per-row descent with a loss curve | `core` | `SGDClassifier.partial_fit` and `log_loss` ÷ ours |"
    yield "|---|---|---|"
    for n, d, epochs in ((500, 2, 100), (30_000, 100, 10), (20_000, 784, 5)):
        X, _, y = made_up(n, d)

        def ours(X: Array = X, y: Array = y, epochs: int = epochs) -> Array:
            model = LogisticRegression(solver="descent", batch_size=1, eta=3e-4, epochs=epochs)
            return model.fit(X, y).history_.train_loss

        def theirs(X: Array = X, y: Array = y, epochs: int = epochs) -> list[float]:
            model = sk.SGDClassifier(loss="log_loss", penalty=None, learning_rate="constant", eta0=3e-4)
            return [log_loss(y, model.partial_fit(X, y, classes=[0, 1]).predict_proba(X)) for _ in range(epochs)]

        (own, curve), (other, their_curve) = race(ours, theirs)
        assert np.isclose(curve[-1], their_curve[-1], rtol=0.02), "the two descents disagree"
        yield f"| {n:,} × {d}, {epochs} epochs | {own * 1e3:,.1f} ms | {other / own:.1f}x |"


def reading() -> Iterator[str]:
    yield "| Rows of 12 numbers and 2 categories | `read_table` | ÷ `pandas.read_csv` | `prepare` |"
    yield "|---|---|---|---|"
    for n in (100_000, 1_000_000):
        X, measured, classes = made_up(n, 11)
        frame = pd.DataFrame(X.round(5)).add_prefix("x")
        frame = frame.assign(
            size=measured.round(3),
            town=np.array(["north", "south"])[classes],
            bought=np.where(measured > 0, "yes", "no"),
        )
        raw = frame.to_csv(index=False).encode()
        (own, table), (other, plain) = race(
            lambda raw=raw: read_table(raw, name="a.csv"), lambda raw=raw: pd.read_csv(BytesIO(raw))
        )  # type: ignore[misc]
        pd.testing.assert_frame_equal(table.frame, plain)
        ((preparing, _),) = race(lambda table=table: prepare(table.frame))  # type: ignore[misc]
        yield f"| {n:,} ({len(raw) / 1e6:.0f} MB) | {own:.2f} s | {own / other:.2f}x | {preparing:.2f} s |"


warnings.filterwarnings("ignore", module="sklearn")
