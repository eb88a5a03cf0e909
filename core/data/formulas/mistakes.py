"""A mistake in a formula or a condition, with its place in the text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from ...errors import DataError
from ...words import Text

Span = tuple[int, int]
TEST_TABLE = Text("test table")


class FormulaError(DataError):
    """`text[span[0]:span[1]]` is at fault."""

    setting = "formula"  # or "where"
    text = ""
    span: Span = (0, 0)
    nearest: str | None = None  # the column that was probably meant
    mended: str | None = None  # the whole text, put right
    drops_intercept = False  # the text asked for none, which the mended text no longer says
    rows: Sequence[int] = ()  # where a term has no value, counted from 1
    in_test_table = False  # those rows are a separate test table's


@dataclass(frozen=True)
class Source:
    """What the user wrote, and for which argument."""

    text: str
    setting: str = "formula"

    def mistake(
        self, message: str, span: Span, *, instead: str | None = None, nearest: str | None = None
    ) -> FormulaError:
        """`instead` is what should stand in the span."""
        error = FormulaError(message)
        error.setting, error.text, error.span, error.nearest = self.setting, self.text, span, nearest
        if instead is not None:
            error.mended = replaced(self.text, [(span, instead)])
        return error

    def at(self, span: Span) -> str:
        return self.text[span[0] : span[1]]


def replaced(text: str, changes: Iterable[tuple[Span, str]]) -> str:
    """The spans must not overlap."""
    for (start, end), new in sorted(changes, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def closest(word: str, options: Iterable[str]) -> str | None:
    folded = {option.casefold()[:100]: option for option in options}
    word = word.casefold()[:100]
    found = get_close_matches(word, folded, n=1) or [option for option in folded if len(word) > 2 and word in option]
    return folded[found[0]] if found else None
