"""Reading a table from a file as people really save it.

source, records, excel    bytes → rows of text cells
layout, rows              which rows are the title, the header, the data and the footer
parsing                   the data rows → a frame, by pandas' C engine
cells, dates, columns     what one cell means, and what a whole column is
"""

from .columns import ColumnType
from .table import Table, read_table

__all__ = ["ColumnType", "Table", "read_table"]
