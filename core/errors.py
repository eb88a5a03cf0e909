"""The one error that bad input raises, and the checks of settings that raise it."""

import sys
from collections.abc import Sequence
from math import inf, isfinite
from numbers import Integral, Real

from .words import Text, together


class DataError(ValueError):
    """Data or settings that cannot be used. The message names the cause and the way out."""


class NotNumbersError(DataError, TypeError):
    """Something else stands where numbers are needed."""


class NotFittedError(DataError, AttributeError):
    """A result was asked of a model before `fit`."""


def not_fitted(model: object) -> NotFittedError:
    """Where scikit-learn is in use, the error is its NotFittedError too, which its tools catch."""
    theirs = sys.modules.get("sklearn.exceptions")
    kind = type("NotFittedError", (NotFittedError, theirs.NotFittedError), {}) if theirs else NotFittedError
    error: NotFittedError = kind(f"This {type(model).__name__} has not been fitted. Call fit(X, y) first.")
    return error


def check_choice(name: str, value: object, options: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise DataError(
            Text(
                "{name} cannot be {value!r}. Choose one of: {options}.",
                name=name,
                value=value,
                options=", ".join(map(repr, options)),
            )
        )


def check_number(name: str, value: object, low: float, high: float = inf, *, whole: bool = False) -> None:
    kinds = (int, Integral) if whole else (float, int, Real)
    if not (isinstance(value, kinds) and isfinite(value) and low <= float(value) <= high):
        kind = Text("a whole number") if whole else Text("a number")
        if high == inf:
            advice = Text("Use {kind} of at least {low:g}.", kind=kind, low=low)
        else:
            advice = Text("Use {kind} from {low:g} to {high:g}.", kind=kind, low=low, high=high)
        raise DataError(together(Text("{name} cannot be {value!r}.", name=name, value=value), advice))
