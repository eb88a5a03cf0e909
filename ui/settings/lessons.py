"""Lessons are TOML files: those in `lessons/`, and those in the folder that LINEAR_PLAYGROUND_LESSONS names."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .table import SETTINGS, checked
from .values import Settings

FOLDER = Path(__file__).resolve().parents[2] / "lessons"
PAGES = ("linear", "logistic", "gaussian", "lda")


@dataclass(frozen=True)
class Step:
    text: str
    settings: Settings  # what its button sets; without any there is no button
    pin: bool  # whether the run before it stays on screen


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    page: str
    question: str
    notice: str
    controls: list[str]
    settings: Settings
    steps: list[Step]


@dataclass(frozen=True)
class Catalogue:
    lessons: dict[str, Lesson]
    faults: list[str]  # one for each file that could not be read


@cache
def catalogue() -> Catalogue:
    """In the order of their file names. Call `cache_clear` to read the files again."""
    lessons, faults = {}, []
    for folder in dict.fromkeys([FOLDER, Path(os.environ.get("LINEAR_PLAYGROUND_LESSONS") or FOLDER)]):
        for path in sorted(folder.glob("*.toml")):
            try:
                lesson = _read(path)
                lessons[lesson.name] = lesson
            except KeyError as missing:
                faults.append(f"The lesson file {path.name} lacks {missing}.")
            except (ValueError, TypeError, AttributeError, OSError) as fault:
                faults.append(f"The lesson file {path.name} cannot be used. {fault}")
    return Catalogue(lessons, faults)


def lesson_of(settings: Settings) -> Lesson | None:
    return catalogue().lessons.get(settings.get("lesson") or "")


def _read(path: Path) -> Lesson:
    entry = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if entry["page"] not in PAGES:
        raise ValueError(f"Its page must be one of {', '.join(PAGES)}.")
    if unknown := [name for name in entry["controls"] if name not in SETTINGS]:
        raise ValueError(f"There is no control “{unknown[0]}”.")
    settings = _settings(entry["settings"])
    if "data" not in settings:
        raise KeyError("data")
    steps = [Step(str(step["text"]), _settings(step.get("set", {})), bool(step.get("pin"))) for step in entry["steps"]]
    name = re.sub(r"^\d+-", "", path.stem)
    return Lesson(
        name,
        str(entry["title"]),
        entry["page"],
        str(entry["question"]),
        str(entry["notice"]),
        entry["controls"],
        settings,
        steps,
    )


def _settings(values: Settings) -> dict[str, Any]:
    settings, notes = checked(values)
    if notes:
        raise ValueError(notes[0].removesuffix(" The default is used."))
    return settings
