"""From a table to training and test matrices, with a note on each choice made on the way."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Array, named
from ..errors import DataError, check_choice, check_number
from ..findings.finding import Finding
from ..words import count, listing
from . import cautions
from .columns import USEFUL, Column, default_features, describe, guess_target, is_number, numbers
from .dataset import Dataset, matched
from .encoding import GAP, Category, Encoder, Number
from .splitting import FEWEST_TO_SPLIT, held_out
from .target import Target, learn_target

TASKS = ("regression", "classification")


def prepare(
    frame: pd.DataFrame,
    target: str | None = None,
    task: str | None = None,
    *,
    features: Sequence[str] | None = None,
    positive: object = None,
    degree: int = 1,
    gaps: str = "fill",
    test: pd.DataFrame | None = None,
    test_fraction: float | None = None,
    split: str = "random",
    split_seed: int = 0,
    gap_codes: Sequence[float] = (),
    pool_below: int = 0,
    columns: dict[str, Column] | None = None,
) -> Dataset:
    """Choose, split and encode. What is left as None is guessed; `columns` is `describe(frame)`, if known."""
    check_number("degree", degree, 1, 30, whole=True)
    check_choice("gaps", gaps, ("fill", "drop"))
    check_choice("split", split, ("random", "last", "first"))
    check_number("split_seed", split_seed, 0, 2**32 - 1, whole=True)
    check_number("test_fraction", test_fraction or 0, 0, 0.95)
    frame = _checked(frame)
    columns = columns or describe(frame)
    target, features, notes = _choose(frame, columns, target, features)
    task = task or ("regression" if columns[target].can_be_measured else "classification")
    check_choice("task", task, TASKS)

    used = [*features, target]
    tables = [frame[used]] + ([] if test is None else [matched(_checked(test), used, "test rows")])
    if len(gap_codes):
        tables, replaced = map(list, zip(*(cautions.without_codes(table, gap_codes) for table in tables), strict=True))
        notes.append(f"{count(sum(replaced), 'value')} coded {listing(f'{c:g}' for c in gap_codes)} counted as gaps.")
    complete = [_complete(table[features]) if gaps == "drop" else np.ones(len(table), bool) for table in tables]
    if dropped := sum(int((~keep).sum()) for keep in complete):
        notes.append(f"{count(dropped, 'row')} with a gap in a feature left out.")
    if complete[0].sum() < 2:
        raise DataError("Fewer than two rows have no gap. Fill the gaps instead, or leave out the emptiest features.")

    labels = tables[0][target].where(complete[0])
    outcome = learn_target(labels if dropped else tables[0][target], target, task, _as_list(positive))
    ys = [
        outcome.encode(t[target].where(keep) if dropped else t[target])
        for t, keep in zip(tables, complete, strict=True)
    ]
    rows = [np.flatnonzero(~np.isnan(y)) for y in ys]
    if unlabelled := sum(int(keep.sum()) - len(kept) for keep, kept in zip(complete, rows, strict=True)):
        notes.append(f"{count(unlabelled, 'row')} with no value of “{target}” left out.")
    if len(rows[0]) < 2:
        raise DataError(f"Fewer than two rows have a value of “{target}”. Choose another target, or add rows.")
    ys = [np.nan_to_num(y).astype(np.intp) if outcome.levels else y for y in ys]

    train_rows, test_rows = rows[0], rows[-1]
    if test is None:
        held = _split(ys[0][rows[0]], outcome, test_fraction, split, split_seed, notes)
        train_rows, test_rows = rows[0][~held], rows[0][held]
    training = _take(tables[0], train_rows)
    encoder = Encoder(training[features], degree, pool_below, len(train_rows) + len(test_rows))
    X_train, filled = encoder.encode(training)
    X_test, filled_test = encoder.encode(_take(tables[-1], test_rows))
    both = {name: filled.get(name, 0) + filled_test.get(name, 0) for name in filled | filled_test}
    notes += _coding_notes(encoder, outcome) + encoder.remarks(both, "rows")
    y_train = ys[0][train_rows]

    def find_cautions() -> list[Finding]:
        found = [
            cautions.gap_codes(tables[0], gap_codes),
            cautions.leak(tables[0], train_rows, features, y_train, bool(outcome.levels)),
            cautions.date_order(frame, columns) if test is None and split == "random" and len(test_rows) else None,
            None if pool_below else cautions.rare_levels(X_train, encoder.base_names, encoder.numeric),
        ]
        return [caution for caution in found if caution]

    gap_count = sum(int((~_known(training[name])).sum()) for name in features if columns[name].gaps or len(gap_codes))
    return Dataset(
        X_train=named(X_train, encoder.names),
        y_train=y_train,
        X_test=named(X_test, encoder.names),
        y_test=ys[-1][test_rows],
        train_rows=train_rows,
        test_rows=test_rows,
        columns=list(columns),
        target=outcome,
        encoder=encoder,
        filled=gap_count,
        gap_codes=gap_codes,
        remarks=notes,
        find_cautions=find_cautions,
    )


def _checked(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"prepare needs a DataFrame, such as read_table(path).frame, not a {type(frame).__name__}.")
    frame = frame.rename(columns=str).infer_objects()
    if frame.columns.has_duplicates:
        raise DataError(f"Two columns are named {listing(frame.columns[frame.columns.duplicated()])}. Rename one.")
    return frame


def _choose(
    frame: pd.DataFrame, columns: dict[str, Column], target: str | None, features: Sequence[str] | None
) -> tuple[str, list[str], list[str]]:
    """The target, the features, and notes on the columns left out."""
    if len(frame) < 2:
        raise DataError(f"A model needs at least two rows, but the table has {len(frame)}. Add more rows.")
    target = guess_target(frame, columns) if target is None else str(target)
    chosen = (
        default_features(columns, target)
        if features is None
        else list(map(str, dict.fromkeys(_as_list(features) or ())))
    )
    if unknown := [name for name in (target, *chosen) if name not in columns]:
        raise DataError(f"There is no column {listing(unknown)}. The columns are {listing(columns, 12)}.")
    if target in chosen:
        raise DataError(f"“{target}” is the target, so it cannot be a feature too. Leave it out of the features.")
    if not chosen:
        raise DataError(
            f"There is no feature to predict “{target}” from: no other column is chosen that is a number, a date or "
            "a category. Choose features, or check the separator."
        )
    notes = [f"Predicting “{target}” from {count(len(chosen), 'column')}."]
    left_out = [c for c in columns.values() if c.role not in USEFUL and c.name not in (target, *chosen)]
    for role in dict.fromkeys(column.role for column in left_out) if features is None else ():
        notes.append(f"Left out of the features as {role}: {listing(c.name for c in left_out if c.role == role)}.")
    return target, chosen, notes


def _as_list(value: object) -> list[object] | None:
    if value is None:
        return None
    return list(value) if isinstance(value, list | tuple | set | range | np.ndarray | pd.Index) else [value]


def _known(column: "pd.Series") -> Array:
    return ~np.isnan(numbers(column)) if is_number(column) else column.notna().to_numpy()


def _complete(table: pd.DataFrame) -> Array:
    return np.asarray(np.logical_and.reduce([_known(column) for _, column in table.items()]))


def _take(table: pd.DataFrame, rows: Array) -> pd.DataFrame:
    return table if len(rows) == len(table) else table.iloc[rows]


def _split(y: Array, target: Target, fraction: float | None, split: str, seed: int, notes: list[str]) -> Array:
    if fraction is None:
        fraction = 0.2 if len(y) >= FEWEST_TO_SPLIT else 0.0
        notes += [f"With fewer than {FEWEST_TO_SPLIT} rows, all are used for training and none for testing."] * (
            not fraction
        )
    held = held_out(len(y), y if target.levels else None, fraction, split, seed)
    if target.levels and len(absent := np.setdiff1d(y, y[~held])):
        raise DataError(
            f"All rows of {listing(target.class_names[k] for k in absent)} are among the {split} rows, so training "
            "would never see that class. Split at random instead."
        )
    return held


def _coding_notes(encoder: Encoder, target: Target) -> list[str]:
    notes = [f"The positive class is {listing(target.positive, 10)}."] * bool(target.positive)
    categories = [feature for feature in encoder.features if isinstance(feature, Category)]
    if categories:
        pairs = listing((f"{category.name} = {category.reference}" for category in categories), 12)
        notes.append(f"Categories are coded against their most frequent level: {pairs}.")
    if gappy := [category.name for category in categories if GAP in (*category.levels, category.reference)]:
        notes.append(f"A gap in {listing(gappy)} is a level of its own.")
    if pooled := [category.name for category in categories if category.pooled]:
        notes.append(f"The rare levels of {listing(pooled)} are pooled into one.")
    dates = [(f.name, f.origin) for f in encoder.features if isinstance(f, Number) and f.origin is not None]
    return notes + [f"The date “{name}” became the days elapsed since {origin:%Y-%m-%d}." for name, origin in dates]
