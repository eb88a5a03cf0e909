"""Which encoding a text file has."""

from contextlib import suppress

import chardet

from ...errors import DataError
from ...words import Text, quoted, together
from .conventions import Reading
from .source import ENCODING_SAMPLE_BYTES, SAVE_AS

# What spreadsheets write today. Left to choose among all, chardet takes a lone £ for a DOS code page.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8-r"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
SURE = 0.2  # chardet's own threshold
MOST_CANDIDATES = 5


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise DataError(
            Text("{encoding} is not a known encoding. Try utf-8, cp1252 or gbk.", encoding=quoted(encoding))
        ) from None


def detect_encoding(sample: bytes, like: Reading | None) -> tuple[str, dict[str, str]]:
    """The encoding and, where chardet is unsure, its candidates."""
    ranking = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=ENCODINGS, compat_names=False, max_bytes=ENCODING_SAMPLE_BYTES
    )
    best, sure = ranking[0]["encoding"], ranking[0]["confidence"] > SURE
    if best is None:
        raise DataError(together(Text("The file holds binary data, not text."), SAVE_AS))
    if best.startswith("utf"):
        return best, {}
    if like and like.encoding and (like.encoding_chosen or not sure) and _fits(sample, like.encoding):
        return like.encoding, {}
    if sure:
        return best, {}
    candidates = _candidates(sample, [str(found["encoding"]) for found in ranking])
    return next(iter(candidates)), candidates if len(candidates) > 1 else {}


def _fits(sample: bytes, encoding: str) -> bool:
    """Whether a file that is not Unicode can be in the training table's encoding."""
    with suppress(LookupError, ValueError):
        return not encoding.lower().startswith("utf") and bool(sample.decode(encoding))
    return False


def _candidates(sample: bytes, ranking: list[str]) -> dict[str, str]:
    """One encoding for each different text, the commonest that gives it, with the line that tells them apart best."""
    texts: dict[str, list[str]] = {}
    for encoding in ranking:
        texts.setdefault(sample.decode(encoding, "replace"), []).append(encoding)
    lines = {
        next((common for common in ENCODINGS if common in alike), alike[0]): text.split("\n")
        for text, alike in list(texts.items())[:MOST_CANDIDATES]
    }
    telling = max(zip(*lines.values(), strict=False), key=lambda versions: len(set(versions)))
    return {encoding: _excerpt(line) for encoding, line in zip(lines, telling, strict=True)}


def _excerpt(line: str) -> str:
    start = max(0, next((at for at, letter in enumerate(line) if not letter.isascii()), 0) - 20)
    return " ".join(line[start : start + 70].split())
