"""A column of text, and which of its marks are gaps."""

import pandas as pd

from ..marks import GAPS_IN_TEXT, is_gap
from .column import Column, Typed
from .conventions import ColumnReading


def written_text(column: Column) -> Typed:
    text = levels = column.text
    # Looking at the distinct cells is quicker, unless most cells are.
    if len(set(text.array[:1000].to_numpy())) < 500:
        distinct = text.unique()
        words = [cell for cell in distinct[:1000].tolist() if isinstance(cell, str)]
        if len(distinct) < 1000 and all(w == w.strip() and w.isascii() and not is_gap(w) for w in words):
            return text, ColumnReading("text")
        levels = pd.Series(distinct, dtype="str").dropna()
    clean = _cleaned(levels)
    if not clean.equals(levels):
        text = _cleaned(text)
    is_mark = clean.isin(GAPS_IN_TEXT)
    marks = set(clean[is_mark])
    if not marks:
        return text, ColumnReading("text")
    kept = marks & (set(column.like.levels) if column.like else _marks_that_are_levels(clean[~is_mark].dropna()))
    return text.mask(text.isin(marks - kept)), ColumnReading("text", levels=tuple(sorted(kept)))


def _marks_that_are_levels(others: "pd.Series[str]") -> set[str]:
    levels = set()
    codes = others.str.fullmatch(r"[A-Z]{2,5}").all() and (others.str.len() == 2).any()
    if codes and not others.isin(["YES", "NO"]).all():
        levels.add("NA")  # one code among others: North America, Namibia
    if (others == "+").any():
        levels.add("-")
    return levels


def _cleaned(text: "pd.Series[str]") -> "pd.Series[str]":
    """Text that looks the same is made the same: outer spaces, no-break spaces, accents typed apart."""
    text = text.str.strip()
    return text if text.str.isascii().all() else text.str.normalize("NFC").str.replace("\xa0", " ")
