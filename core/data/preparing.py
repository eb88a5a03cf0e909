"""From a table to training and test matrices, with a note on each choice made on the way."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Array, named
from ..errors import DataError, check_choice, check_number
from ..finding import Finding
from ..words import count, listing
from . import cautions
from .columns import USEFUL, Column, default_features, describe, guess_target, redescribe
from .dataset import Dataset
from .encoding import Category, Encoder, Number, SizeCheck
from .frames import as_frame, counterparts, matched
from .gaps import Codes, codes_by_column, known, without_codes
from .labels import BLANK, GAP, merged_spellings
from .repeats import copied, originals
from .splitting import FEWEST_TO_SPLIT, held_out, held_out_together
from .target import Target, learn_target

TASKS = ("regression", "classification")


class MissingTarget(DataError):
    """The test table has the features but not the target, so its rows can only be predicted."""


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
    column_gap_codes: Sequence[str] = (),
    pool_below: int = 0,
    drop_repeats: bool = False,
    columns: dict[str, Column] | None = None,
    check: SizeCheck | None = None,
) -> Dataset:
    """Choose, split and encode. What is left as None is guessed.

    column_gap_codes   such as "siblings=99": a code for a gap in that column alone
    columns            `describe(frame)`, if known
    check              called with the rows and columns of X before its memory is spent; it may raise
    """
    check_number("degree", degree, 1, 30, whole=True)
    check_choice("gaps", gaps, ("fill", "drop"))
    check_choice("split", split, ("random", "last", "first"))
    check_number("split_seed", split_seed, 0, 2**32 - 1, whole=True)
    check_number("test_fraction", test_fraction or 0, 0, 0.95)
    frame = as_frame(frame)
    column_gap_codes = [str(item) for item in _as_list(column_gap_codes) or ()]
    codes = codes_by_column(frame, gap_codes, column_gap_codes)
    columns = redescribe(
        without_codes(frame, codes)[0], columns or describe(frame), [name for name in codes if codes[name]]
    )
    target, features, notes = _choose(frame, columns, target, features)
    task = task or ("regression" if columns[target].can_be_measured and positive is None else "classification")
    check_choice("task", task, TASKS)

    tables = [frame[[*features, target]]]
    if test is not None:
        tables.append(_test_table(as_frame(test), features, target))
    if columns[target].ticked:
        tables = [_with_blanks(table, target) for table in tables]
        notes.append(f"A blank in “{target}” is a class of its own.")
    parts = [_usable(table, target, codes, gaps == "drop", notes) for table in tables]
    # Whole rows are compared, so that which rows are copies does not change with the choice of features.
    compared = frame[[c.name for c in columns.values() if c.role != "row number" or c.name in tables[0]]]
    if drop_repeats:
        parts[0] = _without_repeats(parts[0], compared, notes)
    copies = None if drop_repeats else copied(compared.iloc[parts[0].index] if len(parts[0]) < len(frame) else compared)
    if len(parts[0]) < 2:
        cure = "Fill the gaps instead of dropping them" if gaps == "drop" else "Choose another target"
        raise DataError(f"Fewer than two rows are left with a value of “{target}”. {cure}, or add rows.")
    outcome = learn_target(parts[0][target], target, task, _as_list(positive))
    training, testing = parts[0], parts[-1]
    if test is None:
        held = _split(outcome.encode(training[target]), outcome, test_fraction, split, split_seed, copies, notes)
        training, testing = training[~held] if held.any() else training, training[held]

    encoder = Encoder(training[features], degree, pool_below, len(training) + len(testing), check)
    (X_train, counts), (X_test, test_counts) = encoder.encode(training), encoder.encode(testing)
    notes += _coding_notes(parts[0], encoder, outcome) + encoder.remarks(
        Counter(counts) + Counter(test_counts), testing
    )
    y_train, train_rows = outcome.encode(training[target]), training.index.to_numpy()
    checks: list[Callable[[], Finding | None]] = [
        partial(cautions.gap_codes, tables, codes, column_gap_codes),
        partial(cautions.leak, tables[0], train_rows, features, y_train, bool(outcome.levels)),
    ]
    if copies is not None:
        checks.append(partial(cautions.repeats, copies, test is None and len(testing) > 0))
    if test is None and split == "random" and len(testing):
        checks.append(partial(cautions.date_order, frame, columns))
    if not pool_below:
        checks.append(partial(cautions.rare_levels, X_train, encoder.base_names, encoder.numeric))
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
        filled=sum(
            int((~known(training[name])).sum())
            for name in features
            if columns[name].gaps or columns[name].ticked or name in codes
        ),
        gap_codes=codes,
        remarks=notes,
        checks=checks,
    )


def _test_table(test: pd.DataFrame, features: list[str], target: str) -> pd.DataFrame:
    has_features = len(counterparts(features, test.columns)) == len(features)
    theirs = counterparts([target], test.columns)
    if has_features and (not theirs or (len(test) and test[theirs[target]].isna().all())):
        raise MissingTarget(
            f"The test rows have no values of “{target}”, so they cannot test the model. Add that column, "
            "or use the rows to predict for."
        )
    return matched(test, [*features, target], "test rows")


def _with_blanks(table: pd.DataFrame, target: str) -> pd.DataFrame:
    """In a column of ticks, a blank is the other class, except in a row that is blank all through."""
    table = table.copy(deep=False)
    table[target] = table[target].astype("str").mask(table[target].isna() & table.notna().any(axis=1), BLANK)
    return table


def _without_repeats(rows: pd.DataFrame, compared: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    first = originals(compared.iloc[rows.index]) == np.arange(len(rows))
    if not first.all():
        notes.append(f"Left out as a copy of an earlier row: {count(int((~first).sum()), 'row')}.")
    return rows.iloc[np.flatnonzero(first)]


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
        if number:
            notes.append(what)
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


def _split(
    y: Array, target: Target, fraction: float | None, split: str, seed: int, copies: Array | None, notes: list[str]
) -> Array:
    if fraction is None:
        fraction = 0.2 if len(y) >= FEWEST_TO_SPLIT else 0.0
        if not fraction:
            notes.append(f"With fewer than {FEWEST_TO_SPLIT} rows, all are used for training and none for testing.")
    classes = y if target.levels else None
    if copies is not None and split == "random":
        held = held_out_together(copies, classes, fraction, seed)
    else:
        held = held_out(len(y), classes, fraction, split, seed)
        if copies is not None:  # a row goes where its copy nearest to the training end does
            held = ~np.isin(copies, copies[~held])
    if target.levels and len(absent := np.setdiff1d(y, y[~held])):
        raise DataError(
            f"All rows of {listing(target.class_names[k] for k in absent)} are among the {split} rows, so training "
            "would never see that class. Split at random instead."
        )
    return held


def _coding_notes(rows: pd.DataFrame, encoder: Encoder, target: Target) -> list[str]:
    notes = []
    if target.positive:
        notes.append(f"The positive class is {listing(target.positive, 10)}.")
    categories = [feature for feature in encoder.features if isinstance(feature, Category)]
    if categories:
        pairs = listing((f"{category.name} = {category.reference}" for category in categories), 12)
        notes.append(f"Categories are coded against their most frequent level: {pairs}.")
    labelled = [category.name for category in categories]
    if target.levels:
        labelled.append(target.name)
    for name in labelled:
        if merged := merged_spellings(rows[name]):
            groups = "; ".join(listing(group) for group in merged[:3])
            if len(merged) > 3:
                groups += "; and more"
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
