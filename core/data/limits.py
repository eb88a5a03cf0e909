"""The largest tables that are accepted. Each limit is checked before its memory is spent."""

from ..errors import DataError
from ..words import Text

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_CELLS = 100_000_000
MAX_ENCODED_COLUMNS = 2_000
MAX_COLUMNS = 50_000


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            Text(
                "Unpacked, the file is larger than the limit of {size:g} GB. Keep fewer rows or columns.",
                size=MAX_UNPACKED_BYTES / 2**30,
            )
        )


def check_cells(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(
            Text(
                "The table has {columns} columns, over the limit of {most}. Keep fewer columns.",
                columns=columns,
                most=MAX_COLUMNS,
            )
        )
    if rows * columns > MAX_CELLS:
        raise DataError(
            Text(
                "With {rows} rows of {columns} columns, the table is over the limit of {most} cells. Keep fewer rows "
                "or columns.",
                rows=rows,
                columns=columns,
                most=MAX_CELLS,
            )
        )
