"""The table that the server was started on, which each visitor starts with."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Lock

from linear_playground.ui.data import uploads
from linear_playground.ui.data.uploads import Upload

from .welcome import TABLE_VARIABLE

_reading = Lock()  # a class that arrives together reads it once


def upload() -> Upload | None:
    if not (path := os.environ.get(TABLE_VARIABLE)):
        return None
    with _reading:
        return _read(Path(path))


@cache
def _read(path: Path) -> Upload:
    try:
        raw = path.read_bytes()
    except OSError as error:
        return Upload(path.name, error=f"The file cannot be opened: {error.strerror}.")
    return replace(uploads.for_training(uploads.read(path.name, raw, {})), public=True)
