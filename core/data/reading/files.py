"""`read_table`: from a file of any format to a table."""

import gzip
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd

from ...errors import DataError
from ...words import Text, quoted, reason
from .. import limits
from . import memory
from .assembly import Assembly
from .bulk import parse_whole
from .charsets import check_encoding, detect_encoding
from .conventions import ColumnType, Reading
from .formats import Format, identify
from .layout import find_layout
from .notes import Notes
from .parsing import parse_rows
from .records import read_lines, split_records
from .rows import Rows
from .separators import find_separator, given_separator
from .source import Source, locate, survey
from .table import Table
from .typed_files import READERS, as_parsed
from .workbooks import Workbook, open_workbook

ROW_BY_ROW_BYTES = 2**18  # larger files are first tried in one go


@dataclass(frozen=True)
class Request:
    encoding: str | None
    separator: str | None
    header: int | bool | None
    sheet: str | int | None
    types: Mapping[str, ColumnType]
    like: Reading | None
    check: memory.MemoryCheck


def read_table(
    source: str | os.PathLike[str] | bytes,
    *,
    name: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    sheet: str | int | None = None,
    types: Mapping[str, ColumnType] | None = None,
    like: Table | Reading | pd.DataFrame | None = None,
    check: memory.MemoryCheck | None = None,
) -> Table:
    """Read delimited text, a workbook, Parquet, Stata or ARFF; plain, gzipped or zipped. The rest is worked out.

    source      a path, or the file's bytes
    name        what to call the file in an error; the format is told from the content
    separator   one character, or "whitespace"
    header      the line of the column names, from 0; True for the table's first row; False for none
    sheet       a sheet's name, or its position from 0
    types       a type for each named column whose own guess is not wanted
    like        the training table. Columns of the same names are read as its were, and every row is kept
    check       called with about the bytes that the reading will take, before they are spent; it may raise
    """
    request = Request(encoding, separator, header, sheet, types or {}, _reading_of(like), check or memory.unchecked)
    try:
        return _read(*identify(locate(source, hold=like is not None)), request)
    except DataError as error:
        if type(error) is not DataError:  # the caller's own, from `check`
            raise
        problem = reason(error)
    except (gzip.BadGzipFile, zipfile.BadZipFile, EOFError, zlib.error):
        problem = Text("The packed file is damaged or cut short. Download or pack it again.")
    except OSError as error:
        problem = Text("The file cannot be opened: {strerror}. Check its path.", strerror=error.strerror)
    name = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else None)
    raise DataError(Text("{name}: {problem}", name=name, problem=problem) if name else problem)


def _reading_of(like: object) -> Reading | None:
    if isinstance(like, Table):
        return like.reading
    if isinstance(like, pd.DataFrame):
        return Reading.of_frame(like)
    if like is None or isinstance(like, Reading):
        return like
    raise DataError(
        Text("like cannot be a {name}. Give the training table, its reading or its frame.", name=type(like).__name__)
    )


def _read(format: Format, source: Source, request: Request) -> Table:
    notes = Notes()
    if source.member is not None:
        notes.add(Text("Read {member} from the zip archive.", member=quoted(source.member)))
    if format == "text":
        return _read_text(source, request, notes)
    if format in READERS:
        return _read_typed(READERS[format](source, request.check), request, notes)
    if format == "xls":
        notes.add(Text("An .xls file gives values without their formats, so a cell that shows 12% is read as 0.12."))
    return _read_workbook(open_workbook(source.whole(), format, request.check), request, notes)


def _read_typed(frame: pd.DataFrame, request: Request, notes: Notes) -> Table:
    layout, parsed = as_parsed(frame, notes)
    labels = [str(name).strip() for name, dtype in frame.dtypes.items() if dtype == "category"]
    known = request.like.of_names(labels) if request.like else {}
    declared: dict[str, ColumnType] = {name: "text" for name in labels if name not in known}
    assembly = Assembly(layout, {**declared, **request.types}, request.like, notes)
    stored = [j for j, dtype in enumerate(parsed.frame.dtypes) if dtype != "str"]
    request.check(memory.of_columns(layout, stored, len(frame)))
    return assembly.table(parsed)


def _read_workbook(book: Workbook, request: Request, notes: Notes) -> Table:
    name, sheet = book.choose(request.sheet)
    if len(book.names) > 1:
        notes.add(Text("Read the sheet {name}, one of {sheets}.", name=quoted(name), sheets=len(book.names)))
    layout = find_layout(sheet.records(), None, request.header, request.like, notes, stored=True)
    assembly = Assembly(layout, request.types, request.like, notes)
    rows = Rows(layout, notes, keep_all=request.like is not None)
    cells = sheet.looks.rows * sheet.looks.columns
    request.check(memory.SHEET_CELL * cells + memory.of_columns(layout, assembly.plain, sheet.looks.rows))
    parsed = parse_rows(sheet.records(notes), rows, assembly.plain, ".")
    parsed = replace(parsed, typed_numbers=sheet.typed_numbers)
    return replace(assembly.table(parsed), sheets=book.names, sheet=name)


def _read_text(source: Source, request: Request, notes: Notes) -> Table:
    facts = survey(source)
    encoding, candidates = (request.encoding, {}) if request.encoding else detect_encoding(facts.telling, request.like)
    check_encoding(encoding)
    if not request.encoding and not encoding.startswith("utf"):
        notes.add(
            Text("The text was read as {encoding}. If letters look wrong, choose another encoding.", encoding=encoding)
        )
    try:
        separator = _separator(source, encoding, request)
        records = split_records(read_lines(source, encoding), separator)
        layout = find_layout(records, separator, request.header, request.like, notes)
        limits.check_cells(facts.lines - layout.first_line + 1, layout.width)
        assembly = Assembly(layout, request.types, request.like, notes)
        rows = Rows(layout, notes, keep_all=request.like is not None)
        plain, decimal = assembly.plain, assembly.habits.parsed_decimal
        size = memory.of_columns(layout, plain, facts.lines)
        request.check(size)
        parsed = parse_whole(source, facts, encoding, rows, plain, decimal) if facts.size > ROW_BY_ROW_BYTES else None
        if parsed is None:
            request.check(size + 2 * facts.size)  # the rows are written out again
            parsed = parse_rows(split_records(read_lines(source, encoding), separator), rows, plain, decimal)
        table = assembly.table(parsed)
    except UnicodeError:
        raise DataError(
            Text(
                "The file is not {encoding} text throughout. Choose another encoding, or save it as UTF-8.",
                encoding=encoding,
            )
        ) from None
    reading = replace(table.reading, encoding=encoding, encoding_chosen=bool(request.encoding))
    return replace(table, reading=reading, encoding=encoding, encodings=candidates)


def _separator(source: Source, encoding: str, request: Request) -> str | None:
    if request.separator:
        return given_separator(request.separator)
    start = 0 if request.header is None or isinstance(request.header, bool) else max(request.header, 0)
    return find_separator(islice(read_lines(source, encoding), start, None), request.like)
