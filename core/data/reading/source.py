"""A file's bytes: where they are, how they are packed, and whether they are too many."""

import gzip
import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from ...errors import DataError
from ...words import Text, together
from .. import limits

BLOCK_BYTES = 2**18
ENCODING_SAMPLE_BYTES = 2**16
GZIP = b"\x1f\x8b"
SAVE_AS = Text("Save the table as CSV or .xlsx.")


@dataclass(frozen=True)
class Source:
    """Bytes that can be read again and again as a stream, so that no unpacked copy is ever held."""

    content: Path | bytes
    gzipped: bool = False
    member: str | None = None  # of a zip archive

    @property
    def is_packed(self) -> bool:
        return self.gzipped or self.member is not None

    def open(self) -> BinaryIO:
        file = io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content
        if self.member is not None:
            with zipfile.ZipFile(file) as archive:  # the file stays open until the member is closed
                return cast(BinaryIO, archive.open(self.member))
        if self.gzipped:
            return cast(BinaryIO, gzip.open(file))
        return file.open("rb") if isinstance(file, Path) else file

    def head(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        """The unpacked bytes, in pieces that end with a line."""
        size = 0
        with self.open() as stream:
            while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
                size += len(block)
                limits.check_unpacked_size(size)
                yield block

    def whole(self) -> bytes:
        """For formats that are not read from start to end."""
        if self.is_packed:
            if sum(map(len, self.blocks())) > limits.MAX_FILE_BYTES:
                raise DataError(
                    Text(
                        "Unpacked, the file is larger than the limit of {size} MB for its format. Keep fewer rows or "
                        "columns, or save it as CSV.",
                        size=limits.MAX_FILE_BYTES // 2**20,
                    )
                )
            return b"".join(self.blocks())
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


@dataclass(frozen=True)
class Survey:
    """What one pass over the bytes shows."""

    size: int
    lines: int  # up to the last one with something on it
    telling: bytes  # the first lines that are not plain ASCII. Rows of digits would drown their few letters
    has_nul: bool
    has_bare_cr: bool  # among other line ends, so that `lines` is too few
    tail: bytes  # the last lines


def locate(source: str | os.PathLike[str] | bytes, *, hold: bool = False) -> Source:
    """`hold` keeps the bytes, for a table that may be read again after its file has gone."""
    content = bytes(source) if isinstance(source, bytes | bytearray | memoryview) else Path(source)
    size = len(content) if isinstance(content, bytes) else content.stat().st_size
    if size > limits.MAX_FILE_BYTES:
        raise DataError(
            Text(
                "The file is larger than the limit of {size} MB. Keep fewer rows or columns, or gzip it.",
                size=limits.MAX_FILE_BYTES // 2**20,
            )
        )
    if hold:
        content = Source(content).whole()
    return Source(content, gzipped=Source(content).head().startswith(GZIP))


@contextmanager
def damage_named(what: str) -> Iterator[None]:
    """The libraries that open binary formats meet damage with errors of a dozen kinds."""
    try:
        yield
    except (DataError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise DataError(
            together(Text("The {what} is damaged, cut short or locked with a password.", what=what), SAVE_AS)
        ) from error


def occurrences(block: bytes, character: str) -> int:
    # Several times faster than bytes.count.
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def _telling(block: bytes) -> bytes:
    if 0 in block and block.count(0) > len(block) / 10:  # characters of several bytes cannot be cut into lines
        return block
    return b"" if block.isascii() else b"".join(line for line in io.BytesIO(block) if not line.isascii())


def survey(source: Source) -> Survey:
    size = line_ends = 0
    telling = before = last = b""
    has_nul = has_bare_cr = False
    for block in source.blocks():
        size += len(block)
        ends = occurrences(block, "\n" if b"\n" in block else "\r")
        line_ends += ends
        if b"\r" in block and occurrences(block, "\r") != ends:
            has_bare_cr |= block.count(b"\r") > block.count(b"\r\n")
        has_nul |= 0 in block
        if len(telling) < ENCODING_SAMPLE_BYTES:
            telling += _telling(block)
        before, last = last, block
    tail = before + last
    lines = line_ends + 1 - tail[len(tail.rstrip()) :].count(b"\n")
    return Survey(size, lines, telling, has_nul, has_bare_cr, tail)
