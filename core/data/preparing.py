"""From a table to training and test matrices, with a note on each choice made on the way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Array, named
from ..errors import DataError, check_choice, check_number
from ..words import count, listing
from . import cautions
from .columns import USEFUL, Column, default_features, describe, guess_target
from .dataset import Dataset
from .encoding import Category, Encoder, Number
from .frames import as_frame, matched
from .gaps import Codes, codes_by_column, known, without_codes
from .labels import GAP, merged_spellings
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
    frame = as_frame(frame)
    columns = columns or describe(frame)
    target, features, notes = _choose(frame, columns, target, features)
    task = task or ("regression" if columns[target].can_be_measured and positive is None else "classification")
    check_choice("task", task, TASKS)

    tables = [frame[[*features, target]]]
    if test is not None:
        tables.append(matched(as_frame(test), [*features, target], "test rows"))
    codes = codes_by_column(tables[0], gap_codes)
    parts = [_usable(table, target, codes, gaps == "drop", notes) for table in tables]
    if len(parts[0]) < 2:
        cure = "Fill the gaps instead of dropping them" if gaps == "drop" else "Choose another target"
        raise DataError(f"Fewer than two rows are left with a value of “{target}”. {cure}, or add rows.")
    outcome = learn_target(parts[0][target], target, task, _as_list(positive))
    training, testing = parts[0], parts[-1]
    if test is None:
        held = _split(outcome.encode(training[target]), outcome, test_fraction, split, split_seed, notes)
        training, testing = training[~held] if held.any() else training, training[held]

    encoder = Encoder(training[features], degree, pool_below, len(training) + len(testing))
    (X_train, counts), (X_test, test_counts) = encoder.encode(training), encoder.encode(testing)
    notes += _coding_notes(parts[0], encoder, outcome) + encoder.remarks(
        Counter(counts) + Counter(test_counts), testing
    )
    y_train, train_rows = outcome.encode(training[target]), training.index.to_numpy()
    checks = [
        partial(cautions.gap_codes, without_codes(tables[0], codes)[0], gap_codes),
        partial(cautions.leak, tables[0], train_rows, features, y_train, bool(outcome.levels)),
        *[partial(cautions.date_order, frame, columns)] * (test is None and split == "random" and len(testing) > 0),
        *[partial(cautions.rare_levels, X_train, encoder.base_names, encoder.numeric)] * (not pool_below),
    ]
    return Dataset(
        X_train=named(X_train, encoder.names),
        y_train=y_train,
        X_test=named(X_test, encoder.names),
        y_test=outcome.encode(testing[target]),
        train_rows=train_rows,
        test_rows=testing.index.to_numpy(),
        columns=list(columns),
        target=outcome,
        encoder=encoder,
        left_out=sum(map(len, tables)) - sum(map(len, parts)),
        filled=sum(int((~known(training[name])).sum()) for name in features if columns[name].gaps or name in codes),
        gap_codes=codes,
        remarks=notes,
        checks=checks,
    )


def _usable(table: pd.DataFrame, target: str, codes: Codes, drop: bool, notes: list[str]) -> pd.DataFrame:
    """The rows to learn from or test on, indexed by their place in the table."""
    table, coded = without_codes(table.reset_index(drop=True), codes)
    labelled = known(table[target])
    kept = np.logical_and.reduce([known(column) for _, column in table.items()]) if drop else labelled
    for number, what in (
        (coded, f"{count(coded, 'value')} that stood for a gap became one."),
        (missing := int((~labelled).sum()), f"{count(missing, 'row')} with no value of “{target}” left out."),
        (gappy := int((labelled & ~kept).sum()), f"{count(gappy, 'row')} with a gap in a feature left out."),
    ):
        notes += [what] * bool(number)
    return table if kept.all() else table[kept]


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
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _split(y: Array, target: Target, fraction: float | None, split: str, seed: int, notes: list[str]) -> Array:
    if fraction is None:
        fraction = 0.2 if len(y) >= FEWEST_TO_SPLIT else 0.0
        if not fraction:
            notes.append(f"With fewer than {FEWEST_TO_SPLIT} rows, all are used for training and none for testing.")
    held = held_out(len(y), y if target.levels else None, fraction, split, seed)
    if target.levels and len(absent := np.setdiff1d(y, y[~held])):
        raise DataError(
            f"All rows of {listing(target.class_names[k] for k in absent)} are among the {split} rows, so training "
            "would never see that class. Split at random instead."
        )
    return held


def _coding_notes(rows: pd.DataFrame, encoder: Encoder, target: Target) -> list[str]:
    notes = [f"The positive class is {listing(target.positive, 10)}."] * bool(target.positive)
    categories = [feature for feature in encoder.features if isinstance(feature, Category)]
    if categories:
        pairs = listing((f"{category.name} = {category.reference}" for category in categories), 12)
        notes.append(f"Categories are coded against their most frequent level: {pairs}.")
    labelled = [category.name for category in categories] + [target.name] * bool(target.levels)
    for name in labelled:
        if merged := merged_spellings(rows[name]):
            groups = "; ".join(listing(group) for group in merged[:3]) + "; and more" * (len(merged) > 3)
            notes.append(f"In “{name}”, these spellings count as one label: {groups}.")
    if gappy := [category.name for category in categories if GAP in (*category.levels, category.reference)]:
        notes.append(f"A gap in {listing(gappy)} is a level of its own.")
    if pooled := [category.name for category in categories if category.pooled]:
        notes.append(
            f"The rare levels of {listing(pooled)} are pooled; where they are still too few, "
            "they join the most frequent level."
        )
    dates = [(f.name, f.origin) for f in encoder.features if isinstance(f, Number) and f.origin is not None]
    return notes + [f"The date “{name}” became the days elapsed since {origin:%Y-%m-%d}." for name, origin in dates]
