"""A file's bytes: where they are, how they are packed and encoded, and whether they are too many."""

import gzip
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

import chardet
import numpy as np

from ...errors import DataError
from .. import limits

BLOCK_BYTES = 2**18
ENCODING_SAMPLE_BYTES = 2**16
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
SAVE_AS = "Save the table as CSV or .xlsx."
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"%PDF-": "a PDF document",
    b"PAR1\x15": "a Parquet file",
    b"SQLite format": "an SQLite database",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<?xml": "an XML document",
    b"{\\rtf": "a rich-text document",
    b'{"': "a JSON file",
    b'[{"': "a JSON file",
}


@dataclass(frozen=True)
class Source:
    """Bytes that can be read again and again as a stream, so that no unpacked copy is ever held."""

    content: Path | bytes
    gzipped: bool = False

    def open(self) -> BinaryIO:
        stream = io.BytesIO(self.content) if isinstance(self.content, bytes) else None
        if self.gzipped:
            return cast(BinaryIO, gzip.open(stream or cast(Path, self.content)))
        return stream or cast(Path, self.content).open("rb")

    def head(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        """The unpacked bytes, in pieces that end with a line."""
        size = 0
        with self.open() as stream:
            while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
                size += len(block)
                check_unpacked_size(size)
                yield block


@dataclass(frozen=True)
class Survey:
    """What one pass over the bytes shows."""

    size: int
    lines: int  # up to the last one with something on it
    non_ascii: bytes  # the first lines that say anything about the encoding
    has_nul: bool


def locate(source: str | os.PathLike[str] | bytes) -> Source:
    content = bytes(source) if isinstance(source, bytes | bytearray | memoryview) else Path(source)
    size = len(content) if isinstance(content, bytes) else content.stat().st_size
    if size > limits.MAX_FILE_BYTES:
        raise DataError(
            f"The file is larger than the limit of {limits.MAX_FILE_BYTES // 2**20} MB. "
            "Keep fewer rows or columns, or gzip it."
        )
    found = Source(content, gzipped=Source(content).head().startswith(GZIP))
    head = found.head()
    squeezed = b"".join(head.removeprefix(b"\xef\xbb\xbf").lower().split())
    for signature, what in OTHER_FORMATS.items():
        if head.startswith(signature) or (signature[:1] in b"<{[" and squeezed.startswith(signature)):
            raise DataError(f"This is {what}, which cannot be read. {SAVE_AS}")
    return found


def check_unpacked_size(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise DataError(
            f"Unpacked, the file is larger than the limit of {limits.MAX_UNPACKED_BYTES / 2**30:g} GB. "
            "Keep fewer rows or columns."
        )


def occurrences(block: bytes, character: str) -> int:
    # Several times faster than bytes.count.
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def survey(source: Source) -> Survey:
    size = line_ends = 0
    non_ascii = last = b""
    has_nul = False
    for block in source.blocks():
        size += len(block)
        line_ends += occurrences(block, "\n" if b"\n" in block else "\r")
        if len(non_ascii) < ENCODING_SAMPLE_BYTES and not block.isascii():
            non_ascii += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        has_nul |= 0 in block
        last = block
    return Survey(size, line_ends + 1 - last[len(last.rstrip()) :].count(b"\n"), non_ascii, has_nul)


def detect_encoding(source: Source, facts: Survey) -> str:
    # Rows of digits would drown the few letters that tell encodings apart. UTF-16, with its zero bytes,
    # cannot be cut into lines before it is decoded.
    head = source.head()
    sample = head if head.count(0) > len(head) / 10 else facts.non_ascii
    encoding = chardet.detect(sample, prefer_superset=True, max_bytes=ENCODING_SAMPLE_BYTES)["encoding"]
    if encoding is None:
        raise DataError(f"The file holds binary data, not text. {SAVE_AS}")
    return encoding.lower()
