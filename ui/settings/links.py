"""Settings as a link, and back. A link holds all that differs from the defaults, which never change."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from linear_playground.core.words import Text, together

from . import pins
from .defaults import completed, differences
from .lessons import FROM_A_FILE, Lesson
from .page import Page
from .pins import MOST_PINS, PINNED, Pin
from .table import DEFAULTS, SETTINGS, checked
from .values import Settings

Query = dict[str, list[str]]
Lessons = Mapping[str, Lesson]


def to_values(page: Page, settings: Settings) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The settings and the pins that give this page, whatever becomes of its lesson."""
    values = differences(settings)
    values.pop("pins", None)
    if page.task:
        values.pop("task", None)
    return values, pins.spelt(settings)


def to_query(page: Page, settings: Settings) -> Query:
    def texts(values: Settings) -> dict[str, str]:
        return {name: SETTINGS[name].text(value) if name in SETTINGS else str(value) for name, value in values.items()}

    if not page.linked:
        return {"present": ["true"]} if settings["present"] else {}
    values, pinned = to_values(page, settings)
    query = {name: [text] for name, text in texts(values).items()}
    return query | {"pin": [urlencode(texts(pin)) for pin in pinned]} if pinned else query


def from_query(page: Page, query: Mapping[str, list[str]], lessons: Lessons) -> tuple[dict[str, Any], list[str]]:
    """The settings that a link chooses, and a note on each that had to be ignored."""
    values = {
        name: ",".join(texts) if name in SETTINGS and SETTINGS[name].many else texts[-1]
        for name, texts in query.items()
        if name != "pin"
    }
    pinned = [dict(parse_qsl(text, keep_blank_values=True)) for text in query.get("pin", [])]
    return from_values(page, values, pinned, lessons)


def from_values(
    page: Page, values: Settings, pinned: Iterable[Settings], lessons: Lessons
) -> tuple[dict[str, Any], list[str]]:
    chosen, notes = _checked(page, values)
    if page.task:
        chosen.pop("task", None)
    lesson = lessons.get(chosen.get("lesson", ""))
    if lesson is None and (chosen.get("lesson") or "").startswith(FROM_A_FILE):  # its name stays, until the file comes
        notes.append(
            Text(
                "This link was made in a lesson that comes as a file, so it opened without its card. If you have the "
                "file, open it on the Lessons page."
            )
        )
    elif lesson is None or lesson.page.path != page.path:
        chosen.pop("step", None)
        if "lesson" in chosen:
            notes.append(
                Text("This page has no lesson “{name}”, so it opened without its card.", name=chosen.pop("lesson"))
            )
    elif not {"data", "step"} <= chosen.keys():  # with both, the link is whole, and the lesson gives only its card
        chosen = lesson.opened(chosen)

    found: list[Pin] = []
    for named in list(pinned)[:MOST_PINS]:
        run, complaints = _checked(page, {name: value for name, value in named.items() if name in PINNED})
        free = {str(colour) for colour in range(MOST_PINS)} - {str(pin.colour) for pin in found}
        wanted = str(named.get("colour", len(found)))
        unset = {
            name: None for name in str(named.get("unset", "")).split() if name in PINNED and DEFAULTS[name] is None
        }
        found.append(
            Pin(
                pins.unnamed(completed({"data": page.opens_on} | chosen)) | unset | run,
                int(wanted if wanted in free else min(free)),
            )
        )
        notes += complaints
    return (chosen | {"pins": tuple(found)} if found else chosen), notes


def _checked(page: Page, values: Settings) -> tuple[dict[str, Any], list[str]]:
    chosen, complaints = checked(values)
    if page.solvers and chosen.get("solver", "descent") not in page.solvers:
        complaints.append(Text("This model has no solver “{name}”.", name=chosen.pop("solver")))
    return chosen, [together(complaint, Text("That part was ignored.")) for complaint in complaints]
