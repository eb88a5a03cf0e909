"""What a whole column is: numbers, dates or text. What is ambiguous in one cell is settled by the others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from ...errors import DataError
from .cells import GAPS_IN_TEXT, PLAIN_NUMBER, Decimal, Number, decimal_votes, is_gap, read_number
from .dates import date_parts, from_iso, shows_day_first, suggests_day_first
from .layout import Layout
from .notes import counted, listing, quoted

ColumnType = Literal["number", "text", "date", "decimal_point", "decimal_comma", "date_day_first", "date_month_first"]
FORCED_DECIMAL: dict[str | None, Decimal] = {"decimal_point": ".", "decimal_comma": ","}
FORCED_DAY_FIRST: dict[str | None, bool] = {"date_day_first": True, "date_month_first": False}
PROBED_CELLS = 50
_SURELY_POINT = re.compile(r"-?\d+\.(?:\d\d?|\d{4,})")

DECIMAL_COMMA = "read with a decimal comma."
AMBIGUOUS = "ambiguous. A value like {} was read as {}, but could mean {}. Set the type to change it."


@dataclass(frozen=True)
class Habits:
    """How the file writes numbers and dates, where its first rows leave no doubt."""

    decimal: Decimal | None
    day_first: bool | None
    continental: bool  # semicolons and decimal commas come from places that put the day first


def find_habits(layout: Layout, separator: str | None) -> Habits:
    def cells_of(kind: str) -> set[str]:
        columns = zip(layout.sample, layout.kinds, strict=True)
        return {cell for cells, usual in columns if usual == kind for cell in cells if not cell.isdigit()}

    # Most cells with a decimal point can be nothing else, which spares reading them in full.
    numbers = cells_of("number")
    pointed = {cell for cell in numbers if _SURELY_POINT.fullmatch(cell)}
    votes = decimal_votes(filter(None, map(read_number, numbers - pointed)))
    votes["."] += len(pointed)
    marks = [mark for mark, count in votes.items() if count]
    decimal = marks[0] if len(marks) == 1 else None
    day_first = shows_day_first(filter(None, map(date_parts, cells_of("date"))))
    return Habits(decimal, day_first, decimal == "," or separator == ";")


def plain_columns(layout: Layout, decimal: Decimal) -> set[int]:
    """The columns that begin with nothing but bare numbers and gaps, which the C engine can convert."""
    return {
        j
        for j, cells in enumerate(layout.sample)
        if layout.kinds[j] == "number"
        and all(PLAIN_NUMBER[decimal].fullmatch(cell) or is_gap(cell) for cell in set(cells))
    }


@dataclass
class Column:
    """One column on its way to a type, leaving a note for every choice."""

    name: str
    cells: "pd.Series[Any]"
    first_cells: list[str]  # as they are written
    wanted: ColumnType | None
    lines: Sequence[int]
    habits: Habits
    notes: list[tuple[str, str]] = field(default_factory=list)  # a sentence and its detail

    def typed(self) -> "pd.Series[Any]":
        if self.cells.dtype.kind in "if":
            return self.cells.astype("str") if self.wanted == "text" else self._numeric()
        if self.wanted == "text":
            return self._text()
        # A few cells from each end tell cheaply whether a full attempt could succeed.
        filled = self.cells.array
        if filled[:PROBED_CELLS].isna().any():
            filled = filled.dropna()
        ends = [*filled[:PROBED_CELLS].to_numpy(), *filled[-PROBED_CELLS:].to_numpy()]
        probe = {cell.strip() for cell in ends if isinstance(cell, str) and not is_gap(cell.strip())}
        result = None
        if (self.wanted or "").startswith("date"):
            result = self._dates()
        elif self.wanted or not probe or 4 * sum(map(bool, map(read_number, probe))) >= len(probe):
            result = self._numbers()
        elif 2 * sum(map(bool, map(date_parts, probe))) > len(probe):
            result = self._dates()
        if result is None and self.wanted:
            what = "dates" if self.wanted.startswith("date") else "numbers"
            examples = listing([quoted(cell) for cell in sorted(probe)[:3]]) or "gaps"
            raise DataError(f"Column {quoted(self.name)} holds {examples}, not {what}. Read it as text.")
        return self._text() if result is None else result

    def _note(self, sentence: str, detail: str = "") -> None:
        self.notes.append((sentence, detail))

    def _distinct(self) -> tuple[Any, list[str], Any]:
        """Each row's code, the distinct cells and their counts, so that each cell is read only once."""
        codes, distinct = pd.factorize(self.cells, use_na_sentinel=False)
        return codes, distinct.fillna("").str.strip().tolist(), np.bincount(codes)

    def _numeric(self) -> "pd.Series[Any]":
        """A column that the C engine converted, which says nothing of how."""
        if "," in "".join(self.first_cells):
            self._note(DECIMAL_COMMA)
        elif self.habits.continental and not self.habits.decimal and "." in "".join(self.first_cells):
            numbers = [number for number in map(read_number, self.first_cells) if number]
            if numbers and not decimal_votes(numbers)["."]:
                self._note(AMBIGUOUS.format("1.234", "1.234", "1234"))
        return self._finite(self.cells)

    def _finite(self, values: "pd.Series[Any]") -> "pd.Series[Any]":
        if values.dtype.kind == "f" and (infinite := np.isinf(values.to_numpy())).any():
            self._note("infinite values were read as gaps.", f"{infinite.sum():,}")
            return values.mask(infinite)
        return values

    def _numbers(self) -> "pd.Series[Any] | None":
        codes, cells, counts = self._distinct()
        read = [read_number(cell) for cell in cells]
        numbers = [number for number in read if number]
        strays = [i for i, cell in enumerate(cells) if not read[i] and not is_gap(cell)]
        if not numbers:
            return None if set(cells) - GAPS_IN_TEXT else pd.Series(np.nan, self.cells.index)
        units = sorted({number.unit for number in numbers} - {""})
        if not self.wanted:
            number_rows = int(counts[[number is not None for number in read]].sum())
            if not _are_slips([cells[i] for i in strays], int(counts[strays].sum()), numbers, number_rows):
                return None
            if len({unit.casefold().removesuffix("s") for unit in units}) > 1:
                self._note("kept as text, because the numbers have different units.", listing(units))
                return None
        if units:
            self._note("read as numbers, without the symbol or unit.", listing(units))
        decimal = FORCED_DECIMAL.get(self.wanted) or self._decimal(numbers)
        values = np.array([number.value(decimal) if number else np.nan for number in read])
        if not any(decimal in cell or "e" in cell.lower() for cell in cells) and (abs(values) < 2**53).all():
            values = values.astype(np.int64) if (values % 1 == 0).all() else values
        if any(number.grouped and abs(number.value(decimal)) >= 1000 for number in numbers):
            self._note("thousands separators were removed.")
        self._note_strays("numbers", strays, cells, codes)
        return self._finite(pd.Series(values[codes]))

    def _decimal(self, numbers: list[Number]) -> Decimal:
        votes = decimal_votes(numbers)
        two_ways = next((n for n in numbers if n.by_point and n.by_comma and n.by_point != n.by_comma), None)
        decimal: Decimal = "," if votes[","] > votes["."] else "."
        if two_ways and votes[","] == votes["."]:
            has_comma = abs(two_ways.value(".")) > abs(two_ways.value(","))
            decimal = self.habits.decimal or ("," if has_comma and self.habits.continental else ".")
            if not self.habits.decimal and has_comma:
                readings = ("1.234", "1234") if decimal == "," else ("1234", "1.234")
                self._note(AMBIGUOUS.format("1,234", *readings))
                return decimal
        if votes[","] or (two_ways and decimal == ","):
            self._note(DECIMAL_COMMA)
        return decimal

    def _dates(self) -> "pd.Series[Any] | None":
        codes, cells, counts = self._distinct()
        values = from_iso(pd.Series(cells, dtype="str").where(lambda s: s.str.match(r"\d{4}-\d\d-\d\d")))
        rest = {i: date_parts(cells[i]) for i in np.flatnonzero(values.isna())}
        parts = {i: part for i, part in rest.items() if part}
        day_first = FORCED_DAY_FIRST.get(self.wanted, shows_day_first(parts.values()))
        day_first = self.habits.day_first if day_first is None else day_first
        open_order = [part for part in parts.values() if part.open_order]
        guessed = day_first is None and any(part.first != part.second for part in open_order)
        if day_first is None:
            dotted = any(re.match(r"\d+\.", cells[i]) for i in parts)
            day_first = dotted or self.habits.continental or suggests_day_first(open_order)
        if parts:
            spelt = pd.Series({i: part.iso(day_first) for i, part in parts.items()})
            values = values.fillna(from_iso(spelt))
        if self.wanted and values.isna().all():
            values = _from_numbers(cells)
        strays = [int(i) for i in np.flatnonzero(values.isna()) if not is_gap(cells[i])]
        date_rows = counts[values.notna().to_numpy()].sum()
        if not date_rows or (not self.wanted and counts[strays].sum() > max(date_rows > 2, date_rows / 20)):
            return None
        order = "day/month" if day_first else "month/day"
        if guessed:
            self._note(f"ambiguous dates were read as {order}. Set the type to change it.")
        else:
            self._note(f"read as dates, in the order {order}." if open_order else "read as dates.")
        if any(re.search(r":\d\d(\.\d+)? ?[+-]\d\d", cell) for cell in cells[:PROBED_CELLS]):
            self._note("times were converted to UTC.")
        self._note_strays("dates", strays, cells, codes)
        return pd.Series(values.to_numpy()[codes])

    def _note_strays(self, what: str, strays: list[int], cells: list[str], codes: Any) -> None:
        if strays:
            rows = np.flatnonzero(np.isin(codes, strays))
            first = f"{quoted(cells[codes[rows[0]]])} on line {self.lines[rows[0]]}"
            detail = first if len(rows) == 1 else f"{counted(len(rows), 'cell')}, first {first}"
            self._note(f"cells that are not {what} were read as gaps.", detail)

    def _text(self) -> "pd.Series[str]":
        text: pd.Series[str] = self.cells
        # Looking at the distinct cells is quicker, unless most cells are.
        levels = text
        if len(set(text.array[:1000].to_numpy())) < 500:
            distinct = text.unique()
            words = [cell for cell in distinct[:1000].tolist() if isinstance(cell, str)]
            if len(distinct) < 1000 and all(w == w.strip() and w.isascii() and not is_gap(w) for w in words):
                return text
            levels = pd.Series(distinct, dtype="str").dropna()
        clean = _cleaned(levels)
        if not clean.equals(levels):
            text = _cleaned(text)
        is_mark = clean.isin(GAPS_IN_TEXT)
        marks = set(clean[is_mark])
        if marks:
            others = clean[~is_mark].dropna()
            codes = others.str.fullmatch(r"[A-Z]{2,5}").all() and (others.str.len() == 2).any()
            if codes and not others.isin(["YES", "NO"]).all():
                marks.discard("NA")  # one code among others: North America, Namibia
            if (others == "+").any():
                marks.discard("-")
        return text.mask(text.isin(marks)) if marks else text


def _cleaned(text: "pd.Series[str]") -> "pd.Series[str]":
    """Text that looks the same is made the same: outer spaces, no-break spaces, accents typed apart."""
    text = text.str.strip()
    return text if text.str.isascii().all() else text.str.normalize("NFC").str.replace("\xa0", " ")


def _are_slips(words: list[str], word_rows: int, numbers: list[Number], number_rows: int) -> bool:
    """Whether the words among numbers stand for missing values, rather than making the column categories."""
    if word_rows <= 1 < number_rows or not words:
        return True
    if len(numbers) <= 10 and number_rows > 2 * len(numbers):  # a scale such as 0, 1, 2, 3+
        return word_rows <= number_rows / 100 or (
            word_rows <= number_rows / 10 and not any(re.search(r"\d", word) for word in words)
        )
    few_words = len(words) <= max(2, min(20, len(numbers) / 10)) or word_rows <= number_rows / 100
    return few_words and (word_rows < number_rows or len(numbers) > 10)


def _from_numbers(cells: list[str]) -> "pd.Series[pd.Timestamp]":
    """Numbers that the user says are dates: 2024, 20240131, Unix seconds or a spreadsheet's day count."""
    text = pd.Series(cells, dtype="str")
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    if numbers.dropna().between(1000, 2999).all() or numbers.dropna().between(1e7, 3e7).all():
        return from_iso(text)
    seconds = numbers.where(numbers > 1e6, (numbers - 25_569) * 86_400)  # day 25,569 is 1 January 1970
    return pd.to_datetime(seconds.where(seconds.abs() < 9e9).round(), unit="s").dt.as_unit("us")
