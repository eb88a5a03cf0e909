"""The looks of an .xlsx sheet, from one pass over its XML."""

import posixpath
import re
import zipfile
from array import array
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby

from .. import limits
from .looks import Look, Looks, look_of_format
from .xml_scan import Attributes, scan

SHARED = "xl/sharedStrings.xml"
# 27–36 and 50–58 are the dates of Chinese, Japanese and Korean Excel, and 71–81 those of Thai.
BUILT_IN = dict.fromkeys((9, 10, 67, 68), Look.PERCENT)
BUILT_IN |= dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), Look.DATE)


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


@lru_cache(1)
def _plain_cells(columns: frozenset[str], marked: tuple[str, ...]) -> re.Pattern[bytes]:
    """Runs of cells that tell nothing new, as most do. Dropping them unparsed saves two thirds of a scan.

    They have no formula and no marked style, their columns are known, and a value follows them in their row.
    """
    names = sorted((name for name in columns if re.fullmatch("[A-Z]{1,3}", name)), key=lambda name: (len(name), name))
    groups = groupby(names, key=lambda name: name[:-1])
    known = "|".join(f"{start}[{''.join(name[-1] for name in group)}]" for start, group in groups) or "(?!)"
    style = rf'(?: s="(?!(?:{"|".join(marked)})")\d++")?+'
    rest = rf'"{style}(?: t="\w++")?+(?:><v>[^<>]*+</v></c>|><is><t>[^<>]*+</t></is></c>|/>)'
    value = r'<c r="[A-Z]++\1"[^<>/]*+><(?:v|is|f)\b'
    return re.compile(rf'<c r="(?:{known})(\d++){rest}(?:<c r="(?:{known})\1{rest}(?={value}))*+(?={value})'.encode())


def sheet_looks(archive: zipfile.ZipFile, name: str) -> Looks:
    looks, styles, local = Looks(), _styles(archive), cache(_local)
    row = column = -1
    cell: Attributes = {}
    used: set[str] = set()  # the letters of columns that have shown a value
    marked = tuple(str(style) for style, look in styles.items() if look)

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
            used.add(cell.get("r", "").rstrip("0123456789"))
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

    member = _member(archive, name)
    scan(archive, member, start, thinned=lambda block: _plain_cells(frozenset(used), marked).sub(b"", block))
    _check_shared_text(archive, member, looks.rows * looks.columns)
    return looks


def _check_shared_text(archive: zipfile.ZipFile, member: str, cells: int) -> None:
    """A text is stored once however many cells show it, and calamine makes a copy for each."""
    if SHARED not in archive.namelist() or archive.getinfo(SHARED).file_size * cells <= limits.MAX_UNPACKED_BYTES:
        return
    lengths = _shared_lengths(archive)
    if max(lengths, default=0) * cells <= limits.MAX_UNPACKED_BYTES:
        return
    total, is_shared = 0, False

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal is_shared
        if _local(tag) == "c":
            is_shared = attributes.get("t") == "s"

    def text(index: str) -> None:
        nonlocal total
        if is_shared and index.strip().isdecimal() and int(index) < len(lengths):
            total += lengths[int(index)]

    scan(archive, member, start, text)
    limits.check_unpacked_size(total)


def _shared_lengths(archive: zipfile.ZipFile) -> "array[int]":
    lengths = array("q")

    def start(tag: str, _: Attributes) -> None:
        if _local(tag) == "si":
            lengths.append(0)

    def text(letters: str) -> None:
        if lengths:
            lengths[-1] += len(letters)

    scan(archive, SHARED, start, text)
    return lengths
