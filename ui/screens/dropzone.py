"""Where a visitor drops their table, or a file that was saved here: an experiment, a lesson or a hand-in."""

from collections.abc import Callable
from functools import partial

from linear_playground.core import DataError
from linear_playground.core.words import Text, reason, together
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.export import experiment
from linear_playground.ui.homework import assignments, hand_ins
from linear_playground.ui.language import shown
from linear_playground.ui.models import MODELS
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.page import Page
from linear_playground.ui.widgets import uploader

from .pages import LESSONS, PAGES, go_to, lessons_of

Take = Callable[[str, bytes], None]
Opener = Callable[[Visit, str, bytes], Page]  # raises DataError, and then has changed nothing


def show(visit: Visit, label: str) -> None:
    about = shown(together(uploader.FORMATS, Text("A saved experiment or lesson opens here too.")))
    table = or_saved(visit, "data", lambda name, raw: intake.training_table(visit, name, raw, {}))
    uploader.receive("upload-data", label, table, help=about)
    uploader.refusal(visit.files.refused.get("data"), visit.files.uploads.get("data"))


def or_saved(visit: Visit, role: str, take_table: Take) -> Take:
    """For an uploader of tables. A file that will not open is refused as that role's would be."""

    def take(name: str, raw: bytes) -> None:
        if opener := _opener(name, raw):
            _open(visit, role, opener, name, raw)
        else:
            take_table(name, raw)

    return take


def only_saved(visit: Visit, role: str, expected: Opener) -> Take:
    return or_saved(visit, role, partial(_open, visit, role, expected))


def _opener(name: str, raw: bytes) -> Opener | None:
    if experiment.FORMAT.holds(raw):
        return open_experiment
    if hand_ins.FORMAT.holds(raw):
        return _open_hand_in
    return open_lesson if assignments.is_one(name, raw) else None


def _open(visit: Visit, role: str, opener: Opener, name: str, raw: bytes) -> None:
    try:
        page = opener(visit, name, raw)
    except DataError as error:
        visit.files.refused[role] = Upload(name, error=reason(error))
        return
    visit.files.refused = {}
    go_to(page)


def open_experiment(visit: Visit, name: str, raw: bytes) -> Page:
    return experiment.load(visit, raw, PAGES, lessons_of(visit))


def open_lesson(visit: Visit, name: str, raw: bytes) -> Page:
    return assignments.start(visit, assignments.keep(visit, assignments.read(visit, name, raw, MODELS)))


def _open_hand_in(visit: Visit, name: str, raw: bytes) -> Page:
    hand_ins.take(visit, name, raw)
    visit.homework.is_marking = True
    return LESSONS
