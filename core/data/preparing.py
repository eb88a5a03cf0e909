"""From a table to training and test matrices, with a note on each choice made on the way."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Array, named
from ..errors import DataError, check_choice, check_number
from ..finding import Finding
from ..words import listing
from . import cautions
from .coding_notes import coding_notes
from .columns import Column, describe, redescribe
from .dataset import Dataset
from .encoding import Encoder, SizeCheck
from .frames import as_frame, counterparts, matched
from .gaps import codes_by_column, known, without_codes
from .repeats import copied
from .selection import as_list, choose_columns, usable, with_blanks, without_repeats
from .splitting import FEWEST_TO_SPLIT, held_out, held_out_together
from .target import Target, learn_target
from .weights import training_weights, weighed, weights_of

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
    weights: str | None = None,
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

    weights            a column that says how much each row counts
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
    column_gap_codes = [str(item) for item in as_list(column_gap_codes) or ()]
    codes = codes_by_column(frame, gap_codes, column_gap_codes)
    cured = without_codes(frame, codes)[0]
    columns = redescribe(cured, columns or describe(frame), [name for name in codes if codes[name]])
    target, features, notes = choose_columns(frame, columns, target, features, weights)
    task = task or ("regression" if columns[target].can_be_measured and positive is None else "classification")
    check_choice("task", task, TASKS)

    tables = [frame[[*features, target]]]
    if test is not None:
        tables.append(_matched_test(as_frame(test), features, columns[target]))
    if columns[target].ticked:
        tables = [with_blanks(table, target) for table in tables]
        notes.append(f"A blank in “{target}” is a class of its own.")
    parts = [usable(table, target, codes, gaps == "drop", notes) for table in tables]
    row_weights = None if weights is None else weights_of(cured, str(weights))
    if row_weights is not None:
        parts[0] = weighed(parts[0], row_weights, str(weights), notes)
    # Whole rows are compared, so that which rows are copies does not change with the choice of features.
    compared = frame[[c.name for c in columns.values() if c.role != "row number" or c.name in tables[0]]]
    copies = None
    if drop_repeats:
        parts[0] = without_repeats(parts[0], compared, notes)
    else:
        copies = copied(compared.iloc[parts[0].index] if len(parts[0]) < len(frame) else compared, target)
    if len(parts[0]) < 2:
        cure = "Fill the gaps instead of dropping them" if gaps == "drop" else "Choose another target"
        raise DataError(f"Fewer than two rows are left with a value of “{target}”. {cure}, or add rows.")
    outcome = learn_target(parts[0][target], target, task, as_list(positive))
    training, testing = parts[0], parts[-1]
    if test is None:
        held = _split(outcome.encode(training[target]), outcome, test_fraction, split, split_seed, copies, notes)
        training, testing = training[~held] if held.any() else training, training[held]

    encoder = Encoder(training[features], degree, pool_below, len(training) + len(testing), check)
    (X_train, counts), (X_test, test_counts) = encoder.encode(training), encoder.encode(testing)
    notes += coding_notes(parts[0], encoder, outcome) + encoder.remarks(Counter(counts) + Counter(test_counts), testing)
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
        weights_train=None if row_weights is None else training_weights(row_weights[train_rows], str(weights)),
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


def _matched_test(test: pd.DataFrame, features: list[str], column: Column) -> pd.DataFrame:
    target = column.name
    has_features = len(counterparts(features, test.columns)) == len(features)
    theirs = counterparts([target], test.columns)
    if has_features and (not theirs or (len(test) and not column.ticked and test[theirs[target]].isna().all())):
        raise MissingTarget(
            f"The test rows have no values of “{target}”, so they cannot test the model. Add that column, "
            "or use the rows to predict for."
        )
    return matched(test, [*features, target], "test rows")


def _split(
    y: Array, target: Target, fraction: float | None, split: str, seed: int, copies: Array | None, notes: list[str]
) -> Array:
    if fraction is None:
        fraction = 0.2 if len(y) >= FEWEST_TO_SPLIT else 0.0
        if not fraction:
            notes.append(f"With fewer than {FEWEST_TO_SPLIT} rows, all are used for training and none for testing.")
    classes = y if target.levels else None
    if copies is None:
        held = held_out(len(y), classes, fraction, split, seed)
    else:
        held = held_out_together(copies, classes, fraction, split, seed)
    if target.levels and len(absent := np.setdiff1d(y, y[~held])):
        raise DataError(
            f"All rows of {listing(target.class_names[k] for k in absent)} are among the {split} rows, so training "
            "would never see that class. Split at random instead."
        )
    return held
