"""The months' names, in the languages that Latin, Cyrillic and Greek letters are most used for."""

import unicodedata
from functools import cache

LANGUAGES = "de de_AT fr es it pt nl sv da nb fi pl cs sk hu ro tr id ca ru uk bg el"
_NAMES = "january february march april may june july august september october november december"
_ENGLISH = {name[:size]: month for month, name in enumerate(_NAMES.split(), start=1) for size in (3, 4, 9)}


def month_number(name: str) -> int:
    """0 for a word that is no month."""
    return _ENGLISH.get(name.lower()) or _other_languages().get(_folded(name), 0)


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.casefold().rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _other_languages() -> dict[str, int]:
    from babel.dates import get_month_names  # slow to import, and most files never need it

    months: dict[str, set[int]] = {"mrz": {3}, "maerz": {3}}  # as German spreadsheets write March
    for language in LANGUAGES.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for month, name in get_month_names(width, context, language).items():
                    months.setdefault(_folded(name), set()).add(month)
    return {name: min(found) for name, found in months.items() if len(found) == 1}
