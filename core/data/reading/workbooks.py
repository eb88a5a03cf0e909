"""A workbook's sheets, and which of them holds the table. calamine reads the values."""

import io
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...errors import DataError
from ...words import Text, listing, quoted, together
from .. import limits
from . import ods, xlsx
from .formats import Format
from .looks import Looks, look_of_format
from .memory import SHEET_CELL, MemoryCheck
from .sheets import DAY_ZERO, DAY_ZERO_1904, Sheet
from .source import SAVE_AS, damage_named
from .xls import read_xls

XLS_GROWTH = 30  # bytes of memory for each of the file


@dataclass(frozen=True)
class Workbook:
    visible: dict[str, bool]  # for each sheet
    load: Callable[[str], Sheet]

    @property
    def names(self) -> list[str]:
        return list(self.visible)

    def choose(self, wanted: str | int | None) -> tuple[str, Sheet]:
        """The sheet asked for, or else the first visible one that holds a table rather than a cover note."""
        if not self.names:
            raise DataError(together(Text("The workbook has no sheet of cells."), SAVE_AS))
        with damage_named(Text("workbook")):
            if wanted is not None:
                return self._named(wanted), self.load(self._named(wanted))
            best = None
            for name in sorted(self.names, key=lambda name: not self.visible[name]):
                sheet = self.load(name)
                filled = [sum(map(bool, record.cells)) for record in islice(sheet.records(), 50)]
                promise = any(filled), self.visible[name], sum(cells > 1 for cells in filled) > 2
                if best is None or promise > best[0]:
                    best = promise, (name, sheet)
                if all(promise):
                    break
            assert best is not None
            return best[1]

    def _named(self, wanted: str | int) -> str:
        if isinstance(wanted, int) and 0 <= wanted < len(self.names):
            return self.names[wanted]
        for name in sorted(self.names, key=lambda name: name != wanted):
            if name.strip().casefold() == str(wanted).strip().casefold():
                return name
        raise DataError(
            Text(
                "The workbook has no sheet {wanted}. Choose from {names}.",
                wanted=quoted(wanted),
                names=listing(self.names),
            )
        )


def open_workbook(content: bytes, format: Format, check: MemoryCheck) -> Workbook:
    with damage_named(Text("workbook")):
        if format == "xls":
            check(XLS_GROWTH * len(content))
            return _open_xls(content)
        archive = zipfile.ZipFile(io.BytesIO(content))
        all_looks = ods.workbook_looks(archive) if format == "ods" else {}
        check(SHEET_CELL * sum(looks.rows * looks.columns for looks in all_looks.values()) + _text_bytes(archive))
        day_zero = DAY_ZERO_1904 if xlsx.counts_from_1904(archive) else DAY_ZERO
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def load(name: str) -> Sheet:
        looks = all_looks[name] if format == "ods" else xlsx.sheet_looks(archive, name)
        check(SHEET_CELL * looks.rows * looks.columns + _text_bytes(archive))
        return Sheet(partial(_values, book.get_sheet_by_name(name, load_merged_cells=False)), looks, day_zero)

    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    return Workbook({about.name: about.visible == SheetVisibleEnum.Visible for about in sheets}, load)


def _text_bytes(archive: zipfile.ZipFile) -> int:
    """Of the texts that an .xlsx workbook's cells share, which calamine loads at once."""
    return 3 * sum(member.file_size for member in archive.infolist() if member.filename == xlsx.SHARED)


def _values(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """calamine starts at the first row, but at the first column with a value."""
    if sheet.start is None or sheet.end is None:
        return
    width = sheet.end[1] + 1
    with damage_named(Text("workbook")):
        for row in sheet.iter_rows():
            yield row if len(row) == width else [""] * (width - len(row)) + row


def _open_xls(content: bytes) -> Workbook:
    sheets, from_1904 = read_xls(content, limits.MAX_CELLS)

    def load(name: str) -> Sheet:
        sheet = sheets[name]
        limits.check_cells(*sheet.size)
        merged = [(left, top, bottom) for (top, left), (bottom, right) in sheet.merged if left == right]
        hidden = [range(row, row + 1) for row in sheet.hidden]
        looks = Looks(merged=merged, hidden=hidden, rows=sheet.size[0], columns=sheet.size[1])
        for (number, code, is_date), places in sheet.styled.items():
            look = look_of_format(code) if code and not is_date else xlsx.BUILT_IN.get(number, 0)
            for row, column in places if look else ():
                looks.mark(row, column, look)
        return Sheet(lambda: sheet.rows, looks, DAY_ZERO_1904 if from_1904 else DAY_ZERO)

    return Workbook({name: sheet.visible for name, sheet in sheets.items()}, load)
