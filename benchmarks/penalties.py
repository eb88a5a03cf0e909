"""Penalised fits against scikit-learn, and against skglm and glum where they are installed.

Each rival is timed at the loosest tolerance at which its penalised loss is within GAP of ours.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn import linear_model as sk

from linear_playground.core import LinearRegression, LogisticRegression, PoissonRegression, path, tune
from linear_playground.core.arrays import Array
from linear_playground.core.selection.steps import finish

from .library import clock, floor, race

GAP = 1e-6
TOLERANCES = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10)
SIZES = ((442, 10), (2_000, 100), (200_000, 50), (20_000, 500))
Rival = Callable[[float], Any]  # given a tolerance


def made_up(n: int, d: int) -> tuple[Array, Array, Array, Array]:
    """Correlated, standardised columns, of which a fifth matter; a centred measurement, classes and counts."""
    rng = np.random.default_rng(n + d)
    X = rng.normal(size=(n, d)) + 0.5 * rng.normal(size=(n, 1))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    score = X[:, : d // 5] @ rng.normal(size=d // 5)
    score /= score.std()
    y = 2 * score + rng.normal(size=n)
    return X, y - y.mean(), (2 * score + rng.logistic(size=n) > 0).astype(int), rng.poisson(np.exp(1 + 0.6 * score))


def optional(name: str) -> Any:
    return import_module(name) if find_spec(name) else None


def _loosest(group: dict[str, Rival], excess: Callable[[Any], float]) -> dict[str, Callable[[], Any]]:
    """Each rival at the first tolerance that is enough. One that falls far behind an earlier one is given up."""
    ready: dict[str, Callable[[], Any]] = {}
    best = np.inf
    for name, run in group.items():
        for tolerance in TOLERANCES:
            began = clock()
            result, seconds = run(tolerance), clock() - began
            if seconds > max(1.5 * best, 0.2):
                break
            if excess(result) < GAP:
                ready[name], best = partial(run, tolerance), min(best, seconds)
                break
    return ready


def _ratios(
    ours: Callable[[], Any], groups: list[dict[str, Rival]], excess: Callable[[Any], float]
) -> tuple[float, str]:
    """Our time, and cells with it and, for each group, the time of its fastest rival over ours."""
    ready = [_loosest(group, excess) for group in groups]
    own, *others = (
        seconds for seconds, _ in race(ours, *(run for group in ready for run in group.values()), warm=True)
    )
    cells = [f"{own * 1e3:,.1f} ms"]
    for group, runners in zip(groups, ready, strict=True):
        times = {name: others.pop(0) for name in runners}
        if not times:
            cells.append("not as low" if group else "–")
            continue
        fastest = min(times, key=times.__getitem__)
        cells.append(f"{times[fastest] / own:.1f}x (`{fastest}`)" if len(group) > 1 else f"{times[fastest] / own:.1f}x")
    return own, " | ".join(cells)


def _lasso_path(n: int, d: int) -> str:
    X, y, _, _ = made_up(n, d)
    # On the large tables their paths take minutes.
    skglm, glum = (optional("skglm"), optional("glum")) if X.size < 1e6 else (None, None)
    values = path(LinearRegression(), X, y).values[0] * np.logspace(0, -3, 100)  # lasso_path's own range
    gram, cross = X.T @ X / n, X.T @ y / n

    def objectives(coefs: Array) -> Array:
        return y @ y / n + ((coefs @ gram - 2 * cross) * coefs).sum(axis=1) + values * np.abs(coefs).sum(axis=1)

    def by_skglm(tol: float) -> Array:
        return skglm.Lasso(tol=tol, fit_intercept=False).path(X, y, values / 2)[1].T

    def by_glum(tol: float) -> Array:
        settings = {"alpha": list(values / 2), "alpha_search": True, "l1_ratio": 1, "gradient_tol": tol}
        return glum.GeneralizedLinearRegressor(**settings).fit(X, y).coef_path_

    ours = partial(path, LinearRegression(), X, y, "l1", values)
    lowest = objectives(ours().coefs)
    groups: list[dict[str, Rival]] = [
        {"lasso_path": lambda tol: sk.lasso_path(X, y, alphas=values / 2, tol=tol)[1].T},
        {"skglm": by_skglm} if skglm else {},
        {"glum": by_glum} if glum else {},
    ]
    own, cells = _ratios(ours, groups, lambda coefs: float((objectives(coefs) / lowest - 1).max()))
    return f"{cells} | {floor(X)[0] / own:.0%}"


def lasso_paths() -> Iterator[str]:
    yield "| A lasso path of 100 values | `core` | `lasso_path` ÷ ours | skglm | glum | XᵀX alone, of our time |"
    yield "|---|---|---|---|---|---|"
    for n, d in SIZES:
        yield f"| {n:,} × {d} | {_lasso_path(n, d)} |"


def _tuning(n: int, d: int) -> str:
    X, y, _, _ = made_up(n, d)
    fold = np.arange(n) % 10
    splits = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(10)]
    values = path(LinearRegression(), X, y).values[0] * np.logspace(0, -3, 100)
    # LassoCV does not rescale a fold, so neither does this model.
    ours = partial(tune, LinearRegression(scale="none"), X, y, "l1", values, fold)
    (own, found), (other, theirs) = race(
        ours, lambda: sk.LassoCV(alphas=values / 2, cv=splits).fit(X, y), warm=n > SIZES[0][0]
    )
    assert np.allclose(found.losses, np.average(theirs.mse_path_, axis=1, weights=np.bincount(fold)), rtol=5e-3)
    return f"{own * 1e3:,.1f} ms | {other / own:.1f}x"


def tunings() -> Iterator[str]:
    yield "| Ten folds, 100 values of l1 | `core` | `LassoCV` ÷ ours |"
    yield "|---|---|---|"
    for n, d in SIZES:
        yield f"| {n:,} × {d} | {_tuning(n, d)} |"


def _fit(model: Any, X: Array, y: Array, groups: list[dict[str, Callable[[float], Any]]]) -> str:
    """The groups hold makers of estimators, which take a tolerance."""
    problem = model.pose(X, y)
    lowest = model.fit(X, y).history_.objective[-1]

    def excess(fit: Any) -> float:
        user = np.column_stack([np.atleast_1d(fit.intercept_), np.atleast_2d(fit.coef_)]).reshape(problem.shape)
        return float(problem.objective(problem.design.from_user(user)) / lowest - 1)

    rivals: list[dict[str, Rival]] = [
        {name: lambda tol, make=make: make(tol).fit(X, y) for name, make in group.items()} for group in groups
    ]
    return _ratios(lambda: model.fit(X, y), rivals, excess)[1]


def _sparse_logistic(X: Array, y: Array) -> str:
    skglm, glum = optional("skglm"), optional("glum")
    l1 = 0.02 * LogisticRegression().pose(X, y).largest_l1
    own = {"C": 1 / (l1 * len(y)), "l1_ratio": 1, "max_iter": 1000, "random_state": 0}
    # liblinear penalises the intercept, unless its column is made large.
    solvers = {"liblinear": {"intercept_scaling": 100}, "saga": {}}
    groups = [
        {
            name: lambda t, name=name: sk.LogisticRegression(solver=name, tol=t, **own, **solvers[name])
            for name in solvers
        },
        {"skglm": lambda t: skglm.SparseLogisticRegression(alpha=l1, tol=t)} if skglm else {},
        {"glum": lambda t: _glum(glum, "binomial", l1, 1, t)} if glum else {},
    ]
    return _fit(LogisticRegression(l1=l1), X, y, groups)


def _glum(glum: Any, family: str, alpha: float, l1_ratio: float, tolerance: float) -> Any:
    return glum.GeneralizedLinearRegressor(family=family, alpha=alpha, l1_ratio=l1_ratio, gradient_tol=tolerance)


def _poisson(X: Array, y: Array, sparse: bool) -> str:
    skglm, glum = optional("skglm"), optional("glum")
    strength = 0.02 * PoissonRegression().pose(X, y).largest_l1 if sparse else 0.01
    alpha = strength / 2 if sparse else strength  # the others halve the deviance, and the L2 penalty

    def by_skglm(tol: float) -> Any:
        penalty = skglm.penalties.L1_plus_L2(alpha, float(sparse))
        return skglm.GeneralizedLinearEstimator(skglm.datafits.Poisson(), penalty, skglm.solvers.ProxNewton(tol=tol))

    solvers = () if sparse else ("lbfgs", "newton-cholesky")  # PoissonRegressor has no L1
    groups = [
        {name: lambda t, name=name: sk.PoissonRegressor(alpha=alpha, solver=name, tol=t) for name in solvers},
        {"skglm": by_skglm} if skglm else {},
        {"glum": lambda t: _glum(glum, "poisson", alpha, float(sparse), t)} if glum else {},
    ]
    return _fit(
        PoissonRegression(l1=strength) if sparse else PoissonRegression(l2=strength), X, y.astype(float), groups
    )


def _ridge_logistic(X: Array, y: Array) -> str:
    own = {"C": 1 / (2 * 0.01 * len(y)), "max_iter": 1000}
    solvers = ("lbfgs", "newton-cg")
    group = {name: lambda t, name=name: sk.LogisticRegression(solver=name, tol=t, **own) for name in solvers}
    return _fit(LogisticRegression(l2=0.01), X, y, [group, {}, {}])


def _other_shapes() -> Iterator[str]:
    X, measured, classes, _ = made_up(200, 3_000)
    ridge = _fit(LinearRegression(l2=0.1), X, measured, [{"Ridge": lambda _: sk.Ridge(alpha=0.1 * 200)}, {}, {}])
    yield f"| Linear, L2 | 200 × 3000 | {ridge} |"
    yield f"| Logistic, L2 | 200 × 3000 | {_ridge_logistic(X, classes)} |"
    X, measured, _, _ = made_up(3_000, 200)
    yield f"| Five classes, L2 | 3,000 × 200 | {_ridge_logistic(X, np.digitize(measured, [-2, -0.6, 0.6, 2]))} |"


def sparse_fits() -> Iterator[str]:
    yield "| Fit | Data | `core` | scikit-learn's fastest ÷ ours | skglm | glum |"
    yield "|---|---|---|---|---|---|"
    for n, d in SIZES:
        X, _, classes, counts = made_up(n, d)
        yield f"| Logistic, L1 | {n:,} × {d} | {_sparse_logistic(X, classes)} |"
        yield f"| Poisson, L2 | {n:,} × {d} | {_poisson(X, counts, sparse=False)} |"
        yield f"| Poisson, L1 | {n:,} × {d} | {_poisson(X, counts, sparse=True)} |"
    yield from _other_shapes()


def slider() -> Iterator[str]:
    yield "| A new penalty on 442 × 10, posed already | l1 | l2 |"
    yield "|---|---|---|"
    X, measured, classes, counts = made_up(442, 10)
    for name, model, y in [
        ("Linear", LinearRegression(), measured),
        ("Huber", LinearRegression(loss="huber"), measured),
        ("Logistic", LogisticRegression(), classes),
        ("Poisson", PoissonRegression(), counts),
    ]:
        posed = model.pose(X, y)
        runs = [lambda p=posed, m=model, s=s: finish(m.train(p.penalised(**{s: 0.01}))) for s in ("l1", "l2")]
        yield f"| {name} | {' | '.join(f'{seconds * 1e3:.2f} ms' for seconds, _ in race(*runs))} |"


for rival in ("skglm", "glum"):
    warnings.filterwarnings("ignore", module=rival)
