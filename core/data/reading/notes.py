"""The sentences that tell the user what was assumed or skipped."""

from collections.abc import Sequence

SHOWN = 5


def listing(items: Sequence[object]) -> str:
    """'a, b and c', or the first few and a count of the rest."""
    words = [str(item) for item in items[:SHOWN]]
    if len(items) > SHOWN:
        words.append(f"{len(items) - SHOWN:,} more")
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
        self._subjects: dict[tuple[str, str], list[object]] = {}

    def add(self, sentence: str) -> None:
        self._subjects["", sentence] = []

    def line(self, number: int, sentence: str) -> None:
        self._subjects.setdefault(("Line", sentence), []).append(number)

    def column(self, name: str, sentence: str, detail: str = "") -> None:
        subject = f"{quoted(name)} ({detail})" if detail else quoted(name)
        self._subjects.setdefault(("Column", sentence), []).append(subject)

    def sentences(self) -> list[str]:
        return [
            f"{noun}{'s' if len(subjects) > 1 else ''} {listing(subjects)}: {sentence}" if noun else sentence
            for (noun, sentence), subjects in self._subjects.items()
        ]
