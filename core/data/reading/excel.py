"""A sheet of an .xlsx workbook → rows of text cells, so that it follows the same rules as a text file."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ...errors import DataError
from .notes import listing, quoted
from .records import Record
from .source import SAVE_AS, Source, check_unpacked_size


@contextmanager
def _reading() -> Iterator[None]:
    """openpyxl meets damage with errors of a dozen kinds, and warns of styles that do not matter here."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except (DataError, MemoryError):
        raise
    except Exception as error:
        raise DataError(f"The workbook or zip archive is damaged or cut short. {SAVE_AS}") from error


@contextmanager
def open_sheets(source: Source) -> Iterator[dict[str, Any]]:
    """The workbook's sheets by name."""
    import openpyxl  # slow to import, and most files are text

    with source.open() as stream:
        with _reading():
            members = zipfile.ZipFile(stream).infolist()
            if not any(member.filename.startswith("xl/") for member in members):
                raise DataError(f"This is a zip archive but not an .xlsx workbook. Unpack it first. {SAVE_AS}")
            # zipfile never unpacks more than the size that a member declares.
            check_unpacked_size(sum(member.file_size for member in members))
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        yield {sheet.title: sheet for sheet in book.worksheets}


def choose_sheet(sheets: dict[str, Any], wanted: str | int | None) -> str:
    """The sheet asked for, or else the first visible one that holds a table rather than a cover note."""
    names = list(sheets)
    if not names:
        raise DataError(f"The workbook has no sheet of cells. {SAVE_AS}")
    if wanted is None:
        return max(names, key=lambda name: _promise(sheets[name]))
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        return names[wanted]
    for name in sorted(names, key=lambda name: name != wanted):
        if name.strip().casefold() == str(wanted).strip().casefold():
            return name
    choices = listing([quoted(name) for name in names])
    raise DataError(f"The workbook has no sheet {quoted(str(wanted))}. Choose from {choices}.")


def _promise(sheet: Any) -> tuple[bool, ...]:
    filled = [sum(map(bool, record.cells)) for record in islice(sheet_records(sheet), 50)]
    return any(filled), sheet.sheet_state == "visible", sum(count > 1 for count in filled) > 2


def sheet_records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    rows = enumerate(sheet.iter_rows(), start=1)
    while True:
        with _reading():
            batch = [Record(number, [_text(cell) for cell in row]) for number, row in islice(rows, 50)]
        if not batch:
            return
        yield from batch


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if type(value) in (int, float) and cell.number_format.endswith("%"):
        return f"{value * 100:.15g}%"  # as the sheet shows it, and as its CSV export would
    return str(value)
