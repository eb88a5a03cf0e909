"""Which levels of which categories a term needs, so that no column repeats what earlier terms span.

A term with the categories a and b spans four pieces: the constant, a, b and a:b, each against the reference levels.
It gets the pieces that no earlier term with the same numeric factors has. A piece without a and the same piece with a
then merge into one that has all of a's levels. The columns are those of statsmodels.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

Piece = dict[int, bool]  # for each of its categories, whether the reference level has a column too


def pieces(categories: Sequence[int], spanned: set[frozenset[int]]) -> list[Piece]:
    """Adds what they span to `spanned`."""
    found = [dict.fromkeys(subset, False) for subset in _subsets(categories) if frozenset(subset) not in spanned]
    spanned.update(map(frozenset, found))
    while _merge_one(found):
        pass
    return found


def _subsets(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def _merge_one(found: list[Piece]) -> bool:
    for place, short in enumerate(found):
        for long in found[place + 1 :]:
            if len(long) == len(short) + 1 and short.items() <= long.items():
                (extra,) = long.keys() - short.keys()
                long[extra] = True
                del found[place]
                return True
    return False
