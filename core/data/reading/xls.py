"""An .xls workbook's values, read by a process of its own.

calamine sets memory aside for whatever size a sheet declares, and aborts if it cannot. That size cannot be learnt
first, so a damaged file would end the server. This module is also that process's program.
"""

import contextlib
import io
import pickle
import subprocess
import sys
from typing import Any, NamedTuple

MOST_BYTES = 2 * 2**30
MOST_SECONDS = 120


class XlsSheet(NamedTuple):
    visible: bool
    size: tuple[int, int]
    rows: list[list[Any]]  # none where the workbook has too many cells
    merged: list[tuple[tuple[int, int], tuple[int, int]]]


def read_xls(content: bytes, most_cells: int) -> dict[str, XlsSheet]:
    command = [sys.executable, "-P", __file__, str(most_cells)]
    done = subprocess.run(command, input=content, capture_output=True, check=True, timeout=MOST_SECONDS)
    return {name: XlsSheet(*sheet) for name, sheet in pickle.loads(done.stdout).items()}


def _main() -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets, cells_left = {}, int(sys.argv[1])
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            size = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
            cells_left -= size[0] * size[1]
            rows = sheet.to_python(skip_empty_area=False) if cells_left >= 0 else []
            sheets[about.name] = (about.visible == SheetVisibleEnum.Visible, size, rows, sheet.merged_cell_ranges)
    pickle.dump(sheets, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
