"""An .xls workbook, read by a process of its own: the values by calamine, and the formats by xlrd.

calamine sets memory aside for whatever size a sheet declares, and aborts if it cannot. That size cannot be learnt
first, so a damaged file would end the server. This module is also that process's program.
"""

import contextlib
import io
import pickle
import subprocess
import sys
from collections import defaultdict
from typing import Any, NamedTuple

MOST_BYTES = 2 * 2**30
MOST_SECONDS = 120


Style = tuple[int, str, bool]  # a format's number, its code, and whether it shows a date


class XlsSheet(NamedTuple):
    visible: bool
    size: tuple[int, int]
    rows: list[list[Any]]  # none where the workbook has too many cells
    merged: list[tuple[tuple[int, int], tuple[int, int]]]
    styled: dict[Style, list[tuple[int, int]]]  # the row and column of each number
    hidden: list[int]  # rows


def read_xls(content: bytes, most_cells: int) -> tuple[dict[str, XlsSheet], bool]:
    """The sheets, and whether their dates count from 1904."""
    command = [sys.executable, "-P", __file__, str(most_cells)]
    done = subprocess.run(command, input=content, capture_output=True, check=True, timeout=MOST_SECONDS)
    sheets, from_1904 = pickle.loads(done.stdout)
    return {name: XlsSheet(*sheet) for name, sheet in sheets.items()}, from_1904


def _looks(book: Any, place: int) -> tuple[dict[Style, list[tuple[int, int]]], list[int]]:
    import xlrd

    sheet, styled = book.sheet_by_index(place), defaultdict(list)
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and cell.xf_index < len(book.xf_list):
                number = book.xf_list[cell.xf_index].format_key
                if number:
                    style = number, book.format_map[number].format_str or "", cell.ctype == xlrd.XL_CELL_DATE
                    styled[style].append((row, column))
    book.unload_sheet(place)
    return styled, sorted(row for row, about in sheet.rowinfo_map.items() if about.hidden)


def _main() -> None:
    import xlrd
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    content = sys.stdin.buffer.read()
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    formatted = xlrd.open_workbook(
        file_contents=content,
        logfile=sys.stderr,
        encoding_override="latin-1",  # its texts are not used, so no code page need stop it
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    sheets: dict[str, tuple[Any, ...]] = {}
    cells_left = int(sys.argv[1])
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            size = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
            cells_left -= size[0] * size[1]
            rows = sheet.to_python(skip_empty_area=False) if cells_left >= 0 else []
            looks = _looks(formatted, len(sheets)) if rows else ({}, [])
            visible = about.visible == SheetVisibleEnum.Visible
            sheets[about.name] = (visible, size, rows, sheet.merged_cell_ranges, *looks)
    pickle.dump((sheets, bool(formatted.datemode)), sys.stdout.buffer)


if __name__ == "__main__":
    _main()
