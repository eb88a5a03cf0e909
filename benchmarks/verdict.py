"""The verdict on simulated data: how often it cries wolf, how often it names a fault, and whether its cures help."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from linear_playground.core import (
    Finding,
    FisherLDA,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    PoissonRegression,
)
from linear_playground.core.arrays import Array

Random = np.random.Generator
FRESH = 2_000  # rows of each case that the model never sees
SIZES = (20, 50, 200, 1_000, 10_000, 100_000)


@dataclass(frozen=True)
class Case:
    """The first n rows are for training."""

    model: Any
    X: Array
    y: Array
    n: int
    weights: Array | None = None

    def fitted(self) -> Any:
        return self.model.unfitted().fit(self.X[: self.n], self.y[: self.n], sample_weight=self.weights)

    def findings(self) -> list[Finding]:
        return [finding for finding in self.fitted().diagnosis_.model.findings if not finding.is_note]


def columns(rng: Random, n: int, d: int, kind: str | None = None) -> Array:
    kind = kind or rng.choice(["normal", "uniform", "skewed", "correlated", "flags"])
    X = rng.normal(size=(n + FRESH, d))
    if kind == "uniform":
        X = rng.uniform(0, 10, X.shape)
    elif kind == "skewed":
        X = np.exp(rng.uniform(0.4, 1) * X)
    elif kind == "correlated":
        X += rng.uniform(0.5, 2) * rng.normal(size=(len(X), 1))
    elif kind == "flags":
        X[:, ::2] = X[:, ::2] > rng.uniform(0, 1)
    return X


def signal(rng: Random, X: Array, size: float) -> Array:
    scores = (X - X.mean(axis=0)) / X.std(axis=0) @ (rng.uniform(0.3, 1, X.shape[1]) * rng.choice([-1, 1], X.shape[1]))
    return np.asarray(size * scores / scores.std())


def _sound_signal(rng: Random, n: int, noise: float, most: float, rows_each: int) -> tuple[Array, Array]:
    """From a signal that n rows can just show, or that explains 4%, up to a strong one."""
    d = int(rng.integers(1, max(1, min(30, n // rows_each)) + 1))
    X, least = columns(rng, n, d), noise * max(0.2, np.sqrt((25 + 2 * d) / n))
    return X, signal(rng, X, np.exp(rng.uniform(np.log(least), np.log(max(least, most)))))


def linear(rng: Random, n: int) -> Case:
    X, scores = _sound_signal(rng, n, 1, 20, 6)
    return Case(LinearRegression(), X, 5 + scores + rng.normal(size=len(X)), n)


def other_noise(rng: Random, n: int) -> Case:
    X, scores = _sound_signal(rng, n, 1, 10, 6)
    m = len(X)
    noises = rng.uniform(-1.7, 1.7, m), rng.standard_t(6, m) / 1.2, rng.gamma(3, size=m) / 1.7, rng.laplace(0, 0.7, m)
    return Case(LinearRegression(), X, scores + noises[rng.integers(4)], n)


def huber(rng: Random, n: int) -> Case:
    X, scores = _sound_signal(rng, n, 1.3, 10, 8)
    return Case(LinearRegression(loss="huber"), X, scores + rng.standard_t(4, len(X)), n)


def weighted_or_penalised(rng: Random, n: int) -> Case:
    case = linear(rng, n)
    if rng.random() < 0.5:
        return replace(case, weights=rng.integers(1, 5, n) * rng.choice([1, 1000]))
    return replace(case, model=LinearRegression(**{str(rng.choice(["l1", "l2"])): 0.01}))


def polynomial(rng: Random, n: int) -> Case:
    x, degree = rng.uniform(-1, 1, n + FRESH), int(rng.integers(2, 4 if n < 50 else 6))
    X = x[:, None] ** np.arange(1, degree + 1)
    return Case(LinearRegression(), X, signal(rng, X, rng.uniform(2, 6)) + rng.normal(size=len(X)), n)


def logistic(rng: Random, n: int) -> Case:
    X, scores = _sound_signal(rng, n, 2.3, 3, 20)
    return Case(LogisticRegression(), X, rng.random(len(X)) < expit(scores), n)


def many_classes(rng: Random, n: int) -> Case:
    X = columns(rng, n, int(rng.integers(2, max(2, min(10, n // 40)) + 1)))
    scores = np.column_stack([signal(rng, X, 1.5 if n > 50 else 2.5) for _ in range(2)])
    scores = np.column_stack([scores, -scores.sum(axis=1)])
    y = (softmax(scores, axis=1).cumsum(axis=1) < rng.random((len(X), 1))).sum(axis=1)
    return Case(LogisticRegression(), X, y, n)


def poisson(rng: Random, n: int) -> Case:
    X, scores = _sound_signal(rng, n, 0.5, 0.8, 10)
    return Case(PoissonRegression(), X, rng.poisson(np.exp(np.minimum(rng.uniform(1, 3) + scores, 30))), n)


def densities(rng: Random, n: int) -> Case:
    d, K = int(rng.integers(1, max(1, min(30, n // 15)) + 1)), 2 if n < 50 else int(rng.integers(2, 4))
    y, way = np.arange(n + FRESH) % K, rng.normal(size=d)
    X = rng.normal(size=(len(y), d)) + y[:, None] * way / np.linalg.norm(way) * rng.uniform(2 if n < 200 else 1, 3)
    kind = int(rng.integers(4))
    if kind >= 2:
        X *= 1 + 0.3 * y[:, None]
    models = FisherLDA(), *(GaussianClassifier(covariance=own) for own in ("shared", "per_class", "diagonal"))
    return Case(models[kind], X if kind == 3 else X @ (np.eye(d) + 0.2 * rng.normal(size=(d, d))), y, n)


def _plain(rng: Random, n: int, fewest: int = 1) -> tuple[Array, Array, Array]:
    """Columns, the first one standardised, and a straight signal."""
    X = columns(rng, n, int(rng.integers(fewest, max(fewest, min(8, n // 20)) + 1)), rng.choice(["normal", "uniform"]))
    return X, (X[:, 0] - X[:, 0].mean()) / X[:, 0].std(), signal(rng, X, 2)


def bent(rng: Random, n: int) -> Case:
    X, z, scores = _plain(rng, n)
    bend = [z**2, np.sin(2.5 * z), np.abs(z)][rng.integers(3) if n > 50 else 0]
    return Case(LinearRegression(), X, scores + 2 * bend / bend.std() + rng.normal(size=len(X)), n)


def logarithmic(rng: Random, n: int) -> Case:
    x = np.exp(rng.uniform(0, 4, n + FRESH))
    return Case(LinearRegression(), x[:, None], 4 * np.log(x) + rng.normal(size=len(x)), n)


def bent_odds(rng: Random, n: int) -> Case:
    X, z, scores = _plain(rng, n)
    model = LogisticRegression() if rng.random() < 0.7 else GaussianClassifier()
    return Case(model, X, rng.random(len(X)) < expit(scores / 2 + 1.8 * (z**2 - 1)), n)


def bent_counts(rng: Random, n: int) -> Case:
    X, z, scores = _plain(rng, n)
    return Case(PoissonRegression(), X, rng.poisson(np.exp(3 + scores / 6 - 0.5 * z**2)), n)


def crossed(rng: Random, n: int) -> Case:
    X, z, scores = _plain(rng, n, 2)
    other = (X[:, 1] - X[:, 1].mean()) / X[:, 1].std()
    return Case(LinearRegression(), X, scores + 2 * z * other + rng.normal(size=len(X)), n)


def fan(rng: Random, n: int) -> Case:
    X, _, scores = _plain(rng, n)
    if rng.random() < 0.5:
        return Case(LinearRegression(), X, np.exp(3 + scores / 3 + 0.3 * rng.normal(size=len(X))), n)
    return Case(LinearRegression(), X, scores + np.exp(0.4 * scores) * rng.normal(size=len(X)), n)


def stray_rows(rng: Random, n: int) -> Case:
    X, z, scores = _plain(rng, n)
    y, strays = scores + rng.normal(size=len(X)), max(1, int(n * rng.uniform(0.01, 0.05)))
    if rng.random() < 0.5:
        y[np.argsort(z[:n])[-strays:]] -= rng.uniform(12, 30)
    else:  # one row far out in a column, and on the wrong side of its trend
        X[0, 0] += 3 * np.sqrt(n) * X[:, 0].std()
        y[0] -= 15 * np.sign(z @ scores)
    return Case(LinearRegression(), X, y, n)


def near_copies(rng: Random, n: int) -> Case:
    X, z, scores = _plain(rng, n)
    copy = z + rng.uniform(0.02, 0.1) * rng.normal(size=len(X))
    return Case(LinearRegression(), np.column_stack([X, copy]), scores + rng.normal(size=len(X)), n)


def crowded(rng: Random, n: int) -> Case:
    if n <= 20:
        x = rng.uniform(0, 1, n + FRESH)
        X, y = (x[:, None] - 0.5) ** np.arange(1, 13), np.sin(2 * np.pi * x) + 0.25 * rng.normal(size=len(x))
        return Case(LinearRegression(), X, y, n)
    X = columns(rng, n, int(n * rng.uniform(0.65, 0.9)), "normal")
    return Case(LinearRegression(), X, signal(rng, X[:, :3], 1.5) + rng.normal(size=len(X)), n)


def held_tight(rng: Random, n: int) -> Case:
    X, _, scores = _plain(rng, n)
    if n >= 200 and rng.random() < 0.5:
        return Case(LogisticRegression(l2=rng.uniform(1, 10)), X, rng.random(len(X)) < expit(1.5 * scores), n)
    model = LinearRegression(l2=rng.uniform(3, 30)) if rng.random() < 0.5 else LinearRegression(l1=rng.uniform(3, 9))
    return Case(model, X, scores + rng.normal(size=len(X)), n)


def scattered(rng: Random, n: int) -> Case:
    X, _, scores = _plain(rng, n)
    return Case(PoissonRegression(), X, rng.poisson(np.exp(2.5 + scores / 4) * rng.gamma(2, 0.5, len(X))), n)


def line_on_counts(rng: Random, n: int) -> Case:
    X, _, scores = _plain(rng, n)
    return Case(LinearRegression(), X, rng.poisson(np.exp(0.5 + 0.6 * scores)), n)


def echoed(rng: Random, n: int) -> Case:
    y = np.arange(n + FRESH) % 2
    X = (rng.normal(size=len(y)) + 1.2 * y)[:, None] + 0.4 * rng.normal(size=(len(y), 10))
    return Case(GaussianClassifier(covariance="diagonal"), X, y, n)


def rare_class(rng: Random, n: int) -> Case:
    K = int(rng.integers(2, 4))
    y = np.where(np.arange(n + FRESH) % 25 == 0, K - 1, np.arange(n + FRESH) % (K - 1))
    X = rng.normal(size=(len(y), 2)) + np.column_stack([y == K - 1, 2 * (y == 0) * (K > 2)])
    return Case(LogisticRegression() if rng.random() < 0.5 else GaussianClassifier(), X, y, n)


def noise(rng: Random, n: int) -> Case:
    X, _, _ = _plain(rng, n)
    return Case(LinearRegression(), X, rng.normal(size=len(X)), n)


Family = Callable[[Random, int], Case]
SOUND: tuple[Family, ...] = (
    linear, other_noise, huber, weighted_or_penalised, polynomial, logistic, many_classes, poisson, densities,
)  # fmt: skip
# The finding that names each fault, and the rows between which it is plain to see.
FAULTS: dict[Family, tuple[str, int, int]] = {
    bent: ("curved", 20, 10**5),
    logarithmic: ("curved", 20, 10**5),
    bent_odds: ("curved", 200, 10**5),
    bent_counts: ("curved", 20, 10**5),
    crossed: ("interaction", 20, 10**5),
    fan: ("fanning", 200, 10**5),
    stray_rows: ("influential", 20, 10**5),
    near_copies: ("unstable", 20, 10**5),
    crowded: ("overfit", 20, 200),
    held_tight: ("overpenalised", 20, 10**5),
    scattered: ("overdispersed", 20, 10**5),
    line_on_counts: ("negative_counts", 50, 10**5),
    echoed: ("miscalibrated", 200, 10**5),
    rare_class: ("imbalanced", 200, 10**5),
    noise: ("no_skill", 20, 10**5),
}


def _fresh_loss(case: Case, kind: str) -> float:
    model, X, y = case.fitted(), case.X[case.n :], case.y[case.n :]
    if kind == "imbalanced":  # its cure trades loss for the rare class's rows
        return -float(np.mean([np.mean(model.predict(X)[y == k] == k) for k in model.classes_]))
    if isinstance(model, LinearRegression) or kind == "negative_counts":
        return float(np.mean((model.predict(X) - y) ** 2))
    return float(model.mean_loss(X, y))


def cure_helps(case: Case, finding: Finding) -> bool | None:
    """Does the first cure that aims at the loss lower it on fresh rows? None where there is no such cure."""
    cure = next((cure for cure in finding.cures if cure.action not in ("robust_errors", "threshold", "drop")), None)
    if cure is None or (cure.action == "log_target" and cure is not finding.cures[0]):
        return None
    X, n, own = case.X, case.n, case.X[:, list(cure.columns)]
    before = _fresh_loss(case, finding.kind)
    if cure.action == "log_target":
        logs = replace(case, y=np.log(case.y + (cure.value == "log1p")))
        model = logs.fitted()
        means = np.exp(model.predict(X[n:])) * np.mean(np.exp(logs.y[:n] - model.predict(X[:n])))
        return bool(np.mean((means - (cure.value == "log1p") - case.y[n:]) ** 2) < before)
    if cure.action == "fix":
        cured = replace(case, model=replace(case.model, **finding.fix))
    elif cure.action == "model":
        cured = replace(case, model=PoissonRegression() if cure.value == "poisson" else LogisticRegression())
    elif cure.action == "leave_out":
        cured = Case(case.model, np.delete(X, cure.rows, axis=0), np.delete(case.y, cure.rows), n - len(cure.rows))
    elif cure.action == "lower_degree":
        cured = replace(case, X=X[:, : int(cure.value or 1)])
    elif cure.action == "higher_degree":
        cured = replace(case, X=np.hstack([(X - X.mean(axis=0)) ** k for k in range(1, int(cure.value or 2) + 1)]))
    elif cure.action == "log":
        cured = replace(case, X=np.hstack([np.delete(X, cure.columns, axis=1), np.log(np.maximum(own, 1e-9))]))
    else:
        cured = replace(case, X=np.column_stack([X, own[:, 0] * own[:, -1]]))
    return _fresh_loss(cured, finding.kind) < before


def cases(family: Family, sizes: tuple[int, ...], each: int, seed: int) -> Iterator[Case]:
    """`each` cases of each size, and fewer of the large ones."""
    for n in sizes:
        for turn in range(each if n <= 1_000 else max(1, each * 2_000 // n)):
            yield family(np.random.default_rng([seed, n, turn, *family.__name__.encode()]), n)


def false_alarms(family: Family, sizes: tuple[int, ...], each: int, seed: int) -> list[tuple[int, list[str]]]:
    """For each case, its rows and the kinds that were found."""
    return [(case.n, [finding.kind for finding in case.findings()]) for case in cases(family, sizes, each, seed)]


def catches(family: Family, sizes: tuple[int, ...], each: int, seed: int) -> list[tuple[int, bool, bool | None]]:
    """For each case, its rows, whether the fault was named, and whether the cure helped."""
    kind, fewest, most = FAULTS[family]
    found = []
    for case in cases(family, tuple(n for n in sizes if fewest <= n <= most), each, seed):
        finding = next((finding for finding in case.findings() if finding.kind == kind), None)
        found.append((case.n, finding is not None, finding and cure_helps(case, finding)))
    return found


def _by_size(outcomes: list[tuple[int, bool]], sizes: tuple[int, ...]) -> str:
    groups = [[hit for rows, hit in outcomes if rows == n] for n in sizes]
    cells = [f"{sum(group)}/{len(group)}" if group else "" for group in groups]
    return f"{' | '.join(cells)} | {np.mean([hit for _, hit in outcomes]):.1%}"


def _head(first: str, last: str, sizes: tuple[int, ...]) -> Iterator[str]:
    yield f"| {first} | {' | '.join(f'{n:,} rows' for n in sizes)} | All | {last} |"
    yield "|---" * (len(sizes) + 3) + "|"


def sound_models(each: int = 40, seed: int = 0, sizes: tuple[int, ...] = SIZES) -> Iterator[str]:
    yield from _head("Well-specified, with a Model finding", "Kinds", sizes)
    everything = []
    for family in SOUND:
        found = false_alarms(family, sizes, each, seed)
        outcomes = [(n, bool(kinds)) for n, kinds in found]
        counted = Counter(kind for _, kinds in found for kind in kinds)
        everything += outcomes
        listed = ", ".join(f"{kind} {times}" for kind, times in counted.items())
        yield f"| {family.__name__} | {_by_size(outcomes, sizes)} | {listed} |"
    yield f"| All | {_by_size(everything, sizes)} | |"


def faulty_models(each: int = 20, seed: int = 0, sizes: tuple[int, ...] = SIZES) -> Iterator[str]:
    yield from _head("Fault, named", "The cure helps on fresh rows", sizes)
    everything = []
    for family in FAULTS:
        everything += (found := catches(family, sizes, each, seed))
        yield f"| {family.__name__} | {_caught(found, sizes)} |"
    yield f"| All | {_caught(everything, sizes)} |"


def _caught(found: list[tuple[int, bool, bool | None]], sizes: tuple[int, ...]) -> str:
    helped = [helps for _, _, helps in found if helps is not None]
    return f"{_by_size([(n, named) for n, named, _ in found], sizes)} | {sum(helped)}/{len(helped)}"
