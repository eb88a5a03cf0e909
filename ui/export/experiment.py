"""A saved experiment: one file of plain data, with the settings and any uploaded or drawn rows.

docs/teaching.md describes the format. It is promised: a file of any released version must always open.
"""

from collections.abc import Mapping
from typing import Any

from linear_playground.core.words import Text
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import links
from linear_playground.ui.settings.page import Page

from .saved import Content, Download, Format

FORMAT = Format(
    "linear-playground experiment",
    version=1,
    damaged=Text("This is not a saved experiment, or it is damaged. Experiments come from a model page's Export tab."),
    newer=Text("This experiment was saved by a newer Linear Playground. Update to open it."),
)


def saver(visit: Visit) -> Download:
    """Of the state as it is now."""
    page = visit.choices.page
    settings, pins = links.to_values(page, {**visit.settings(), "present": False})
    content = {"page": page.path, "pins": pins, "settings": settings}
    return FORMAT.download("experiment", content, visit.own_data.used_by(settings["data"]))


def load(visit: Visit, raw: bytes, pages: Mapping[str, Page], lessons: links.Lessons) -> Page:
    """Take over a saved experiment, and return its page. A file that will not open changes nothing."""

    def opened(content: Content, own: OwnData) -> tuple[Page, dict[str, Any], list[str], OwnData]:
        page = pages[content["page"]]
        if not page.linked:
            raise ValueError("a page without settings")
        return page, *links.from_values(page, content["settings"], content.get("pins", ()), lessons), own

    page, chosen, notes, own = FORMAT.read(visit, raw, opened)
    intake.take_over(visit, page, chosen, own)
    visit.choices.carried = notes
    return page
