"""The changes that clicks can make to a formula: each asks for a column or two, and has one button."""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from linear_playground.core.data.columns import MOST_LEVELS
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.formulas import editing
from linear_playground.core.data.formulas.parsing import parse
from linear_playground.core.data.formulas.syntax import TRANSFORMS
from linear_playground.core.words import Text
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.fitting.formulas import category_of
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.text import say

from .mistakes import attempt_with

PARTS = {"hour": Text("hour"), "weekday": Text("weekday"), "month": Text("month"), "year": Text("year")}


@dataclass(frozen=True)
class Bench:
    """What is being edited. Widgets outlive their tab, so none of their callbacks holds this."""

    visit: Visit
    table: Rows
    data: Dataset
    formula: str

    @property
    def inputs(self) -> list[str]:
        """The columns that terms can be made from, those in use first."""
        taken = {*self.data.target.columns, self.visit.settings()["weights"]}
        useful = [name for name, column in self.table.columns.items() if column.role not in ("constant", "free text")]
        return [name for name in dict.fromkeys([*self.data.features, *useful]) if name not in taken]

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.inputs if self.table.columns[name].numeric]

    @property
    def measurements(self) -> list[str]:
        """A curve through two values is no curve."""
        return [name for name in self.numbers if self.table.columns[name].distinct > 2]


def pick(label: str, options: Sequence[str] | Mapping[str, str], name: str) -> str:
    labels = (
        dict(options) if isinstance(options, Mapping) else {option: option or tr("(no name)") for option in options}
    )
    return st.selectbox(label, list(labels), format_func=labels.__getitem__, key=f"pick-{name}")


def offer(visit: Visit, label: str, updates: Callable[[], dict[str, Any]]) -> None:
    st.button(label, on_click=attempt_with, args=(visit, updates), type="primary", key="apply-edit")


def _offer_edit(bench: Bench, label: str, edit: Callable[..., str], *arguments: str | None) -> None:
    edited = partial(edit, bench.formula, *arguments)
    offer(bench.visit, label, lambda: {"formula": edited()})


def _lacks(options: Sized, sentence: str, fewest: int = 1) -> bool:
    if len(options) < fewest:
        say(sentence, "quiet")
    return len(options) < fewest


def _wrapped(bench: Bench, *functions: str) -> dict[str, str]:
    """The columns that stand directly inside one of these functions, with its name."""
    factors = [factor for factor in parse(bench.formula).factors if factor.calls(*functions)]
    return {factor.args[0].value: factor.value for factor in factors if factor.args[0].kind == "column"}


def log(bench: Bench) -> None:
    target, done = bench.data.target, _wrapped(bench, "log", "log1p")
    options = {name: name for name in bench.measurements if name not in done}
    if not bench.data.class_names and not target.transform:
        options = {target.name: tr("{column} (the target)", column=target.name)} | options
    if _lacks(options, tr("No column of measurements is left to take the log of.")):
        return
    name = pick(tr("Column"), options, "log")
    if name == target.name:
        _offer_edit(bench, tr("Take the log"), editing.transform_target, "log")
    else:
        _offer_edit(bench, tr("Take the log"), editing.wrap, name, "log")


def square(bench: Bench) -> None:
    if not _lacks(bench.measurements, tr("This table has no column of measurements to square.")):
        _offer_edit(bench, tr("Add the square"), _with_square, pick(tr("Column"), bench.measurements, "square"))


def _with_square(formula: str, column: str) -> str:
    """A square without its column would put the curve's turning point at zero."""
    parsed = parse(formula)
    if not parsed.dots and not any(column in factor.columns for factor in parsed.factors):
        formula = editing.add_term(formula, editing.quote(column))
    return editing.add_square(formula, column)


def ratio(bench: Bench) -> None:
    if _lacks(bench.numbers, tr("A ratio needs two columns of numbers."), 2):
        return
    top = pick(tr("Divide"), bench.numbers, "top")
    bottom = pick(tr("By"), [name for name in bench.numbers if name != top], "bottom")
    _offer_edit(bench, tr("Add the ratio"), editing.add_ratio, top, bottom)


def date_part(bench: Bench) -> None:
    dates = [name for name in bench.inputs if bench.table.columns[name].role == "date"]
    if not _lacks(dates, tr("This table has no column of dates. A column's type can be changed on the Data page.")):
        name, part = (
            pick(tr("Date"), dates, "date"),
            pick(tr("Part"), {part: shown(name) for part, name in PARTS.items()}, "part"),
        )
        _offer_edit(bench, tr("Add the part"), editing.add_date_part, name, part)


def category(bench: Bench) -> None:
    done = _wrapped(bench, "C")
    few = [name for name in bench.numbers if bench.table.columns[name].distinct <= MOST_LEVELS and name not in done]
    few.sort(key=lambda name: (name not in bench.data.features, bench.table.columns[name].distinct <= 2))
    if not _lacks(few, tr("No column of numbers is left that has up to {n} different values.", n=MOST_LEVELS)):
        _offer_edit(bench, tr("Treat as a category"), editing.as_category, pick(tr("Column"), few, "category"))


def reference(bench: Bench) -> None:
    categories = {category.name: category for category in bench.data.encoder.categories}
    if _lacks(categories, tr("The model has no category.")):
        return
    chosen = categories[pick(tr("Category"), list(categories), "reference")]
    levels = {level: tr("{level} (now)", level=level) if level == chosen.reference else level for level in chosen.sizes}
    level = pick(tr("Measure the others against"), levels, "level")
    others = [item for item in bench.visit.settings()["reference"] if category_of(item, categories) != chosen.name]
    items = (*others, f"{chosen.name}={level}")
    offer(bench.visit, tr("Set the reference"), lambda: {"reference": items})


def interaction(bench: Bench) -> None:
    present = [origin.term for origin in bench.data.encoder.origins if origin.kind != "product"]
    unused = [editing.quote(name) for name in bench.inputs if name not in bench.data.features]
    terms = list(dict.fromkeys([*present, *unused]))
    if _lacks(terms, tr("An interaction needs two columns."), 2):
        return
    first = pick(tr("Let the effect of"), terms, "first")
    second = pick(tr("Depend on"), [term for term in terms if term != first], "second")
    _offer_edit(bench, tr("Add the interaction"), editing.add_interaction, first, second)


def remove(bench: Bench) -> None:
    """A term, the newest first; or only the function around a column."""
    target, terms = bench.data.target, bench.data.encoder.terms[::-1]
    edits: dict[str, tuple[Any, ...]] = {term: (editing.remove_term, term) for term in terms}
    for name, function in _wrapped(bench, *TRANSFORMS, "C").items():
        if bench.table.columns[name].numeric:
            label = Text("only the {function}() around {column}", function=function, column=name)
            edits[label] = editing.wrap, name, None
    if target.transform:
        label = Text("the {function}() around the target", function=target.transform.name)
        edits[label] = editing.transform_target, None
    _offer_edit(bench, tr("Remove it"), *edits[pick(tr("Term"), {label: shown(label) for label in edits}, "remove")])
