"""A condition on the rows, built by mouse."""

import pandas as pd
import streamlit as st

from linear_playground.core.arrays import spread_out
from linear_playground.core.data.formulas.editing import add_clause
from linear_playground.core.data.formulas.syntax import Node, quote
from linear_playground.core.data.labels import find_levels, spelling
from linear_playground.core.words import Text
from linear_playground.ui.language import shown, tr
from linear_playground.ui.widgets.text import say

from .edits import Bench, offer, pick

# The comparison that keeps a row, and what it leaves out.
OF_LABELS = {"!=": Text("equal to"), "==": Text("other than")}
OF_NUMBERS = {"<": Text("at least"), "<=": Text("above"), ">": Text("at most"), ">=": Text("below")} | OF_LABELS
OFFERED = 20_000  # rows whose labels can be chosen


def show(bench: Bench) -> None:
    columns, target = bench.table.columns, bench.data.target.columns[0]
    names = [name for name in dict.fromkeys([target, *bench.inputs, *columns]) if columns[name].role != "constant"]
    column = columns[pick(tr("Leave out the rows where"), names, "where")]
    values, is_ordered = bench.table.with_gaps()[column.name], column.numeric or column.role == "date"
    relations = OF_NUMBERS if is_ordered else OF_LABELS
    relation = pick(tr("Is"), {sign: shown(words) for sign, words in relations.items()}, "relation")
    if is_ordered:
        end = values.min() if relation in (">", ">=") else values.max()
        value = _number(end, column.name + relation) if column.numeric else _date(end, column.name + relation)
    else:
        labels = find_levels(values.iloc[spread_out(len(values), OFFERED)])[0][:1_000]
        value = Node("text", pick(tr("Value"), labels, "label")).written() if labels else ""
    if not value:
        return
    if column.gaps and is_ordered:
        say(tr("Rows with a gap in that column are left out too."), "quiet")
    where, clause = bench.visit.settings()["where"], f"{quote(column.name)} {relation} {value}"
    offer(bench.visit, tr("Leave them out"), lambda: {"where": add_clause(where, clause)})


def _number(start: float, key: str) -> str:
    number = st.number_input(tr("Value"), value=float(start), step=1.0, format="%.10g", key=f"pick-number-{key}")
    return spelling(number)


def _date(start: pd.Timestamp, key: str) -> str:
    early, late = pd.Timestamp.min.date(), pd.Timestamp.max.date()
    day = st.date_input(tr("Midnight at the start of"), start.date(), early, late, key=f"pick-date-{key}")
    return f'"{day}"' if day else ""
