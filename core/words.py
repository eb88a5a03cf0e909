"""Numbers and lists as a sentence would write them."""

from collections.abc import Iterable


def figure(value: float, digits: int = 3) -> str:
    """A number to a few significant digits, with an exponent only where it is huge or tiny."""
    if 10**digits - 0.5 <= abs(value) < 1e7:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def rounded(value: float, digits: int = 2) -> float:
    """A setting that is easy to read and type."""
    return float(f"{value:.{digits}g}")


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def quoted(name: object) -> str:
    """A user's text, on one line and short enough for a sentence."""
    text = " ".join(str(name).split()) or "(no name)"
    return f"“{text}”" if len(text) <= 80 else f"“{text[:79]}…”"


def joined(items: Iterable[object], most: int = 5, total: int = 0) -> str:
    """a, b and 3 more. `total` is for items that are only the first of more."""
    words = [str(item) for item in items]
    total = max(total, len(words))
    if total > min(most + 1, len(words)):
        words[most:] = [f"{total - len(words[:most]):,} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def listing(names: Iterable[object], most: int = 5) -> str:
    """“a”, “b” and 3 more."""
    return joined(map(quoted, names), most)
