"""Things in a table that would mislead a model, each with the `prepare` settings that cure it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, spread_out
from ..finding import Finding
from ..words import Text, joined, together
from .columns import Column, is_number, numbers
from .features import Category
from .gaps import Codes, column_code, without_codes
from .labels import find_levels

CODES = {-1e30, -888.0, -777.0, -200.0, -100.0, -99.9, -99.99, -999.9, -999.99, -999.25, 999.9, 9999.9} | {
    sign * (10.0**digits - 1) for sign in (1, -1) for digits in range(1, 10)
} - {9.0}
FEW_ROWS = 5
ROUNDING = 2e-3  # what an exact sum may miss by, in the target's standard deviations


def gap_codes(tables: Sequence[pd.DataFrame], codes: Codes, already: Sequence[str]) -> Finding | None:
    """The tables are the training table and any test table. A code may stand in only one of them."""
    found: dict[str, list[float]] = {}
    parts = [without_codes(table, codes)[0] for table in tables]
    for name in parts[0].columns:
        columns = [part[name] for part in parts if is_number(part[name])]
        if is_number(parts[0][name]) and (suspects := _suspected_codes(columns)):
            found[name] = suspects
    if not found:
        return None
    named = [column_code(name, code) for name, suspects in found.items() for code in suspects]
    return Finding(
        "gap_code",
        Text(
            "{codes} in {columns} lies far from all other values, and looks like a code for a gap. Taken as a "
            "measurement, it distorts the fit.",
            codes=joined(f"{code:g}" for code in sorted(set().union(*found.values()))),
            columns=list(found),
        ),
        {"column_gap_codes": list(dict.fromkeys([*already, *named]))},
    )


def _suspected_codes(parts: list["pd.Series"]) -> list[float]:
    ends = {float(end) for part in parts for end in (part.min(), part.max()) if end in CODES}
    if not ends:
        return []
    column = pd.concat(parts, ignore_index=True)
    suspects = []
    for code in sorted(ends):
        rest = column[~column.isin([code, *(other for other in CODES if other <= -99)])].dropna()
        if rest.nunique() < 2:
            continue
        low, high = float(rest.min()), float(rest.max())
        if max(low - code, code - high) > high - low or (code < 0 <= low and (column == code).sum() > 1):
            suspects.append(code)
    return suspects


def date_order(frame: pd.DataFrame, columns: dict[str, Column]) -> Finding | None:
    for name in (column.name for column in columns.values() if column.role == "date" and column.distinct > 2):
        dates = frame[name].dropna()
        if dates.is_monotonic_increasing or dates.is_monotonic_decreasing:
            risk = Text(
                "The rows are in date order (“{column}”). A random split tests on rows whose neighbours in time were "
                "trained on, which flatters the model.",
                column=name,
            )
            if dates.is_monotonic_increasing:
                split, cure = "last", Text("Testing on the last rows, the newest, shows how it forecasts.")
            else:
                split, cure = "first", Text("Testing on the first rows, the newest, shows how it forecasts.")
            return Finding("date_order", together(risk, cure), {"split": split})
    return None


def repeats(originals: Array, kept_together: bool) -> Finding:
    copies = int(np.count_nonzero(originals != np.arange(len(originals))))
    message = Text(
        "{copies} of the {rows} rows are copies of others, too many to be chance. Each counts as new evidence, so the "
        "fit looks surer than it is.",
        copies=copies,
        rows=len(originals),
    )
    if kept_together:
        message = together(
            message, Text("The copies of a row stay on one side of the split, so that no test row was trained on.")
        )
    return Finding("repeats", message, {"drop_repeats": True})


def leak(
    frame: pd.DataFrame,
    rows: Array,
    features: Sequence[str],
    y: Array,
    classes: bool,
    without: Callable[[list[str]], dict[str, Any]],
) -> Finding | None:
    """Does one feature, or a sum of a few, give the target away?

    `y` is the target of these rows. `without` gives the settings that leave some columns out.
    """
    some = spread_out(len(rows), 2_000)
    if len(features) < 2 or len(some) < 20:
        return None
    sample = frame.iloc[rows[some]]
    telling = [name for name in features if _gives_away(sample[name], y[some], classes)]
    message = Text(
        "{columns} alone predicts the target almost perfectly. If it is derived from the target, or is only known "
        "afterwards, the scores are too good to be true.",
        columns=telling,
    )
    if not telling and not classes:
        telling = _parts(sample[[name for name in features if is_number(sample[name])]], y[some])
        message = Text(
            "{columns} together give the target exactly. If they are its parts, or are only known afterwards, the "
            "scores are too good to be true.",
            columns=telling,
        )
    if not telling or len(telling) == len(features):
        return None
    return Finding("leak", message, without(telling))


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


def rare_levels(categories: Sequence[Category], rows: int) -> Finding | None:
    rare = [
        f"{c.name} = {level}"
        for c in categories
        for level, n in c.sizes.items()
        if n < FEW_ROWS and level != c.commonest
    ]
    if not rare or rows < 30:
        return None
    return Finding(
        "rare_levels",
        Text(
            "{number:#level} with fewer than {rows} training rows ({levels}) would get weights that are mostly chance. "
            "Pooling such levels steadies them.",
            number=len(rare),
            rows=FEW_ROWS,
            levels=rare,
        ),
        {"pool_below": FEW_ROWS},
    )
