"""A lesson from its TOML text, or from the same as a dict. Whatever is wrong with it is a DataError."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any

from linear_playground.core import DataError
from linear_playground.core.words import Text, joined, listing, quoted, reason, together

from .defaults import completed
from .goals import FINDINGS, MEASURES, Bounds, Goal
from .lessons import Lesson, Prediction, Step
from .page import Page
from .table import SETTINGS, checked

Entry = Mapping[str, Any]
MOST_STEPS, MOST_OPTIONS = 100, 8


def entry_of(toml: str | bytes) -> Entry:
    try:
        return tomllib.loads(toml if isinstance(toml, str) else toml.decode("utf-8-sig"))
    except (ValueError, RecursionError) as fault:
        raise DataError(Text("It is not valid TOML: {fault}.", fault=str(fault))) from None


def from_toml(text: str, name: str, pages: Iterable[Page], words: Callable[[str], str] = str) -> Lesson:
    return from_entry(entry_of(text), name, pages, words)


def from_entry(entry: object, name: str, pages: Iterable[Page], words: Callable[[str], str] = str) -> Lesson:
    """`words` is given each piece of prose. Only a shipped lesson's become Text, to be translated."""
    if not isinstance(entry, Mapping):
        raise DataError(Text("A lesson must be a table of keys and values."))
    by_path = {page.path: page for page in pages}
    path = _part(entry, "page", str)
    if path not in by_path:
        raise DataError(Text("Its page must be one of {pages}.", pages=joined(by_path, len(by_path))))
    lesson = _Reader(by_path[path], words).lesson(entry, name)
    idle = _idle_controls(lesson)
    return replace(lesson, controls=[name for name in lesson.controls if name not in idle], idle_controls=idle)


@dataclass(frozen=True)
class _Reader:
    page: Page
    words: Callable[[str], str]

    def lesson(self, entry: Entry, name: str) -> Lesson:
        controls = [str(control) for control in _part(entry, "controls", list)]
        if unknown := [control for control in controls if control not in SETTINGS]:
            raise DataError(Text("There is no control {name}.", name=quoted(unknown[0])))
        settings = self.settings(_part(entry, "settings", Mapping))
        _part(settings, "data", str)
        steps = _part(entry, "steps", list)
        if len(steps) > MOST_STEPS:
            raise DataError(Text("A lesson can have at most {most} steps.", most=MOST_STEPS))
        learnt, pictured = self.lines(entry, "learnt"), entry.get("picture", 0)
        if type(pictured) is not int or not 0 <= pictured <= len(steps):
            raise DataError(Text("“picture” must be a step's number, from 0 to {most}.", most=len(steps)))
        return Lesson(
            name=name,
            title=self.prose(entry, "title"),
            chapter=self.prose(entry, "chapter", ""),
            page=self.page,
            question=self.prose(entry, "question"),
            notice=self.prose(entry, "notice", "" if learnt else None),
            learnt=learnt,
            pictured=pictured,
            bare=_part(entry, "bare", bool, False),
            controls=list(dict.fromkeys(controls)),
            settings=settings,
            steps=[self.step(step, number) for number, step in enumerate(steps, 1)],
        )

    def step(self, entry: object, number: int) -> Step:
        try:
            if not isinstance(entry, Mapping):
                raise DataError(Text("A step must be a table of keys and values."))
            return Step(
                self.prose(entry, "text"),
                self.settings(_part(entry, "set", Mapping, {})),
                bool(entry.get("pin")),
                self.goal(_part(entry, "goal", Mapping)) if "goal" in entry else None,
                self.prediction(_part(entry, "predict", Mapping)) if "predict" in entry else None,
            )
        except DataError as error:
            raise DataError(together(Text("See step {number}.", number=number), reason(error))) from None

    def prediction(self, entry: Entry) -> Prediction:
        options = self.lines(entry, "options")
        if not 2 <= len(set(options)) == len(options) <= MOST_OPTIONS:
            raise DataError(Text("A prediction needs from 2 to {most} different options.", most=MOST_OPTIONS))
        answer = entry.get("answer")
        if type(answer) is not int or not 1 <= answer <= len(options):
            raise DataError(Text("“answer” must be the right option's number, from 1 to {most}.", most=len(options)))
        question, explanation = self.prose(entry, "question"), self.prose(entry, "explanation", "")
        return Prediction(question, options, answer, explanation, bool(entry.get("hide")))

    def goal(self, entry: Entry) -> Goal:
        measures = [name for name, measure in MEASURES.items() if measure.task in (None, self.page.task)]
        parts = [*measures, "finding", "no_finding", "settings"]
        if unknown := [key for key in entry if key not in (*parts, "text", "hint")]:
            wrong = Text("A goal on this page cannot have {key}.", key=quoted(unknown[0]))
            raise DataError(together(wrong, Text("Choose from {names}.", names=listing(parts, len(parts)))))
        present, absent = _kinds(entry, "finding"), _kinds(entry, "no_finding")
        if both := present.keys() & absent.keys():
            raise DataError(Text("A goal cannot ask both for {kinds} and for its absence.", kinds=listing(both)))
        goal = Goal(
            {name: _bounds(name, entry[name]) for name in entry if name in measures},
            dict.fromkeys(present, True) | dict.fromkeys(absent, False),
            {name: self.condition(name, wanted) for name, wanted in _part(entry, "settings", Mapping, {}).items()},
            self.prose(entry, "text", ""),
            self.prose(entry, "hint", ""),
        )
        if not (goal.measures or goal.findings or goal.settings):
            raise DataError(Text("A goal needs at least one of {names}.", names=listing(parts, len(parts))))
        for name, bounds in goal.measures.items():
            if MEASURES[name].share and (bounds.at_least > 1 or (isfinite(bounds.at_most) and bounds.at_most > 1)):
                raise DataError(Text("“{name}” is a share: write 0.9 for 90%.", name=name))
        return goal

    def condition(self, name: str, wanted: object) -> Any:
        setting = SETTINGS.get(name)
        if isinstance(wanted, Mapping) and setting and setting.kind in (int, float) and not setting.many:
            return _bounds(name, wanted)
        return self.settings({name: wanted})[name]

    def settings(self, values: Entry) -> dict[str, Any]:
        settings, complaints = checked(values)
        if complaints:
            raise DataError(complaints[0])
        if self.page.solvers and settings.get("solver", "descent") not in self.page.solvers:
            wrong = Text("Its page has no solver “{solver}”.", solver=settings["solver"])
            raise DataError(together(wrong, Text("Choose from {names}.", names=listing(self.page.solvers, 9))))
        return settings

    def prose(self, entry: Entry, key: str, default: str | None = None) -> str:
        text = str(_part(entry, key, object, default))
        return self.words(text) if text else ""

    def lines(self, entry: Entry, key: str) -> list[str]:
        return [self.words(str(line)) for line in _part(entry, key, list, [])]


def _part(entry: Entry, key: str, kind: type, default: object = None) -> Any:
    value = entry.get(key, default)
    if value is None:
        raise DataError(Text("It lacks “{key}”.", key=key))
    if not isinstance(value, kind):
        kinds: dict[type, Text] = {
            str: Text("“{key}” must be text in quotes.", key=key),
            bool: Text("“{key}” must be true or false.", key=key),
            list: Text("“{key}” must be a list.", key=key),
            Mapping: Text("“{key}” must be a table of keys and values.", key=key),
        }
        raise DataError(kinds[kind])
    return value


def _kinds(entry: Entry, key: str) -> dict[str, None]:
    """One, or a list of them."""
    given = entry.get(key, [])
    kinds = dict.fromkeys(map(str, given if isinstance(given, list) else [given]))
    if unknown := [kind for kind in kinds if kind not in FINDINGS]:
        wrong = Text("There is no finding {kind}.", kind=quoted(unknown[0]))
        raise DataError(together(wrong, Text("Choose from {names}.", names=listing(FINDINGS, len(FINDINGS)))))
    return kinds


def _bounds(name: str, given: object) -> Bounds:
    ends = given if isinstance(given, Mapping) else {}
    numbers = all(type(end) in (int, float) and abs(end) < 1e300 for end in ends.values())
    if not (ends and numbers and ends.keys() <= {"at_least", "at_most"}):
        raise DataError(Text("“{name}” needs a number for “at_least”, for “at_most”, or for both.", name=name))
    bounds = Bounds(**ends)
    if bounds.at_least > bounds.at_most:
        raise DataError(Text("“{name}” has its “at_least” above its “at_most”.", name=name))
    return bounds


def _idle_controls(lesson: Lesson) -> list[str]:
    """Those that do nothing after any step, whatever the learner chooses with the others."""
    states = [lesson.after(step) for step in range(len(lesson.steps) + 1)]
    for name in lesson.controls:
        options = lesson.page.solvers if name == "solver" else SETTINGS[name].options
        states += [completed({**states[0], name: option}) for option in options]
    live = {name for state in states for name in lesson.page.live_settings(state)}
    return [name for name in lesson.controls if name not in live]
