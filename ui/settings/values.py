"""What a setting is: how its value is checked, and how it is written in a link."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import StringIO
from math import isfinite
from typing import Any

from linear_playground.core.words import Text, commas

Settings = Mapping[str, Any]
AUTO_LABELS = {"auto": Text("auto"), "all": Text("all"), "none": Text("none"), "best": Text("best")}


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    kind: type[int | float | bool | str]
    default: Any
    help: str
    low: float = -1e300
    high: float = 1e300
    step: float = 1
    log: bool = False
    options: Mapping[str, str] = field(default_factory=dict)  # value → label; beside numbers, the words allowed too
    many: bool = False  # the value is a tuple of `kind`
    auto: str = ""  # what None is called, where None is allowed

    @property
    def auto_label(self) -> str:
        return AUTO_LABELS[self.auto]

    def check(self, value: Any) -> Any:
        """The value in its own type, from a link's text or from plain data. Raises ValueError, saying what fits."""
        if value is None and (self.auto or (self.kind is str and not self.options and self.default is None)):
            return None
        if self.auto and value == self.auto:
            return None
        if not self.many:
            return self._single(value)
        try:
            items = next(csv.reader(StringIO(value)), []) if isinstance(value, str) else value
        except csv.Error:
            raise ValueError(Text("a list")) from None
        return tuple(self._single(item) for item in (items if isinstance(items, list | tuple) else [items]))

    def _single(self, value: Any) -> Any:
        if self.kind is bool:
            if str(value).lower() not in ("true", "false", "1", "0"):
                raise ValueError(Text("true or false"))
            return str(value).lower() in ("true", "1")
        for option in self.options:
            if option.lower() == str(value).lower():
                return option
        if self.kind is str:
            if self.options:
                raise ValueError(Text("one of {options}", options=commas(self.options)))
            return str(value)
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = float("nan")
        if not (isfinite(number) and self.low <= number <= self.high and (self.kind is float or number.is_integer())):
            what = Text("a whole number") if self.kind is int else Text("a number")
            if self.high < 1e300:
                what = Text("{what} from {low:g} to {high:g}", what=what, low=self.low, high=self.high)
            raise ValueError(what)
        return self.kind(number)

    def text(self, value: Any) -> str:
        """The inverse of `check`."""
        if value is None:
            return self.auto
        if not self.many:
            return _plain(value)
        line = StringIO()
        csv.writer(line).writerow(map(_plain, value))
        return line.getvalue().removesuffix("\r\n")


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
