"""From a table to training and test matrices, with a note on each choice made on the way."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Array, named
from ..errors import DataError, check_choice, check_number
from ..finding import Finding
from ..words import Text, listing, quoted, together
from . import cautions
from .choosing import Choice, as_list, choose_columns, usable, with_blanks, without_repeats
from .coding_notes import coding_notes
from .columns import Column, describe, is_number, redescribe
from .dataset import Dataset
from .encoding import Encoder, SizeCheck
from .formulas.conditions import Condition
from .formulas.mistakes import TEST_TABLE
from .formulas.syntax import Node
from .frames import as_frame, counterparts, matched
from .gaps import codes_by_column, known, without_codes
from .labels import places_among
from .repeats import copied
from .splitting import FEWEST_TO_SPLIT, held_out, held_out_together
from .target import Target, learn_target, measured
from .transforms import TRANSFORMS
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
    formula: str | None = None,
    reference: Mapping[str, object] | None = None,
    where: str | None = None,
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

    formula            such as "log(price) ~ area + C(zip)", in place of the target and the features
    reference          for some categories, the level that the others are measured against
    where              such as "price < 500000 and row() != 17": the rows to use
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
    choice = choose_columns(frame, columns, target, features, weights, _text("formula", formula))
    features, targets, notes, model = choice.features, choice.target.columns, choice.notes, choice.model
    task = task or _guess_task(choice, columns, cured, positive)
    check_choice("task", task, TASKS)

    tables = [frame[list(dict.fromkeys([*features, *targets]))]]
    condition = Condition.read(text, columns) if (text := _text("where", where)) else None
    wanted = [condition.kept(cured, notes) if condition else None]
    if test is not None:
        test = as_frame(test)
        tables.append(_matched_test(test, features, [columns[name] for name in targets]))
        wanted.append(condition.kept_for_testing(test, frame, codes, notes) if condition else None)
    for name in (name for name in targets if columns[name].ticked):
        tables = [with_blanks(table, name) for table in tables]
        notes.append(Text("A blank in “{name}” is a class of its own.", name=name))
    parts = [usable(*pair, targets, codes, gaps == "drop", notes) for pair in zip(tables, wanted, strict=True)]
    row_weights = None if weights is None else weights_of(cured, str(weights))
    if row_weights is not None:
        parts[0] = weighed(parts[0], row_weights, str(weights), notes)
    # Whole rows are compared, so that which rows are copies does not change with the choice of features.
    compared = frame[[c.name for c in columns.values() if c.role != "row number" or c.name in tables[0]]]
    copies = None
    if drop_repeats:
        parts[0] = without_repeats(parts[0], compared, notes)
    else:
        copies = copied(compared.iloc[parts[0].index] if len(parts[0]) < len(frame) else compared, targets[0])
    if len(parts[0]) < 2:
        few = Text("Fewer than two rows are left with a value of {targets}.", targets=listing(targets))
        if gaps == "drop":
            raise DataError(together(few, Text("Fill the gaps instead of dropping them, or add rows.")))
        raise DataError(together(few, Text("Choose another target, or add rows.")))
    if model:
        model.check([choice.target, *model.factors], parts[0], Text("table"), strict=True)
        if test is not None:
            for name in (name for name in targets if columns[name].numeric):
                parts[1][name] = measured(parts[1][name], name)
            model.check([choice.target], parts[1], TEST_TABLE, strict=False)
    outcome, raw = _learn_outcome(choice, parts[0], task, as_list(positive))
    training, testing = parts[0], parts[-1]
    if test is None:
        held = _split(outcome.encode(choice.column(training)), outcome, test_fraction, split, split_seed, copies, notes)
        training, testing = training[~held] if held.any() else training, training[held]

    total = len(training) + len(testing)
    encoder = Encoder(training[features], degree, pool_below, total, check, _references(reference), model)
    _check_references(encoder, columns)
    trained, tested = (
        encoder.checked(training, Text("table")),
        encoder.checked(testing, Text("table") if test is None else TEST_TABLE),
    )
    notes += coding_notes(parts[0], encoder, outcome)
    notes += encoder.remarks(Counter(trained.counts) + Counter(tested.counts), testing)
    y_train, y_test = (outcome.encode(choice.column(rows)) for rows in (training, testing))
    raw_train, raw_test = y_train, y_test
    if outcome.transform:
        raw_train, raw_test = (outcome.encode(choice.column(rows, raw)) for rows in (training, testing))
    train_rows = training.index.to_numpy()
    checks: list[Callable[[], Finding | None]] = [
        partial(cautions.gap_codes, _narrowed(tables, wanted), codes, column_gap_codes),
        partial(cautions.leak, tables[0], train_rows, features, raw_train, bool(outcome.levels), choice.without),
    ]
    if copies is not None:
        checks.append(partial(cautions.repeats, copies, test is None and len(testing) > 0))
    if test is None and split == "random" and len(testing):
        checks.append(partial(cautions.date_order, frame, columns))
    if not pool_below:
        checks.append(partial(cautions.rare_levels, encoder.categories, len(training)))
    return Dataset(
        X_train=named(trained.X, encoder.names),
        y_train=y_train,
        X_test=named(tested.X, encoder.names),
        y_test=y_test,
        base_train=trained.base,
        base_test=tested.base,
        raw_train=raw_train,
        raw_test=raw_test,
        weights_train=None if row_weights is None else training_weights(row_weights[train_rows], str(weights)),
        train_rows=train_rows,
        test_rows=testing.index.to_numpy(),
        table=tables[0],
        columns=list(columns),
        target=outcome,
        encoder=encoder,
        left_out=sum(map(len, tables)) - sum(map(len, parts)),
        filled=sum(int((~known(training[name])).sum()) for name in features if columns[name].gaps or name in codes),
        gap_codes=codes,
        remarks=notes,
        checks=checks,
    )


def _text(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise DataError(Text("{name} must be text, not a {kind}.", name=name, kind=type(value).__name__))
    return value if value and value.strip() else None


def _narrowed(tables: list[pd.DataFrame], wanted: list[Array | None]) -> list[pd.DataFrame]:
    return [table if rows is None else table[rows] for table, rows in zip(tables, wanted, strict=True)]


def _guess_task(choice: Choice, columns: dict[str, Column], frame: pd.DataFrame, positive: object) -> str:
    if choice.target.kind == "column":
        measurable = columns[choice.target.value].can_be_measured
    else:
        measurable = not choice.target.calls("C") and is_number(choice.column(frame.head(100)))
    return "regression" if measurable and positive is None else "classification"


def _learn_outcome(choice: Choice, rows: pd.DataFrame, task: str, positive: list[object] | None) -> tuple[Target, Node]:
    """The target, and what it is without its transform."""
    node = choice.target.inside("I", "C")
    transform = TRANSFORMS.get(node.value) if node.kind == "call" else None
    if transform and task == "classification":
        raise DataError(
            Text(
                "{label} is a measurement, not a class. Take off the {value}, or use regression.",
                label=quoted(node.label),
                value=node.value,
            )
        )
    raw = node.args[0] if transform else node
    target = learn_target(choice.column(rows), node.label, task, positive)
    return replace(target, columns=node.columns, raw_name=raw.label, transform=transform), raw


def _references(reference: Mapping[str, object] | None) -> dict[str, object]:
    if reference is not None and not isinstance(reference, Mapping):
        raise DataError(Text('reference must give a level for each category, as in {"city": "Oslo"}.'))
    return {str(name): level for name, level in (reference or {}).items()}


def _check_references(encoder: Encoder, columns: dict[str, Column]) -> None:
    """A level for a column that is not in use does no harm, and waits for the column to come back."""
    categories = {category.name: category for category in encoder.categories}
    for name, level in encoder.reference.items():
        if name in categories and places_among([level], [categories[name].reference])[0] < 0:
            raise DataError(
                Text(
                    "No training row has {level} in {name}, so it cannot be the reference. The levels are {levels}.",
                    level=quoted(level),
                    name=quoted(name),
                    levels=listing(categories[name].sizes, 12),
                )
            )
        if name not in categories and (name in encoder.sources or name not in columns):
            raise DataError(
                Text(
                    "{name} is not among the model's categories, so it has no reference level. A column of numbers "
                    "becomes a category inside C() in a formula.",
                    name=quoted(name),
                )
            )


def _matched_test(test: pd.DataFrame, features: list[str], targets: list[Column]) -> pd.DataFrame:
    has_features = len(counterparts(features, test.columns)) == len(features)
    for column in targets if has_features else ():
        theirs = counterparts([column.name], test.columns)
        if not theirs or (len(test) and not column.ticked and test[theirs[column.name]].isna().all()):
            raise MissingTarget(
                Text(
                    "The test rows have no values of “{name}”, so they cannot test the model. Add that column, or use "
                    "the rows to predict for.",
                    name=column.name,
                )
            )
    return matched(test, list(dict.fromkeys([*features, *(column.name for column in targets)])), Text("test rows"))


def _split(
    y: Array, target: Target, fraction: float | None, split: str, seed: int, copies: Array | None, notes: list[str]
) -> Array:
    if fraction is None:
        fraction = 0.2 if len(y) >= FEWEST_TO_SPLIT else 0.0
        if not fraction:
            notes.append(
                Text(
                    "With fewer than {fewest} rows, all are used for training and none for testing.",
                    fewest=FEWEST_TO_SPLIT,
                )
            )
    classes = y if target.levels else None
    if copies is None:
        held = held_out(len(y), classes, fraction, split, seed)
    else:
        held = held_out_together(copies, classes, fraction, split, seed)
    if target.levels and len(absent := np.setdiff1d(y, y[~held])):
        names = listing(target.class_names[k] for k in absent)
        where = {"first": Text("first rows"), "last": Text("last rows"), "random": Text("test rows")}[split]
        raise DataError(
            Text(
                "All rows of {classes} are among the {rows}, so training would never see that class. Split at random "
                "instead.",
                classes=names,
                rows=where,
            )
        )
    return held
