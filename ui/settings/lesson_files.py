"""Lessons are TOML files: those in `lessons/`, and those in the folder that LINEAR_PLAYGROUND_LESSONS names."""

import os
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from linear_playground.core.words import Text, listing, reason, together
from linear_playground.ui.language import shipped

from .lesson_format import from_toml
from .lessons import Lesson
from .page import Page

FOLDER = Path(__file__).resolve().parents[2] / "lessons"


@dataclass(frozen=True)
class Catalogue:
    lessons: dict[str, Lesson]
    faults: list[str]  # each names a file, and what of it is not used


def read(pages: tuple[Page, ...]) -> Catalogue:
    """The files as they are now, in the order of their names, the shipped ones first."""
    folders = dict.fromkeys([FOLDER, Path(os.environ.get("LINEAR_PLAYGROUND_LESSONS") or FOLDER)])
    files = (path for folder in folders for path in sorted(folder.glob("*.toml")) if path.is_file())
    return _catalogue(pages, tuple((path, (stat := path.stat()).st_mtime_ns, stat.st_size) for path in files))


@lru_cache(maxsize=1)
def _catalogue(pages: tuple[Page, ...], files: tuple[tuple[Path, int, int], ...]) -> Catalogue:
    lessons: dict[str, Lesson] = {}
    faults: list[str] = []
    for path, *_ in files:
        name, words = re.sub(r"^\d+-", "", path.stem), shipped if path.parent == FOLDER else str
        try:
            lesson = from_toml(path.read_text(encoding="utf-8-sig"), name, pages, words)
        except (ValueError, OSError) as fault:
            faults.append(together(Text("The lesson file {file} cannot be used.", file=path.name), reason(fault)))
            continue
        if name in lessons:
            if path.stem in lessons:
                faults.append(Text("The lesson file {file} has the name of another lesson. Rename it.", file=path.name))
                continue
            faults.append(
                Text(
                    "Another lesson is called “{name}”, so {file} is “{stem}” in links.",
                    name=name,
                    file=path.name,
                    stem=path.stem,
                )
            )
            lesson = replace(lesson, name=path.stem)
        if lesson.idle_controls:
            faults.append(
                Text(
                    "The lesson file {file} cannot have {names} among its controls: its page, data and solver offer no "
                    "such control.",
                    file=path.name,
                    names=listing(lesson.idle_controls, len(lesson.idle_controls)),
                )
            )
        lessons[lesson.name] = lesson
    return Catalogue(lessons, faults)
