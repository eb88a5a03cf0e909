"""Labels as people type them: `yes`, `Yes` and `yes.` are one label."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..arrays import Array

GAP = "(gap)"
INITIALS = {"y": "yes", "n": "no", "t": "true", "f": "false"}  # in a column that holds nothing else
POSITIVE = ("1", "yes", "true", "是", "positive")
# Of two classes, these say yes only beside a word that says no: “si” beside “fe” is silicon.
YES = {"ja", "j", "oui", "sí", "si", "sì", "sim", "tak", "ano", "evet", "igen", "kyllä", "da", "да", "так", "ναι"}
YES |= {"はい", "예", "네", "有", "wahr", "vrai", "verdadero", "vero", "waar", "истина", "present", "on"}
YES |= {"pos", "+", "positiv", "positif", "positivo", "tested_positive", "阳性", "陽性"}
NO = {"no", "nein", "nee", "nej", "nei", "n", "non", "não", "nao", "nie", "ne", "hayır", "nem", "ei", "nu", "нет", "ні"}
NO |= {"όχι", "いいえ", "아니오", "아니요", "无", "無", "falsch", "faux", "falso", "onwaar", "ложь", "absent", "off"}
NO |= {"neg", "-", "negativ", "négatif", "negativo", "tested_negative", "阴性", "陰性"}
TICKS = {"x", "✓", "✔", "√", "☑", "✅", "×", "*", "y", "yes", "ja", "oui", "true", "是"}
BLANK = "(blank)"


def spelling(value: object) -> str:
    """A label as text. 1, 1.0 and "1" agree, since a column's type can differ between two files."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value).strip()


def spelt(column: "pd.Series") -> "pd.Series":
    """Each row's label, for a sentence."""
    return column.astype(object).map(spelling, na_action="ignore").fillna(GAP)


def key(value: object) -> str:
    """What is left of a label without its letter case and width, its spacing and a final full stop."""
    text = " ".join(normalize("NFKC", spelling(value)).casefold().split())
    return text.rstrip(".") or text


def _yes_or_no(keys: Iterable[str]) -> bool:
    return set(keys) <= {*INITIALS, *INITIALS.values()}


def _keys(values: Sequence[object]) -> list[str]:
    """Where case is all that tells a column's values apart, as with genotypes AA, Aa and aa, it counts."""
    keys = [key(value) for value in values]
    if _yes_or_no(keys):
        return [INITIALS.get(name, name) for name in keys]
    same = len(set(keys)) == 1
    return [spelling(value) for value in values] if same else keys


def merged_spellings(column: "pd.Series") -> list[list[str]]:
    """The groups of different spellings that count as one label."""
    values, groups = list(column.dropna().unique()), defaultdict(set)
    for name, value in zip(_keys(values), values, strict=True):
        groups[name].add(spelling(value))
    return [sorted(group) for group in groups.values() if len(group) > 1]


def find_levels(column: "pd.Series") -> tuple[list[str], Array]:
    """The distinct labels in order, each in its commonest spelling, and each row's place (−1 for a gap)."""
    codes, values = pd.factorize(column)
    counts = np.bincount(codes[codes >= 0], minlength=len(values))
    commonest: dict[str, str] = {}
    keys = _keys(list(values))
    for place in np.argsort(-counts, kind="stable"):
        if keys[place]:
            commonest.setdefault(keys[place], spelling(values[place]))
    order = sorted(commonest, key=_numbers_first)
    places = {name: place for place, name in enumerate(order)}
    return [commonest[name] for name in order], np.array([*(places.get(name, -1) for name in keys), -1])[codes]


def _numbers_first(name: str) -> tuple[bool, float, str]:
    number = name.removeprefix("-").replace(".", "", 1).isdecimal()
    return not number, float(name) if number else 0.0, name


def places_among(labels: Sequence[object], levels: Sequence[str]) -> Array:
    """Each label's place among the levels, or −1."""
    exact, near = ({name(level): place for place, level in enumerate(levels)} for name in (spelling, key))
    for short, word in INITIALS.items() if _yes_or_no(near.keys() - {GAP}) else ():
        near[short] = near[word] = near.get(word, near.get(short, -1))
    # A spreadsheet that saves a file again drops the leading zeros of its codes.
    for name, place in list(near.items()):
        if name.isdecimal():
            near.setdefault(name.lstrip("0") or "0", place)
    return np.array([exact.get(spelling(label), near.get(key(label), -1)) for label in labels], dtype=np.intp)


def places_of(column: "pd.Series", levels: Sequence[str]) -> Array:
    """Each row's place among the levels, or −1. A gap looks for the level GAP."""
    codes, values = pd.factorize(column)
    return np.asarray(places_among([*values, GAP], levels)[codes])


def is_ticked(column: "pd.Series") -> bool:
    """Whether a column holds only a tick, such as x, or nothing. There a blank says no."""
    marks = column.dropna().unique()
    return column.hasnans and 0 < len(marks) < 5 and len(keys := set(map(key, marks))) == 1 and keys <= TICKS


def guess_positive(levels: Sequence[str], counts: Array) -> int:
    """Of two classes: the one that says yes, or else the rarer."""
    keys = _keys(levels)
    said = [keys.index(word) for word in POSITIVE if word in keys]
    said += [place for place in (0, 1) if keys[1 - place] == BLANK or (keys[place] in YES and keys[1 - place] in NO)]
    return said[0] if said else int(counts[1] <= counts[0])
