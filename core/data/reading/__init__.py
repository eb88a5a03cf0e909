"""Reading a table from a file as people really save it.

files, formats, source               `read_table`; which format a file has; its bytes
charsets, separators, records        text → rows of cells
workbooks, sheets, looks             the same from a spreadsheet; xlsx, ods and xls hold each format's part
typed_files, arff                    Parquet, Stata and ARFF
layout, head, names                  which rows are the title and the header
rows                                 which rows are data
parsing, bulk, strays                those rows → a frame, one by one or all at once
cells, dates, months                 what one cell means
column, column_types, *_columns      what a whole column is, with habits, units and decimal_marks
assembly, table, conventions         the table, and how it was read, so that new rows are read alike
memory                               what a reading will take
"""

from .conventions import ColumnType, Reading
from .files import read_table
from .table import Table

__all__ = ["ColumnType", "Reading", "Table", "read_table"]
