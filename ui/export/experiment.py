"""A saved experiment: one file of plain data, with the settings and any uploaded or drawn rows.

docs/teaching.md describes the format. It is promised: a file of any released version must always open.
"""

import gzip
import json
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.data.plain import from_plain, to_plain
from linear_playground.core.data.reading.source import GZIP, Source
from linear_playground.ui.data.drawing import MOST_POINTS, Drawing
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import links
from linear_playground.ui.settings.page import Page

FORMAT, VERSION = "linear-playground experiment", 1


def saver(visit: Visit) -> tuple[str, Callable[[], bytes]]:
    """The file's name, and a function that makes it from the state as it is now."""
    page = visit.choices.page
    settings, pins = links.to_values(page, {**visit.settings(), "present": False})
    content = {
        "format": FORMAT,
        "version": VERSION,
        "page": page.path,
        "pins": pins,
        "settings": settings,
    }
    files = {
        role: upload for role, upload in visit.files.uploads.items() if role != "new" and settings["data"] == "upload"
    }
    if settings["data"] == "drawn":
        sketch = visit.canvas.drawing
        content["drawing"] = {
            "points": sketch.points.tolist(),
            "names": sketch.names,
            "classes": sketch.classes,
            "spans": sketch.spans,
        }

    large = sum(upload.rows.frame.size for upload in files.values()) > 1_000_000  # it must fit an upload again

    def save() -> bytes:
        tables = {
            role: {"name": u.name, "notes": u.rows.notes, "columns": to_plain(u.rows.frame)}
            for role, u in files.items()
        }
        text = json.dumps(content | ({"tables": tables} if tables else {}), ensure_ascii=False, separators=(",", ":"))
        return gzip.compress(text.encode(), compresslevel=4, mtime=0) if large else text.encode()

    return "experiment.json.gz" if large else "experiment.json", save


def load(visit: Visit, raw: bytes, pages: Mapping[str, Page], lessons: links.Lessons) -> Page:
    """Take over a saved experiment, and return its page. A file that will not open changes nothing."""
    try:
        content = json.loads(b"".join(Source(raw, gzipped=raw.startswith(GZIP)).blocks()))
        if content["format"] != FORMAT or not pages[content["page"]].linked:
            raise ValueError("another format")
        if content["version"] > VERSION:
            raise DataError("This experiment was saved by a newer Linear Playground. Update to open it.")
        page = pages[content["page"]]
        chosen, notes = links.from_values(page, content["settings"], content.get("pins", ()), lessons)
        files = {role: _upload(table) for role, table in content.get("tables", {}).items()}
        sketch = _drawing(content["drawing"]) if "drawing" in content else None
    except DataError:
        raise
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        IndexError,
        RecursionError,
        OSError,
        EOFError,
        zlib.error,
    ) as error:
        raise DataError(
            "This is not a saved experiment, or it is damaged. Experiments come from a model page's Export tab."
        ) from error
    if files:
        visit.choices.forget_upload()
    visit.choices.adopt(page, chosen)
    visit.files.uploads = files or visit.files.uploads
    if sketch is not None:
        visit.canvas.replace(sketch)
    visit.choices.carried = notes
    return page


def _upload(table: dict[str, Any]) -> Upload:
    frame = from_plain(table["columns"])
    if frame.empty:
        raise ValueError("no rows")
    return Upload(str(table["name"]), rows=Rows(frame, notes=[str(note) for note in table.get("notes", ())]))


def _drawing(saved: dict[str, Any]) -> Drawing:
    points, classes = np.array(saved["points"], dtype=float).reshape(-1, 4), tuple(map(str, saved["classes"]))
    (x, y, label), ((left, right), (bottom, top)) = (
        map(str, saved["names"]),
        np.array(saved["spans"], dtype=float).tolist(),
    )
    sound = (
        np.isfinite(points).all() and np.isin(points[:, 2], range(len(classes))).all() and left < right and bottom < top
    )
    if not sound or len(points) > MOST_POINTS or len({x, y, label}) < 3:
        raise ValueError("not a drawing")
    return Drawing(points, (x, y, label), classes, ((left, right), (bottom, top)))
