"""A pinned run: all that decides its fit and its decisions, on whatever table the page has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linear_playground.core.words import Text, commas, lowered

from .table import DEFAULTS, FITTED, SETTINGS
from .values import Settings

# A pin in a link has the page's own value of these, unless it names another.
AS_THE_PAGE = ("threshold", "target", "positive", "features", "formula", "reference", "where", "weights", "gaps")
PINNED = (*FITTED, *AS_THE_PAGE)
MOST_PINS = 8
SHORT = {"eta": "η", "degree": Text("degree"), "l1": "L1", "l2": "L2", "delta": "δ"}


@dataclass(frozen=True)
class Pin:
    run: Settings  # a value for each of PINNED
    colour: int  # its own for as long as it is pinned

    @classmethod
    def of(cls, settings: Settings, colour: int) -> "Pin":
        return cls({name: settings[name] for name in PINNED}, colour)

    def label(self, settings: Settings) -> str:
        """What sets it apart from the current run."""
        texts = {name: setting_text(name, value) for name, value in self.run.items() if value != settings[name]}
        if "formula" in texts and not self.run["formula"] and self.run["features"]:
            texts["formula"] = " + ".join(self.run["features"])
        return Text("pinned: {settings}", settings=commas(texts.values())) if texts else Text("pinned: the same")


def free_colour(pins: Sequence[Pin]) -> int:
    return min(set(range(MOST_PINS + 1)) - {pin.colour for pin in pins})


def with_pin(settings: Settings) -> tuple[Pin, ...]:
    """The pins, with the current run among them if there is room. None ever goes unasked."""
    pins: tuple[Pin, ...] = settings["pins"]
    pin = Pin.of(settings, free_colour(pins))
    return pins if len(pins) == MOST_PINS or any(other.run == pin.run for other in pins) else (*pins, pin)


def unnamed(settings: Settings) -> dict[str, Any]:
    """What a pin in a link has where it names nothing."""
    return {name: DEFAULTS[name] for name in FITTED} | {name: settings[name] for name in AS_THE_PAGE}


def spelt(settings: Settings) -> list[dict[str, Any]]:
    """Each pin as a link or an experiment holds it."""
    usual, found = unnamed(settings), []
    for place, pin in enumerate(settings["pins"]):
        named = {name: value for name, value in pin.run.items() if value != usual[name]}
        if unset := [name for name in AS_THE_PAGE if named.get(name, "") is None]:  # no text stands for None
            named = {name: value for name, value in named.items() if name not in unset} | {"unset": " ".join(unset)}
        found.append(named if pin.colour == place else named | {"colour": pin.colour})
    return found


def value_text(name: str, value: Any) -> str:
    setting = SETTINGS[name]
    if name in AS_THE_PAGE and not value:
        return Text("as usual")
    if setting.kind is bool:
        return Text("on", "a switch") if value else Text("off", "a switch")
    if value is None and setting.auto:
        return setting.auto_label
    return setting.options[value] if value in setting.options else setting.text(value)


def short_label(name: str) -> str:
    return SHORT.get(name, lowered(SETTINGS[name].label))


def setting_text(name: str, value: Any) -> str:
    """Such as "η 0.1"."""
    if name == "formula":
        return value or Text("no formula")
    if name == "start":
        weights = ", ".join(f"{weight:g}" for weight in value[1::2])
        return Text("start at ({weights})", weights=weights) if value else Text("the usual start")
    return Text("{setting} {value}", setting=short_label(name), value=value_text(name, value))
