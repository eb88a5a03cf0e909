"""Rows to predict for, each with what is wrong or doubtful about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd

from ..arrays import Array, named
from ..words import Text, listing, quoted, together
from .encoding import Encoder
from .features import Category, Number
from .frames import Rows, as_frame, counterparts, matched
from .gaps import Codes, without_codes
from .labels import GAP, spelt
from .marks import is_gap
from .reading import Table
from .reading.column import not_a

NO_VALUES = Text("The row has no value in any of the model's columns.")
TOO_LARGE = Text("The row's values are too large to compute with.")


@dataclass(frozen=True)
class NewRows:
    """Each array and list has an item for each row. Each mapping has only the features that have any such row."""

    X: Array  # finite, even in a row that is not usable
    problems: list[str]  # why a row cannot be predicted, or ""
    remarks: list[str]  # what to bear in mind about its prediction, or ""
    filled: Mapping[str, Array]  # a gap took the training median
    unseen: Mapping[str, Array]  # a level that training never saw counted as the most frequent
    outside: Mapping[str, Array]  # of the training range
    ranges: Mapping[str, tuple[str, str]]
    notes: list[str]  # on all the rows

    @property
    def usable(self) -> Array:
        return np.array([not problem for problem in self.problems], dtype=bool)


def new_rows(rows: Table | Rows, encoder: Encoder, codes: Codes) -> NewRows:
    names = [feature.name for feature in encoder.features]
    given = as_frame(rows.frame if isinstance(rows, Table) else rows)
    frame = without_codes(matched(given, names, Text("new rows")).reset_index(drop=True), codes)[0]
    problems = _problems(rows, frame, encoder, counterparts(names, given.columns))
    encoded = encoder.encoded(frame)
    X = encoded.X
    for fault in encoded.faults:
        sentence = fault.sentence
        for row in np.flatnonzero(fault.rows).tolist():
            problems.setdefault(row, sentence)
    for row in np.flatnonzero(~np.isfinite(X).all(axis=1)).tolist():
        problems.setdefault(row, TOO_LARGE)
        X[row] = 0
    usable = ~frame.index.isin(list(problems))

    labelled = encoder.labelled(frame)
    unseen = {category.name: category.unseen(labels) & usable for category, labels in labelled}
    filled, outside, ranges = {}, {}, {}
    for feature in encoder.features:
        if isinstance(feature, Number):
            values = feature.values(frame[feature.name])
            filled[feature.name] = np.isnan(values) & usable
            outside[feature.name] = ((values < feature.low) | (values > feature.high)) & usable
            ranges[feature.name] = feature.written(feature.low), feature.written(feature.high)
    filled, unseen, outside = (
        {name: at for name, at in found.items() if at.any()} for found in (filled, unseen, outside)
    )

    notes = encoder.remarks({name: int(at.sum()) for name, at in (filled | unseen).items()}, frame[usable])
    if outside:
        beyond = int(np.logical_or.reduce(list(outside.values())).sum())
        notes.append(
            Text(
                "Outside the training range in {columns}, where the model is untested: {rows:#row}.",
                columns=listing(outside),
                rows=beyond,
            )
        )
    if problems:
        notes.append(Text("{rows:#row} cannot be predicted.", rows=len(problems)))
    return NewRows(
        X=named(X, encoder.names),
        problems=[problems.get(row, "") for row in range(len(frame))],
        remarks=_remarks(len(frame), labelled, encoder, filled, unseen, outside),
        filled=filled,
        unseen=unseen,
        outside=outside,
        ranges=ranges,
        notes=notes,
    )


def _problems(rows: Table | Rows, frame: pd.DataFrame, encoder: Encoder, theirs: Mapping[str, str]) -> dict[int, str]:
    """Why each row that cannot be predicted cannot. The cells that cannot be read become gaps in `frame`."""
    found: dict[int, list[str]] = {}
    for feature in encoder.features:
        if isinstance(rows, Table):
            for row, sentence in rows.bad_cells.get(theirs[feature.name], {}).items():
                found.setdefault(row, []).append(sentence)
        if isinstance(feature, Number):
            column = frame[feature.name]
            unread, why = (
                feature.unread(column),
                cache(partial(not_a, "number" if feature.origin is None else "date", feature.name)),
            )
            for row in np.flatnonzero(unread).tolist():
                if not is_gap(cell := str(column.iloc[row]).strip()):
                    found.setdefault(row, []).append(why(cell))
            if unread.any():
                frame[feature.name] = column.astype(object).mask(unread)
    empty = frame.isna().all(axis=1).to_numpy()
    if all(isinstance(f, Category) and GAP in (f.reference, *f.levels) for f in encoder.features):
        empty = np.zeros_like(empty)  # training knew such rows
    problems: dict[int, str] = dict.fromkeys(map(int, np.flatnonzero(empty)), NO_VALUES)
    said = cache(together)  # many rows share their sentences
    problems |= {row: said(*sentences[:3]) for row, sentences in found.items()}
    return problems | dict(rows.bad_rows) if isinstance(rows, Table) else problems


def _remarks(
    size: int,
    labelled: list[tuple[Category, "pd.Series"]],
    encoder: Encoder,
    filled: Mapping[str, Array],
    unseen: Mapping[str, Array],
    outside: Mapping[str, Array],
) -> list[str]:
    found: dict[int, list[str]] = {}

    def add(rows: Array, sentence: str) -> None:
        for row in rows.tolist():
            found.setdefault(row, []).append(sentence)

    for feature in encoder.features:
        name = feature.name
        if isinstance(feature, Number) and name in outside:
            low, high = feature.written(feature.low), feature.written(feature.high)
            add(
                np.flatnonzero(outside[name]),
                Text("{name} is outside the training range, {low} to {high}.", name=quoted(name), low=low, high=high),
            )
        if isinstance(feature, Number) and name in filled:
            median = feature.written(feature.fill)
            add(
                np.flatnonzero(filled[name]),
                Text("The gap in {name} took the training median, {median}.", name=quoted(name), median=median),
            )
    for category, labels in labelled:
        if (name := category.name) in unseen:
            levels = spelt(labels[unseen[name]])
            for level, rows in levels.groupby(levels).groups.items():
                usual = quoted(category.commonest)
                add(
                    rows.to_numpy(),
                    Text(
                        "Training never saw {level} in {name}, so it counts as {usual}.",
                        level=quoted(level),
                        name=quoted(name),
                        usual=usual,
                    ),
                )
    remarks, said = [""] * size, cache(_at_most_five)  # many rows share their sentences
    for row, sentences in found.items():
        remarks[row] = said(*sentences)
    return remarks


def _at_most_five(*sentences: str) -> Text:
    if len(sentences) <= 5:
        return together(*sentences)
    return together(*sentences[:4], Text("There are {n} more such remarks.", n=len(sentences) - 4))
