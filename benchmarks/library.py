"""`core` against scikit-learn: the same data, timed in turns, and checked to reach the same answer."""

import os
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from time import perf_counter, process_time, sleep
from typing import Any

import numpy as np
import pandas as pd
from openpyxl import Workbook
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


def race(*runners: Callable[[], Any], warm: bool = False) -> list[tuple[float, Any]]:
    """Each runner's median time and its result. They take three turns, so that all meet the same machine.

    A runner that has had a second takes no more. `warm` says that imports and compiling are behind them all.
    """
    results = [None if warm else run() for run in runners]
    times: list[list[float]] = [[] for _ in runners]
    for _ in range(3):
        for place, (run, seconds) in enumerate(zip(runners, times, strict=True)):
            if sum(seconds) > 1:
                continue
            if clock is perf_counter:
                sleep(0.12)  # NumPy's and SciPy's BLAS threads spin after a call, and would slow the next runner
            end = clock() + 0.03
            while (began := clock()) < end:
                results[place] = run()
                seconds.append(clock() - began)
    return [(float(np.median(seconds)), result) for seconds, result in zip(times, results, strict=True)]


def floor(X: Array) -> list[float]:
    """The seconds that XᵀX takes alone, and one copy of X."""
    return [seconds for seconds, _ in race(lambda: X.T @ X, X.copy, warm=True)]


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
        return float(-np.log(model.predict_proba(X)[np.arange(len(y)), y]).mean())
    return float(np.mean((model.predict(X) - y) ** 2))


def _contests(name: str, measured: Array, classes: Array) -> Iterator[tuple[dict[str, Any], dict[str, Any], Array]]:
    """Our models, their rivals with the usual one first, and the target."""
    linear = {"LinearRegression": sk.LinearRegression(), "Ridge": sk.Ridge(alpha=1e-9)}
    yield {"Linear": LinearRegression()}, linear, measured
    logistic = {
        solver: sk.LogisticRegression(C=np.inf, solver=solver, tol=1e-6, max_iter=999)
        for solver in ("newton-cholesky", "lbfgs")
    }
    yield {"Logistic": LogisticRegression()}, logistic, classes
    lda = {solver: LinearDiscriminantAnalysis(solver=solver) for solver in ("svd", "lsqr")}
    yield {"Gaussian, shared": GaussianClassifier(), "LDA": FisherLDA()}, lda, classes
    if name != "Adult":  # its classes have constant columns, where the libraries differ on purpose
        per_class, diagonal = GaussianClassifier(covariance="per_class"), GaussianClassifier(covariance="diagonal")
        yield {"Gaussian, per class": per_class}, {"QDA": QuadraticDiscriminantAnalysis()}, classes
        yield {"Gaussian, diagonal": diagonal}, {"GaussianNB": GaussianNB()}, classes


def exact_fits() -> Iterator[str]:
    yield (
        "| Fit | Data | `core` | scikit-learn's time ÷ ours | Its fastest solver at equal loss "
        "| XᵀX alone, of our time | One copy of X |"
    )
    yield "|---|---|---|---|---|---|---|"
    for place, (name, X, measured, classes) in enumerate(data_sets()):
        product, copy = floor(X)
        some = slice(None, None, 1 + X.size // 2_000_000)  # enough rows to compare losses on
        for ours, theirs, y in _contests(name, measured, classes):
            models = ours | theirs
            raced = race(*(partial(model.fit, X, y) for model in models.values()), warm=place > 0)
            times = {title: seconds for title, (seconds, _) in zip(models, raced, strict=True)}
            losses = {title: _loss(model, X[some], y[some]) for title, model in models.items()}
            for title in ours:
                own, usual = times[title], next(iter(theirs))
                alike = [rival for rival in theirs if np.isclose(losses[rival], losses[title], rtol=1e-4)]
                assert usual in alike, f"{title} on {name}: the two libraries disagree"
                fastest = min(alike, key=times.__getitem__)
                best = f"{times[fastest] / own:.1f}x (`{fastest}`)" if len(theirs) > 1 else ""
                shares = ["" if "diagonal" in title else f"{product / own:.0%}", f"{copy / own:.0%}"]
                cells = [title, name, f"{own * 1e3:,.2f} ms", f"{times[usual] / own:.1f}x", best, *shares]
                yield f"| {' | '.join(cells)} |"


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

        (own, curve), (other, their_curve) = race(ours, theirs, warm=n > 500)
        assert np.isclose(curve[-1], their_curve[-1], rtol=0.02), "the two descents disagree"
        yield f"| {n:,} × {d}, {epochs} epochs | {own * 1e3:,.1f} ms | {other / own:.1f}x |"


def _shop(n: int) -> pd.DataFrame:
    X, measured, classes = made_up(n, 11)
    town, bought = np.array(["north", "south"])[classes], np.where(measured > 0, "yes", "no")
    return pd.DataFrame(X.round(5)).add_prefix("x").assign(size=measured.round(3), town=town, bought=bought)


def _workbook(frame: pd.DataFrame) -> bytes:
    book, saved = Workbook(write_only=True), BytesIO()
    sheet = book.create_sheet()
    for row in [list(frame), *frame.to_numpy().tolist()]:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def reading() -> Iterator[str]:
    yield "| Rows of 12 numbers and 2 categories | `read_table` | ÷ pandas' time for the clean file | `prepare` |"
    yield "|---|---|---|---|"
    header, rows = _shop(100_000).to_csv(index=False).encode().split(b"\n", 1)
    header += b"\n"
    for copies in (1, 10):
        raw = header + rows * copies
        (own, table), (other, plain) = race(partial(read_table, raw), lambda raw=raw: pd.read_csv(BytesIO(raw)))  # type: ignore[misc]
        pd.testing.assert_frame_equal(table.frame, plain)
        ((preparing, _),) = race(partial(prepare, table.frame))
        yield f"| {len(plain):,} ({len(raw) / 1e6:.0f} MB) | {own:.2f} s | {own / other:.2f}x | {preparing:.2f} s |"
    for title, raw in (
        ("a footer", header + rows * 10 + b"Source: a survey\n"),
        ("blank lines, comments and repeated headers", (header + rows + b"\n# checked\n") * 10),
    ):
        ((own, table),) = race(partial(read_table, raw), warm=True)
        pd.testing.assert_frame_equal(table.frame, plain)
        yield f"| The same, with {title} | {own:.2f} s | {own / other:.2f}x | |"
    book = _workbook(_shop(50_000))
    (own, table), (other, plain) = race(
        partial(read_table, book), lambda: pd.read_excel(BytesIO(book), engine="calamine")
    )
    pd.testing.assert_frame_equal(table.frame, plain)
    yield f"| 50,000 in a workbook; pandas with calamine | {own:.2f} s | {own / other:.2f}x | |"


warnings.filterwarnings("ignore", module="sklearn")
