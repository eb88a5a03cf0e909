"""Taking a file into a visit. One that is of no use leaves the data and the settings as they were."""

from dataclasses import replace
from typing import Any

from linear_playground.core.data.frames import counterparts
from linear_playground.core.data.guessing import likely_targets
from linear_playground.core.data.reading import Reading
from linear_playground.core.words import Text, listing, reason, together
from linear_playground.ui.data import uploads
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.settings.page import Page
from linear_playground.ui.settings.values import Settings

from .budget import Refused
from .files import Files
from .visit import Visit

SMALLER = Text("Keep fewer rows or columns.")


def _read(visit: Visit, name: str, raw: bytes, options: dict[str, Any], like: Reading | None = None) -> Upload:
    with visit.room_to_read(SMALLER) as take:
        upload = uploads.read(name, raw, options, like, lambda size: take(len(raw) + size))
        try:
            take(upload.size)
        except Refused as error:  # not even its bytes can be kept
            return Upload(name, error=upload.error or reason(error))
    return upload


def _kept(visit: Visit, role: str, upload: Upload) -> bool:
    if upload.error:
        visit.files.refused[role] = upload
        return False
    visit.files.refused.pop(role, None)
    visit.files.uploads[role] = upload
    return True


def training_table(visit: Visit, name: str, raw: bytes, options: dict[str, Any]) -> None:
    """Another file, or the same one read in another way."""
    upload = uploads.for_training(_read(visit, name, raw, options))
    earlier, test = visit.files.uploads.get("data"), visit.files.uploads.get("test")
    corrected = earlier is not None and earlier.raw is raw
    if corrected and test is not None and not upload.error:
        test = _read(visit, test.name, test.raw, test.options, upload.rows.reading)
        if test.error:
            unread = Text("The test file, {file}, cannot be read in that way.", file=test.name)
            upload = upload.refused(together(unread, test.error))
    with visit.lock:
        if not _kept(visit, "data", upload):
            return
        if corrected and test is not None:
            visit.files.uploads["test"] = test
        elif not corrected:
            visit.files.refused = {}
            visit.files.typed = {key: value for key, value in visit.files.typed.items() if key[0] != "upload"}
            if earlier is not None:
                visit.choices.forget_upload()
                visit.files.uploads = {"data": upload}
        _use(visit, upload)
        visit.drop_results()


def _use(visit: Visit, upload: Upload) -> None:
    """The guessed target becomes the visitor's choice, so that links and experiments hold it."""
    choices, columns = visit.choices, upload.rows.columns
    choices.change(data="upload")
    target = visit.settings()["target"]
    if target in columns and columns[target].role != "free text":
        return
    # A link that has columns but no target was made for the target that `prepare` guesses.
    if target is None and choices.is_chosen("features", "formula", "positive", "weights", "pins"):
        return
    for guess in likely_targets(upload.rows.frame, columns, upload.name)[:1]:
        if target is None:
            choices.change_on(choices.page, **upload.rows.predicting(guess))  # which outdates none of a link's settings
        else:
            choices.change(**upload.rows.predicting(guess))


def test_table(visit: Visit, name: str, raw: bytes, options: dict[str, Any]) -> None:
    training = visit.files.uploads["data"].rows
    upload = _read(visit, name, raw, options, training.reading)
    if not upload.error and not counterparts(training.columns, upload.rows.frame.columns):
        theirs = listing(upload.rows.frame.columns)
        upload = upload.refused(Text("It has none of the training table's columns. Its own are {names}.", names=theirs))
    with visit.lock:
        if _kept(visit, "test", upload):
            visit.choices.reset("test_fraction")
            visit.drop_results()


def new_rows(visit: Visit, name: str, raw: bytes, options: dict[str, Any], like: Reading) -> None:
    _kept(visit, "new", _read(visit, name, raw, options, like))


def new_rows_like(visit: Visit, like: Reading) -> Upload | None:
    """The rows to predict for, read again if the training table is now another, or is read in another way."""
    upload = visit.files.uploads.get("new")
    if upload is not None and upload.like != like:
        again = _read(visit, upload.name, upload.raw, upload.options, like)
        # Its bytes stay though it cannot be read now: with another training table, it may be.
        upload = visit.files.uploads["new"] = replace(again, raw=upload.raw, options=upload.options)
    return upload


def start_with(visit: Visit, upload: Upload) -> None:
    if _kept(visit, "data", upload):
        _use(visit, upload)


def take_over(visit: Visit, page: Page, chosen: Settings, own: OwnData) -> None:
    """A saved file's settings, with the rows that it carries."""
    with visit.lock:
        if own.tables:
            visit.choices.forget_upload()
            visit.files = Files(dict(own.tables))
        visit.choices.adopt(page, chosen)
        if own.drawing and own.drawing is not visit.canvas.drawing:
            visit.canvas.replace(own.drawing)
        visit.choices.notes, visit.choices.changed = [], True
        visit.drop_results()
