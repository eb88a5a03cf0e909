"""A saved experiment: one file of plain data, with the settings and any uploaded or drawn rows.

docs/teaching.md describes the format. It is promised: a file of any released version must always open.
"""

import gzip
import io
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from typing import Any

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.data import limits
from linear_playground.core.data.plain import from_plain
from linear_playground.core.data.reading import Reading
from linear_playground.core.data.reading.source import GZIP, Source
from linear_playground.ui.data.drawing import MOST_POINTS, Drawing
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.session.files import Files
from linear_playground.ui.session.intake import SMALLER
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings import links
from linear_playground.ui.settings.page import Page

from . import long_json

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

    if files:
        content["tables"] = {role: _saved(upload) for role, upload in files.items()}
    large = sum(upload.rows.frame.size for upload in files.values()) > 1_000_000  # it must fit an upload again

    def save() -> bytes:
        file = io.BytesIO()
        with gzip.GzipFile(fileobj=file, mode="wb", compresslevel=4, mtime=0) if large else nullcontext(file) as out:
            out.writelines(long_json.pieces(content))
        return file.getvalue()

    return "experiment.json.gz" if large else "experiment.json", save


def _saved(upload: Upload) -> dict[str, Any]:
    rows = upload.rows
    reading = {"reading": rows.read_as.to_plain()} if rows.read_as else {}
    return {"name": upload.name, "notes": rows.notes, **reading, "columns": rows.frame}


def _text(raw: bytes) -> Iterator[str]:
    stream = Source(raw, gzipped=raw.startswith(GZIP)).open()
    with io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
        while block := text.read(long_json.LETTERS):
            limits.check_unpacked_size(stream.tell())
            yield block


def is_one(raw: bytes) -> bool:
    """Does this file start as an experiment does, whether or not it is whole?"""
    with suppress(OSError, EOFError, zlib.error):
        head = Source(raw, gzipped=raw.startswith(GZIP)).head(2**18).removeprefix(BOM_UTF8)
        return head.lstrip().startswith(b"{") and f'"{FORMAT}"'.encode() in head
    return False


def load(visit: Visit, raw: bytes, pages: Mapping[str, Page], lessons: links.Lessons) -> Page:
    """Take over a saved experiment, and return its page. A file that will not open changes nothing."""
    with visit.room_to_read(SMALLER) as take:
        page, chosen, notes, files, sketch = _opened(raw, pages, lessons, _in_steps(take, len(raw)))
    with visit.lock:
        if files:
            visit.choices.forget_upload()
            visit.files = Files(files)
        visit.choices.adopt(page, chosen)
        if sketch is not None:
            visit.canvas.replace(sketch)
        visit.choices.carried = notes
        visit.drop_results()
    return page


def _in_steps(take: Callable[[int], None], file: int) -> Callable[[int], None]:
    """Room for the columns as they come, and for their copies in the right types, is asked for a little ahead."""
    taken = 0

    def check(size: int) -> None:
        nonlocal taken
        if file + 2 * size > taken:
            take(taken := file + round(2.1 * size))

    return check


def _opened(
    raw: bytes, pages: Mapping[str, Page], lessons: links.Lessons, check: Callable[[int], None]
) -> tuple[Page, dict[str, Any], list[str], dict[str, Upload], Drawing | None]:
    try:
        content = long_json.load(_text(raw), check)
        if content["format"] != FORMAT or not pages[content["page"]].linked:
            raise ValueError("another format")
        if content["version"] > VERSION:
            raise DataError("This experiment was saved by a newer Linear Playground. Update to open it.")
        page = pages[content["page"]]
        chosen, notes = links.from_values(page, content["settings"], content.get("pins", ()), lessons)
        files = {role: _upload(table) for role, table in content.get("tables", {}).items()}
        if files.keys() not in (set(), {"data"}, {"data", "test"}):
            raise ValueError("other tables")
        sketch = _drawing(content["drawing"]) if "drawing" in content else None
    except DataError:
        raise
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        IndexError,
        OverflowError,
        RecursionError,
        OSError,
        EOFError,
        zlib.error,
    ) as error:
        raise DataError(
            "This is not a saved experiment, or it is damaged. Experiments come from a model page's Export tab."
        ) from error
    return page, chosen, notes, files, sketch


def _upload(table: dict[str, Any]) -> Upload:
    frame = from_plain(table["columns"])
    if frame.empty:
        raise ValueError("no rows")
    reading = Reading.from_plain(table["reading"]) if "reading" in table else None
    notes = [str(note) for note in table.get("notes", ())]
    return Upload(str(table["name"]), rows=Rows(frame, notes=notes, read_as=reading))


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
