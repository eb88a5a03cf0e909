"""Which format a file has, told from its content."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import Literal

from ...errors import DataError
from ...words import Text, listing, together
from .. import limits
from .source import SAVE_AS, Source, damage_named

Format = Literal["text", "xlsx", "xls", "ods", "parquet", "stata", "arff"]

ZIP = b"PK\x03\x04"
SIGNATURES: dict[Format, bytes] = {
    "xls": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1\x15",
    "stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "arff": rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\n]*\n)*+@relation\s",
}
UNREAD_FORMATS = {
    b"%PDF-": Text("a PDF document"),
    b"SQLite format": Text("an SQLite database"),
    b"$FL2": Text("an SPSS file"),
    b"BZh91AY": Text("a bzip2 archive"),
    b"\xfd7zXZ": Text("an xz archive"),
    b"7z\xbc\xaf": Text("a 7z archive"),
    b"Rar!\x1a": Text("a RAR archive"),
    b"<!doctype": Text("a web page"),
    b"<html": Text("a web page"),
    b"<?xml": Text("an XML document"),
    b"{\\rtf": Text("a rich-text document"),
    b'{"': Text("a JSON file"),
    b'[{"': Text("a JSON file"),
}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".dta", ".arff"}
_ABOUT = re.compile(r"(?i)read.?me|licen[cs]e|index$|metadata_")


def identify(source: Source) -> tuple[Format, Source]:
    """The format, and the source of the table itself, which may lie in a zip archive."""
    head = source.head(2**16)
    if head.startswith(ZIP):
        return _identify_archive(source)
    for format, signature in SIGNATURES.items():
        if re.match(signature, head):
            return format, source
    squeezed = b"".join(head[:4096].removeprefix(b"\xef\xbb\xbf").lower().split())
    for signature, what in UNREAD_FORMATS.items():
        if head.startswith(signature) or (signature[:1] in b"<{[" and squeezed.startswith(signature)):
            raise DataError(together(Text("This is {what}, which cannot be read.", what=what), SAVE_AS))
    return "text", source


def _identify_archive(source: Source) -> tuple[Format, Source]:
    content = source.whole()
    with damage_named(Text("workbook or zip archive")), zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile never unpacks more than the size that a member declares.
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        if "xl/workbook.xml" in names:
            return "xlsx", source
        if "mimetype" in names and b"opendocument.spreadsheet" in archive.open("mimetype").read(100):
            return "ods", source
        if "[Content_Types].xml" in names or "mimetype" in names:
            raise DataError(together(Text("This is a document of a kind that cannot be read."), SAVE_AS))
        if source.member is not None:
            raise DataError(Text("The zip archive holds another archive. Unpack it first."))
        return identify(Source(content, member=_only_table(names)))


def _only_table(names: list[str]) -> str:
    """Data sets are published beside a description, and macOS adds files of its own."""
    paths = {name: PurePosixPath(name) for name in names if not name.startswith("__MACOSX/")}
    files = [name for name, path in paths.items() if not path.name.startswith(".") and not _ABOUT.match(path.name)]
    tables = (
        [name for name in files if paths[name].suffix.lower() in TABLE_SUFFIXES]
        or [name for name in files if paths[name].suffix.lower() in (".txt", ".dat")]
        or files
    )
    if not tables:
        raise DataError(together(Text("The zip archive holds no table."), SAVE_AS))
    if len(tables) > 1:
        raise DataError(
            Text("The zip archive holds several files: {tables}. Unpack it, and choose one.", tables=listing(tables))
        )
    return tables[0]
