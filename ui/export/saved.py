"""What experiments, lessons and hand-ins share: each is one JSON object of plain data, and may carry rows."""

import gzip
import io
import json
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.data import limits
from linear_playground.core.data.plain import from_plain
from linear_playground.core.data.reading import Reading
from linear_playground.core.data.reading.source import GZIP, Source
from linear_playground.core.words import Text
from linear_playground.ui.data.drawing import MOST_POINTS, Drawing
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.data.recorded_notes import recognised
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.session.intake import SMALLER
from linear_playground.ui.session.visit import Visit

from . import long_json

T = TypeVar("T")
Content = dict[str, Any]
Download = tuple[str, Callable[[], bytes]]  # a file's name, and a function that makes it
LARGE = 1_000_000  # cells past which a file is gzipped, since it must fit an upload again
_MISSHAPEN = (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError, RecursionError)
_UNREADABLE = (OSError, EOFError, zlib.error)


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    damaged: Text
    newer: Text

    def holds(self, raw: bytes) -> bool:
        """Does this file start as one of these does, whether or not it is whole?"""
        with suppress(*_UNREADABLE):
            head = Source(raw, gzipped=raw.startswith(GZIP)).head(2**18).removeprefix(BOM_UTF8)
            return head.lstrip().startswith(b"{") and bool(re.search(rf'"format"\s*:\s*"{self.name}"'.encode(), head))
        return False

    def download(self, stem: str, content: Content, own: OwnData) -> Download:
        content = {"format": self.name, "version": self.version, **content, **plain_drawing(own.drawing)}
        if own.tables:
            content["tables"] = {role: _plain_table(upload) for role, upload in own.tables.items()}
        large = sum(upload.rows.frame.size for upload in own.tables.values()) > LARGE

        def save() -> bytes:
            file = io.BytesIO()
            zipped = gzip.GzipFile(fileobj=file, mode="wb", compresslevel=4, mtime=0) if large else nullcontext(file)
            with zipped as out:
                out.writelines(long_json.pieces(content))
            return file.getvalue()

        return f"{stem}.json.gz" if large else f"{stem}.json", save

    def read(self, visit: Visit, raw: bytes, make: Callable[[Content, OwnData], T]) -> T:
        """Raises DataError. `make` may take the content on trust: whatever it trips over counts as damage."""
        with visit.room_to_read(SMALLER) as take:
            try:
                content = long_json.load(_text(raw), _in_steps(take, len(raw)))
                if content["format"] != self.name:
                    raise ValueError("another format")
                if content["version"] > self.version:
                    raise DataError(self.newer)
                # JSON can spell half a character, which no page could then be sent with.
                json.dumps(content, ensure_ascii=False, default=len).encode()
                tables = {role: _upload(table) for role, table in content.get("tables", {}).items()}
                if tables.keys() not in (set(), {"data"}, {"data", "test"}):
                    raise ValueError("other tables")
                return make(content, OwnData(tables, drawing_in(content)))
            except DataError:
                raise
            except (*_MISSHAPEN, *_UNREADABLE) as error:
                raise DataError(self.damaged) from error


def file_stem(*parts: str) -> str:
    """Users' words, in letters that any file system takes."""
    return "-".join(re.findall(r"\w+", " ".join(part[:30] for part in parts))) or "untitled"


def _text(raw: bytes) -> Iterator[str]:
    stream = Source(raw, gzipped=raw.startswith(GZIP)).open()
    with io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
        while block := text.read(long_json.LETTERS):
            limits.check_unpacked_size(stream.tell())
            yield block


def _in_steps(take: Callable[[int], None], file: int) -> Callable[[int], None]:
    """Room for the columns as they come, and for their copies in the right types, is asked for a little ahead."""
    taken = 0

    def check(size: int) -> None:
        nonlocal taken
        if file + 2 * size > taken:
            take(taken := file + round(2.1 * size))

    return check


def _plain_table(upload: Upload) -> Content:
    rows = upload.rows
    reading = {"reading": rows.read_as.to_plain()} if rows.read_as else {}
    return {"name": upload.name, "notes": rows.notes, **reading, "columns": rows.frame}


def _upload(table: Content) -> Upload:
    frame = from_plain(table["columns"])
    if frame.empty:
        raise ValueError("no rows")
    reading = Reading.from_plain(table["reading"]) if "reading" in table else None
    notes = recognised(map(str, table.get("notes", ())))
    return Upload(str(table["name"]), rows=Rows(frame, notes=notes, read_as=reading))


def plain_drawing(drawing: Drawing | None) -> Content:
    """The key "drawing", if there is one."""
    if drawing is None:
        return {}
    spans = np.array(drawing.spans, dtype=float).tolist()
    plain = {"points": drawing.points.tolist(), "names": drawing.names, "classes": drawing.classes, "spans": spans}
    return {"drawing": plain}


def drawing_in(content: Mapping[str, Any]) -> Drawing | None:
    if "drawing" not in content:
        return None
    saved = content["drawing"]
    points, classes = np.array(saved["points"], dtype=float).reshape(-1, 4), tuple(map(str, saved["classes"]))
    x, y, label = map(str, saved["names"])
    (left, right), (bottom, top) = np.array(saved["spans"], dtype=float).tolist()
    sound = (
        np.isfinite(points).all() and np.isin(points[:, 2], range(len(classes))).all() and left < right and bottom < top
    )
    if not sound or len(points) > MOST_POINTS or len({x, y, label}) < 3:
        raise ValueError("not a drawing")
    return Drawing(points, (x, y, label), classes, ((left, right), (bottom, top)))
