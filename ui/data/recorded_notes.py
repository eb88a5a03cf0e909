"""The reader's notes come back from a saved experiment as plain English. This finds their templates again."""

import re
from collections.abc import Iterable
from functools import cache
from string import Formatter

from linear_playground.core.words import Text
from linear_playground.ui.language import templates_of

MOST_NOTES, LONGEST = 50, 500  # the file may be anyone's, and matching takes time
# A user's words are in quotation marks, and no field ends inside those or inside brackets.
_FIELD = r"(?:“[^”]*”|\([^()]*\)|[^“”()])+?"
_LISTS = {"{others} and {last}": 7, "{before}, {after}": 6, "{n} more": 5}  # ranked as if they had so many letters


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], set[str]]]:
    """Each template, what it looks like filled in, and which fields are whole numbers. Whole sentences come first."""
    found = []
    for template in (*templates_of("core/data/reading/"), *_LISTS):
        pattern, numbers, letters = "", set(), 0
        for words, name, spec, _ in Formatter().parse(template):
            pattern, letters = pattern + re.escape(words), letters + len(words)
            if name and spec:
                pattern += rf"(?P<{name}>\d[\d,]{{0,15}})" + (r" \w+" if spec.startswith("#") else "")
                numbers.add(name)
            elif name:
                pattern += f"(?P<{name}>{_FIELD})"
        rank = not template.endswith((".", "{note}")), -_LISTS.get(template, letters)
        found.append((rank, template, re.compile(pattern), numbers))
    return [entry[1:] for entry in sorted(found, key=lambda entry: entry[:2])]


def _recognised(english: str, depth: int = 0) -> str:
    for template, pattern, numbers in _patterns() if depth < 12 else ():
        if match := pattern.fullmatch(english):
            fields = {
                name: int(value.replace(",", "")) if name in numbers else _recognised(value, depth + 1)
                for name, value in match.groupdict().items()
            }
            text = Text(template, **fields)
            return text if text == english else english
    return english


def recognised(notes: Iterable[str]) -> list[str]:
    """The same English, as Texts wherever the reader of today would say just that."""
    return [_recognised(note) if k < MOST_NOTES and len(note) <= LONGEST else note for k, note in enumerate(notes)]
