"""Which character separates the cells of a text file."""

import re
from collections.abc import Iterable
from itertools import dropwhile, islice

from ...errors import DataError
from ...words import Text
from .cells import kind
from .conventions import Reading
from .records import COMMENT, WHITESPACE, span, split_records, usual_length

# A tie goes to the one least likely to be mere punctuation.
SEPARATORS = ("\t", ";", ",", "|", "，", "；", WHITESPACE)


def given_separator(given: str) -> str:
    given = {" ": WHITESPACE, "\\t": "\t", "tab": "\t"}.get(given, given)
    if given != WHITESPACE and (len(given) > 1 or given in '"\r\n'):
        raise DataError(Text("{given!r} cannot be the separator. Give one character, or “whitespace”.", given=given))
    return given


def find_separator(lines: Iterable[str], like: Reading | None) -> str | None:
    """None for a single column."""
    telling = (line for line in lines if line.startswith("sep=") or not COMMENT.match(line))
    top = list(islice(dropwhile(str.isspace, telling), 60))
    guess = _most_even(top)
    if not like or not like.named:
        return guess

    def names_found(separator: str | None) -> int:
        return max((len(like.of_names(record.cells)) for record in split_records(top[:20], separator)), default=0)

    # A few rows may be too few to go by, but the names are known. At spaces, a mere title could hold some.
    usual = [mark for mark in (like.separator, *SEPARATORS[:-1]) if mark and (mark == WHITESPACE or len(mark) == 1)]
    return max([guess, None, *usual], key=names_found)


def _most_even(lines: list[str]) -> str | None:
    """The separator that cuts the most lines into equal numbers of clean cells. None for a single column."""
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0] if lines else "", re.I):
        return declared[1]
    if _is_one_column(lines):
        return None
    lines = [line for line in lines if line.strip()]
    text = "".join(lines)
    best, best_score = None, 0.0
    for mark in SEPARATORS:
        if best_score < 1 and (mark == WHITESPACE or mark in text) and (score := _score(lines, mark)) > best_score:
            best, best_score = mark, score
    return best


def _is_one_column(lines: list[str]) -> bool:
    """One name directly above values that only seem to split, such as 1,5 or 31 Jan 2024 or Room 1."""
    name, *values = [line.strip() for line in lines] or [""]
    if re.search(r"[,;\t|，；]", name) or kind(name) != "word" or not values or not values[0]:
        return False
    if any(re.search(r"[\t;|]", value) for value in values):
        return False
    numbered = " " not in name and all(re.fullmatch(r"[^\W\d]+( \d+)?|", value) for value in values)
    return numbered or all(kind(value) != "word" for value in values)


def _score(lines: list[str], separator: str) -> float:
    rows = [[cell.strip() for cell in record.cells] for record in split_records(lines, separator)]
    fields = usual_length([row for row in rows if len(row) > 1])
    even = [row for row in rows if span(row) <= fields <= len(row)]
    single = sum(len(row) == 1 for row in rows)
    if fields < 2 or len(even) * fields <= single or (len(even) == 1 and single > 1):
        return 0
    # Spaces between words are usually just that.
    if separator == WHITESPACE and len(even) < len(rows) and not any("number" in map(kind, r) for r in even):
        return 0
    # A cell that holds another separator, or a run of numbers, was probably cut in the wrong place.
    number_run = r"^[-+\de]+ [-+\de ]+$" if separator == "," else r"\d  +[-+.]?\d"
    suspect = re.compile(rf"[\t;,|]|{number_run}")
    miscut = sum(any(suspect.search(cell) and kind(cell) == "word" for cell in row[:20]) for row in even)
    return (len(even) - 0.4 * miscut) / len(rows)
