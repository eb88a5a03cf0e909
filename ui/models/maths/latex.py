"""Numbers, matrices and source code, as the maths tab shows them."""

import inspect
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import streamlit as st

from linear_playground.core.arrays import Array
from linear_playground.core.words import Text, together
from linear_playground.ui.language import tr

MOST_ROWS = 16
MOST_COLUMNS = 4
MODEL, STRATEGY, ALGORITHM = Text("Model"), Text("Strategy"), Text("Algorithm")
NUMBERS = Text("With this run's numbers")


def number(value: float) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", f"{value + 0.0:.4g}")


def matrix(values: Array, most: int = MOST_COLUMNS) -> str:
    """A vector as a column. What does not fit is shown as dots."""
    grid = values.reshape(len(values), -1)
    # Beside the largest number, one this small is rounding, where a student's sum would be 0.
    grid = np.where(np.abs(grid) > 1e-15 * np.abs(grid[:most, :most]).max(initial=0), grid, 0)
    rows = [" & ".join(_numbers(row, most)) for row in grid[:most]]
    if len(grid) > most:
        rows.append(r"\vdots")
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


def _numbers(values: Array, most: int) -> list[str]:
    cells = [number(value) for value in values[:most]]
    return [*cells, r"\cdots"] if len(values) > most else cells


def table(rows: Array, columns: Mapping[str, Array]) -> str:
    """A line for each of some training rows, which are counted from 1. A column may hold several numbers a row."""
    lines = [
        " & ".join([str(row + 1), *(_cell(values[place]) for values in columns.values())])
        for place, row in enumerate(rows[:MOST_ROWS])
    ]
    if len(rows) > MOST_ROWS:
        lines.append(r"\vdots")
    head, body = " & ".join(["i", *columns]), r" \\ ".join(lines)
    return rf"\begin{{array}}{{r|{'r' * len(columns)}}} {head} \\ \hline {body} \end{{array}}"


def _cell(values: Array) -> str:
    return number(float(values.item())) if values.size == 1 else "(" + r",\ ".join(_numbers(values, MOST_COLUMNS)) + ")"


def beside(formulas: Iterable[str]) -> str:
    return r", \qquad ".join(formulas)


def part(title: str, sentences: Iterable[str], *formulas: str) -> None:
    st.markdown(tr("**{title}.** {words}", title=title, words=together(*sentences)))
    for formula in formulas:
        st.latex(formula)


def sources(*definitions: Any) -> None:
    with st.expander(tr("The source of `core` that does it")):
        for definition in definitions:
            st.code(inspect.cleandoc("\n" + inspect.getsource(inspect.unwrap(definition))), language="python")
