"""Where a visitor drops their table, or a saved experiment."""

from functools import partial

from linear_playground.core import DataError
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.export import experiment
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import uploader

from .pages import PAGES, catalogue, go_to


def show(visit: Visit, label: str) -> None:
    about = f"{uploader.FORMATS} A saved experiment opens here too."
    uploader.receive("upload-data", label, partial(_take, visit), help=about)
    uploader.refusal(visit.files.refused.get("data"), visit.files.uploads.get("data"))


def _take(visit: Visit, name: str, raw: bytes) -> None:
    if experiment.is_one(raw):
        open_experiment(visit, name, raw)
    else:
        intake.training_table(visit, name, raw, {})


def open_experiment(visit: Visit, name: str, raw: bytes) -> None:
    try:
        page = experiment.load(visit, raw, PAGES, catalogue().lessons)
    except DataError as error:
        visit.files.refused["data"] = Upload(name, error=str(error))
        return
    visit.files.refused = {}
    go_to(page)
