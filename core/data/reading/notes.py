"""The sentences that tell the user what was assumed or skipped."""

from collections import Counter
from collections.abc import Sequence

SHOWN = 5


def listing(items: Sequence[object], total: int = 0) -> str:
    """'a, b and c', or the first few and a count of the rest. `total` is for items that are only a start."""
    words = [str(item) for item in items[:SHOWN]]
    if rest := max(total, len(items)) - len(words):
        words.append(f"{rest:,} more")
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(text: str) -> str:
    """Text from the file, on one line and short enough for a sentence."""
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Notes:
    """Gathers notes. All the lines or columns that one sentence is about share that sentence."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], list[object]] = {}
        self._totals: Counter[tuple[str, str]] = Counter()

    def add(self, sentence: str) -> None:
        self._first["", sentence] = []

    def line(self, number: int, sentence: str) -> None:
        self._about(("Line", sentence), number)

    def column(self, name: str, sentence: str, detail: str = "") -> None:
        self._about(("Column", sentence), f"{quoted(name)} ({detail})" if detail else quoted(name))

    def _about(self, key: tuple[str, str], subject: object) -> None:
        self._totals[key] += 1
        if self._totals[key] <= SHOWN:
            self._first.setdefault(key, []).append(subject)

    def sentences(self) -> list[str]:
        result = []
        for (noun, sentence), first in self._first.items():
            subjects = f"{noun}{'s' if len(first) > 1 else ''} {listing(first, self._totals[noun, sentence])}"
            result.append(f"{subjects}: {sentence}" if noun else sentence)
        return result
