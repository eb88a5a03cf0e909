"""Settings as a link, and back. A link holds only what differs from the defaults."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from linear_playground.ui.data.sources import declared

from .lessons import lesson_of
from .table import DEFAULTS, EXACT_SOLVER, MOST_PINS, PINNED, SETTINGS, checked
from .values import Settings

Query = dict[str, list[str]]


def defaults(chosen: Settings) -> dict[str, Any]:
    """The table's defaults, then what the data set declares, then what the lesson sets."""
    values = DEFAULTS | dict(declared(chosen["data"]))
    if lesson := lesson_of(chosen):
        same_data = lesson.settings["data"] == chosen["data"]
        values |= {name: v for name, v in lesson.settings.items() if same_data or SETTINGS[name].group != "data"}
    if values["target"] and chosen.get("target") not in (None, values["target"]):
        features = tuple(name for name in values["features"] or () if name != chosen["target"])
        values |= {"features": features or None, "positive": None}
    return values


def differences(settings: Settings) -> dict[str, Any]:
    """What a link must hold to give these settings. `data` is always there."""
    usual = defaults(settings) | {"data": None, "lesson": None}
    return {name: value for name, value in settings.items() if value != usual[name]}


def to_query(settings: Settings) -> Query:
    changed = differences(settings)
    pins = [
        urlencode({name: SETTINGS[name].text(value) for name, value in pin.items()}) for pin in changed.pop("pins", ())
    ]
    return {name: [SETTINGS[name].text(value)] for name, value in changed.items()} | ({"pin": pins} if pins else {})


def from_query(page: str, query: Mapping[str, list[str]]) -> tuple[dict[str, Any], list[str]]:
    """The settings that a link names, and a note on each that had to be ignored."""
    values = {
        name: ",".join(texts) if name in SETTINGS and SETTINGS[name].many else texts[-1]
        for name, texts in query.items()
    }
    values.pop("pin", None)
    return from_values(page, values, [dict(parse_qsl(text, keep_blank_values=True)) for text in query.get("pin", [])])


def from_values(page: str, values: Settings, pins: Iterable[Settings]) -> tuple[dict[str, Any], list[str]]:
    chosen, notes = _for_page(page, values)
    if "lesson" in chosen:
        lesson = lesson_of(chosen)
        if lesson is None or lesson.page != page:
            notes.append(f"This page has no lesson “{chosen.pop('lesson')}”, so it opened as usual.")
        else:
            chosen.setdefault("data", lesson.settings["data"])
    for pin in list(pins)[:MOST_PINS]:
        kept, complaints = _for_page(page, {name: value for name, value in pin.items() if name in PINNED})
        chosen["pins"], notes = (*chosen.get("pins", ()), kept), notes + complaints
    return chosen, notes


def _for_page(page: str, values: Settings) -> tuple[dict[str, Any], list[str]]:
    chosen, notes = checked(values)
    if chosen.get("solver", "descent") not in solvers(page):
        notes.append(f"This model has no solver “{chosen.pop('solver')}”, so the default is used.")
    return chosen, notes


def solvers(page: str) -> list[str]:
    exact = [EXACT_SOLVER[page]] if page in EXACT_SOLVER else []
    return ["descent", "momentum", "adam", *exact, *["hand"] * (page == "linear")]
