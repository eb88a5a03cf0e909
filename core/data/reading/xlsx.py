"""The looks of an .xlsx sheet, from one pass over its XML."""

import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from xml.parsers import expat

from .looks import Look, Looks, look_of_format

Attributes = dict[str, str]
# 27–36 and 50–58 are the dates of Chinese, Japanese and Korean Excel, and 71–81 those of Thai.
BUILT_IN = dict.fromkeys((9, 10, 67, 68), Look.PERCENT)
BUILT_IN |= dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), Look.DATE)


def scan(archive: zipfile.ZipFile, member: str, start: Callable[[str, Attributes], None]) -> None:
    """Call back for each element, keeping none."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open(member) as stream:
        while block := stream.read(2**16):
            parser.Parse(block)


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _elements(archive: zipfile.ZipFile, member: str, *names: str) -> Iterator[tuple[str, Attributes]]:
    found = []

    def start(tag: str, attributes: Attributes) -> None:
        if _local(tag) in names:
            found.append((_local(tag), {_local(key): value for key, value in attributes.items()}))

    if member in archive.namelist():
        scan(archive, member, start)
    return iter(found)


def counts_from_1904(archive: zipfile.ZipFile) -> bool:
    return any(
        about.get("date1904") in ("1", "true") for _, about in _elements(archive, "xl/workbook.xml", "workbookPr")
    )


def _member(archive: zipfile.ZipFile, name: str) -> str:
    sheets = {sheet["name"]: sheet["id"] for _, sheet in _elements(archive, "xl/workbook.xml", "sheet")}
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    target = {link["Id"]: link["Target"] for _, link in links}[sheets[name]]
    path = posixpath.normpath(posixpath.join("/xl", target.removeprefix("xl/"))).lstrip("/")
    return {member.lower(): member for member in archive.namelist()}[path.lower()]


def _styles(archive: zipfile.ZipFile) -> dict[str | None, int]:
    """The look of each cell style, by its number as a cell writes it."""
    formats: dict[int, int] = dict(BUILT_IN)
    styles: dict[str | None, int] = {}
    of_cells = False
    for tag, attributes in _elements(archive, "xl/styles.xml", "numFmt", "cellStyleXfs", "cellXfs", "xf"):
        if tag == "numFmt":
            formats[int(attributes["numFmtId"])] = look_of_format(attributes["formatCode"])
        elif tag != "xf":
            of_cells = tag == "cellXfs"
        elif of_cells:
            styles[str(len(styles))] = formats.get(int(attributes.get("numFmtId", 0)), 0)
    return styles


@lru_cache(2**14)
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def sheet_looks(archive: zipfile.ZipFile, name: str) -> Looks:
    looks, styles, local = Looks(), _styles(archive), cache(_local)
    row = column = -1
    cell: Attributes = {}

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal row, column, cell
        tag = local(tag)
        if tag == "c":
            cell = attributes
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                row, column = int(place[len(letters) :]) - 1, _column(letters)
            else:
                column += 1
        elif tag in ("v", "is", "f"):
            if row >= looks.rows or column >= looks.columns:
                looks.reach(row, column)
            if look := styles.get(cell.get("s")):
                looks.mark(row, column, look)
            if tag == "f" and cell.get("t") != "str":
                looks.mark(row, column, Look.FORMULA)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1
            if attributes.get("hidden") in ("1", "true"):
                looks.hidden.append(range(row, row + 1))
        elif tag == "mergeCell" and (down := re.fullmatch(r"([A-Z]+)(\d+):\1(\d+)", attributes["ref"])):
            looks.merged.append((_column(down[1]), int(down[2]) - 1, int(down[3]) - 1))

    scan(archive, _member(archive, name), start)
    return looks
