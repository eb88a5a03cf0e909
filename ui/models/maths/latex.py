"""Numbers, matrices and source code, as the maths tab shows them."""

import inspect
import re
from typing import Any

import streamlit as st

from linear_playground.core.arrays import Array


def number(value: float) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", f"{value + 0.0:.4g}")


def matrix(values: Array, most: int = 4) -> str:
    """A vector as a column. What does not fit is shown as dots."""
    grid = values.reshape(len(values), -1)
    rows = [" & ".join([*map(number, row[:most]), *[r"\cdots"] * (len(row) > most)]) for row in grid[:most]]
    return r"\begin{pmatrix}" + r" \\ ".join(rows + [r"\vdots"] * (len(grid) > most)) + r"\end{pmatrix}"


def part(title: str, words: str, *formulas: str) -> None:
    st.markdown(f"**{title}.** {words}")
    for formula in formulas:
        st.latex(formula)


def sources(*definitions: Any) -> None:
    with st.expander("The source of `core` that does it"):
        for definition in definitions:
            st.code(inspect.cleandoc("\n" + inspect.getsource(definition)), language="python")
