"""Things in a table that would mislead a model, each with the `prepare` settings that cure it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Array, spread_out
from ..finding import Finding
from ..words import count, listing
from .columns import Column, is_number, numbers
from .labels import find_levels

CODES = {-1e30, -888.0, -777.0, -200.0, -100.0, -99.9, -99.99, -999.9, -999.99, -999.25, 999.9, 9999.9} | {
    sign * (10.0**digits - 1) for sign in (1, -1) for digits in range(1, 10)
} - {9.0}
FEW_ROWS = 5
ROUNDING = 2e-3  # what an exact sum may miss by, in the target's standard deviations


def gap_codes(frame: pd.DataFrame, known: Sequence[float]) -> Finding | None:
    found: dict[str, float] = {}
    for name, column in frame.items():
        for code in {column.min(), column.max()} & CODES if is_number(column) else ():
            rest = column[~column.isin([code, *(other for other in CODES if other <= -99)])].dropna()
            if rest.nunique() < 2:
                continue
            low, high = float(rest.min()), float(rest.max())
            apart = max(low - code, code - high) > high - low
            if apart or (code < 0 <= low and (column == code).sum() > 1):
                found[str(name)] = float(code)
    if not found:
        return None
    codes = sorted(set(found.values()))
    return Finding(
        "gap_code",
        f"{' and '.join(f'{code:g}' for code in codes)} in {listing(found)} lies far from all other values, and looks "
        "like a code for a gap. Taken as a measurement, it distorts the fit.",
        {"gap_codes": sorted({*known, *codes})},
    )


def date_order(frame: pd.DataFrame, columns: dict[str, Column]) -> Finding | None:
    for name in (column.name for column in columns.values() if column.role == "date" and column.distinct > 2):
        dates = frame[name].dropna()
        if dates.is_monotonic_increasing or dates.is_monotonic_decreasing:
            split = "last" if dates.is_monotonic_increasing else "first"
            return Finding(
                "date_order",
                f"The rows are in date order (“{name}”). A random split tests on rows whose neighbours in time were "
                f"trained on, which flatters the model. Testing on the {split} rows, the "
                "newest, shows how it forecasts.",
                {"split": split},
            )
    return None


def leak(frame: pd.DataFrame, rows: Array, features: Sequence[str], y: Array, classes: bool) -> Finding | None:
    """Does one feature, or a sum of a few, give the target away? `y` is the target of these rows."""
    some = spread_out(len(rows), 2_000)
    if len(features) < 2 or len(some) < 20:
        return None
    sample = frame.iloc[rows[some]]
    telling = [name for name in features if _gives_away(sample[name], y[some], classes)]
    claim = "alone predicts the target almost perfectly. If it is derived from the target, or is"
    if not telling and not classes:
        telling = _parts(sample[[name for name in features if is_number(sample[name])]], y[some])
        claim = "together give the target exactly. If they are its parts, or are"
    if not telling or len(telling) == len(features):
        return None
    return Finding(
        "leak",
        f"{listing(telling)} {claim} only known afterwards, the scores are too good to be true.",
        {"features": [name for name in features if name not in telling]},
    )


def _gives_away(column: "pd.Series", y: Array, classes: bool) -> bool:
    if is_number(column):
        x = numbers(column)
        known = ~np.isnan(x)
        x, y = x[known], y[known]
        if known.mean() < 0.5 or not np.ptp(x) or not np.ptp(y):
            return False
        if not classes:
            return bool(np.corrcoef(x, y)[0, 1] ** 2 > 0.995)
        # Sorted by a leaking number, the classes come in unbroken runs. Ties are ordered both ways.
        return all(np.count_nonzero(np.diff(y[np.lexsort((tie, x))])) < len(np.unique(y)) for tie in (y, -y))
    groups = find_levels(column)[1]
    if len(np.unique(groups)) > len(y) / 5 or not np.ptp(y):
        return False
    by_level = pd.Series(y).groupby(groups)
    left = (by_level.transform("nunique") > 1).mean() if classes else (y - by_level.transform("mean")).var() / y.var()
    return bool(left < 0.005)


def _parts(table: pd.DataFrame, y: Array) -> list[str]:
    """The few columns of which the target is a weighted sum, but for rounding."""
    if not 2 <= table.shape[1] <= 200:
        return []
    X = np.column_stack([numbers(column) for _, column in table.items()])
    full = np.isfinite(X).all(axis=1)
    X, y = X[full], y[full]
    if len(y) < X.shape[1] + 10 or not np.ptp(y):
        return []
    Z, y = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0), X.std(axis=0), np.inf), (y - y.mean()) / y.std()

    def fit(columns: list[int]) -> tuple[Array, float]:
        weights = np.linalg.lstsq(Z[:, columns], y, rcond=1e-9)[0]
        return np.abs(weights), float(np.std(y - Z[:, columns] @ weights))

    sizes, left = fit(list(range(Z.shape[1])))
    parts = [int(j) for j in np.argsort(sizes) if sizes[j] > max(10 * left, 1e-6)]
    if left > ROUNDING or len(parts) > 12:
        return []
    for j in parts.copy():  # redundant columns share the weight of the real parts, and can be done without
        if fit(rest := [k for k in parts if k != j])[1] <= ROUNDING:
            parts = rest
    return list(table.columns[sorted(parts)])


def rare_levels(X: Array, names: Sequence[str], numeric: Sequence[int]) -> Finding | None:
    levels = np.setdiff1d(np.arange(len(names)), numeric)
    rare = [names[j] for j in levels if X[:, j].sum() < FEW_ROWS]
    if not rare or len(X) < 30:
        return None
    return Finding(
        "rare_levels",
        f"{count(len(rare), 'level')} with fewer than {FEW_ROWS} training rows ({listing(rare, 3)}) would get weights "
        "that are mostly chance. Pooling such levels steadies them.",
        {"pool_below": FEW_ROWS},
    )
