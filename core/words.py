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
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listing(names: Iterable[object], most: int = 5) -> str:
    """“a”, “b” and 3 more."""
    quoted = [f"“{str(name) or '(no name)'}”" for name in names]
    if len(quoted) > most + 1:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return " and ".join([", ".join(quoted[:-1]), quoted[-1]]) if len(quoted) > 1 else "".join(quoted)
