"""The sentences that tell the user what was assumed or skipped."""

from collections import Counter

from ...words import Text, joined, quoted

SHOWN = 5


class Notes:
    """Gathers notes. All the lines or columns that one sentence is about share that sentence."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], list[object]] = {}
        self._totals: Counter[tuple[str, str]] = Counter()

    def add(self, sentence: str) -> None:
        self._first["", sentence] = []

    def line(self, number: int, sentence: str) -> None:
        self._about(("line", sentence), number)

    def column(self, name: str, sentence: str, detail: str = "") -> None:
        subject = Text("{name} ({detail})", name=quoted(name), detail=detail) if detail else quoted(name)
        self._about(("column", sentence), subject)

    def _about(self, key: tuple[str, str], subject: object) -> None:
        self._totals[key] += 1
        if self._totals[key] <= SHOWN:
            self._first.setdefault(key, []).append(subject)

    def sentences(self) -> list[str]:
        return [self._sentence(noun, sentence) for noun, sentence in self._first]

    def _sentence(self, noun: str, sentence: str) -> str:
        if not noun:
            return sentence
        total = self._totals[noun, sentence]
        subjects = joined(self._first[noun, sentence], SHOWN, total)
        if noun == "line" and total == 1:
            return Text("Line {line}: {note}", line=subjects, note=sentence)
        if noun == "line":
            return Text("Lines {lines}: {note}", lines=subjects, note=sentence)
        if total == 1:
            return Text("Column {column}: {note}", column=subjects, note=sentence)
        return Text("Columns {columns}: {note}", columns=subjects, note=sentence)
