"""Lessons are TOML files: those in `lessons/`, and those in the folder that LINEAR_PLAYGROUND_LESSONS names."""

import os
import re
import tomllib
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from linear_playground.core.words import listing

from .defaults import completed
from .lessons import Lesson, Step
from .page import Page
from .table import SETTINGS, checked
from .values import Settings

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
    faults = []
    for path, *_ in files:
        try:
            lesson = _lesson(path, {page.path: page for page in pages})
        except KeyError as missing:
            faults.append(f"The lesson file {path.name} lacks {missing}.")
            continue
        except (ValueError, TypeError, AttributeError, OSError) as fault:
            faults.append(f"The lesson file {path.name} cannot be used. {fault}")
            continue
        if lesson.name in lessons:
            if path.stem in lessons:
                faults.append(f"The lesson file {path.name} has the name of another lesson. Rename it.")
                continue
            faults.append(f"Another lesson is called “{lesson.name}”, so {path.name} is “{path.stem}” in links.")
            lesson = replace(lesson, name=path.stem)
        if idle := _idle_controls(lesson):
            faults.append(
                f"The lesson file {path.name} cannot have {listing(idle, 99)} among its controls: its page, data and "
                "solver offer no such control."
            )
        lessons[lesson.name] = replace(lesson, controls=[name for name in lesson.controls if name not in idle])
    return Catalogue(lessons, faults)


def _lesson(path: Path, pages: dict[str, Page]) -> Lesson:
    entry = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if entry["page"] not in pages:
        raise ValueError(f"Its page must be one of {', '.join(pages)}.")
    page = pages[entry["page"]]
    if unknown := [name for name in entry["controls"] if name not in SETTINGS]:
        raise ValueError(f"There is no control “{unknown[0]}”.")
    settings = _settings(page, entry["settings"])
    if "data" not in settings:
        raise KeyError("data")
    return Lesson(
        name=re.sub(r"^\d+-", "", path.stem),
        title=str(entry["title"]),
        page=page,
        question=str(entry["question"]),
        notice=str(entry["notice"]),
        controls=list(dict.fromkeys(entry["controls"])),
        settings=settings,
        steps=[
            Step(str(step["text"]), _settings(page, step.get("set", {})), bool(step.get("pin")))
            for step in entry["steps"]
        ],
    )


def _settings(page: Page, values: Settings) -> dict[str, Any]:
    settings, complaints = checked(values)
    if complaints:
        raise ValueError(complaints[0])
    if page.solvers and settings.get("solver", "descent") not in page.solvers:
        raise ValueError(f"Its page has no solver “{settings['solver']}”. Choose one of {', '.join(page.solvers)}.")
    return settings


def _idle_controls(lesson: Lesson) -> list[str]:
    """Those that do nothing after any step, whatever the learner chooses with the others."""
    states = [lesson.after(step) for step in range(len(lesson.steps) + 1)]
    for name in lesson.controls:
        options = lesson.page.solvers if name == "solver" else SETTINGS[name].options
        states += [completed({**states[0], name: option}) for option in options]
    live = {name for state in states for name in lesson.page.live_settings(state)}
    return [name for name in lesson.controls if name not in live]
