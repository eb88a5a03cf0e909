"""Gathering what a model page shows: its run, the runs pinned beside it, and the work still to do."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from linear_playground.core import DataError, LinearRegression
from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.generators import true_weights
from linear_playground.ui.data import sources
from linear_playground.ui.figures.chart import PINS, TRUTH, WRONG
from linear_playground.ui.figures.scene import Overlay, Scene
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import DEFAULTS, PINNED, SETTINGS
from linear_playground.ui.settings.values import Settings

from . import datasets, runs
from .runs import Job, Run

SHORT = {"eta": "η", "degree": "degree", "l2": "L2"}


@dataclass(frozen=True)
class Work:
    scene: Scene
    main: Run
    jobs: list[Job]  # the main run's first
    faults: list[str]  # of the runs beside it


class IndicatorFit:
    """Least squares on 0/1 labels, used as a classifier: the class whose fit is highest wins."""

    def __init__(self, data: Dataset) -> None:
        self.fits = [LinearRegression().fit(data.X_train, data.y_train == k) for k in range(len(data.class_names))]

    def decision_function(self, X: Array) -> Array:
        fits = np.column_stack([fit.predict(X) for fit in self.fits])
        # Near ½, the log-odds are 4(p − ½).
        return np.asarray(4 * (fits[:, 1] - 0.5)) if len(self.fits) == 2 else fits


def setting_text(name: str, value: object, joint: str = " ") -> str:
    """Such as "η 0.1"."""
    setting = SETTINGS[name]
    text = setting.options[str(value)] if setting.options else setting.text(value)
    return "another start" if name == "start" else f"{SHORT.get(name, setting.label.lower())}{joint}{text}"


def pin_label(pin: Settings, settings: Settings) -> str:
    """What sets a pinned run apart from the current one."""
    texts = [setting_text(name, pin[name]) for name in PINNED if pin[name] != settings[name]]
    return "pinned: " + (", ".join(texts) or "the same")


def _companions(page: str, settings: Settings) -> list[tuple[str, str, str, Settings]]:
    """The label, colour, page and settings of each other run on the charts."""
    plain = {name: DEFAULTS[name] for name in PINNED}
    pins = [{**settings, **plain, **pin} for pin in settings["pins"]]
    others = [(pin_label(pin, settings), colour, page, pin) for pin, colour in zip(pins, PINS, strict=False)]
    if page == "logistic" and settings["show_newton"] and settings["solver"] != "newton":
        others.append(
            (
                "Newton's method",
                TRUTH,
                page,
                {**settings, "solver": "newton", "eta": None, "epochs": 1, "batch_size": None},
            )
        )
    if page == "gaussian" and settings["show_logistic"]:
        others.append(
            (
                "logistic regression",
                TRUTH,
                "logistic",
                {**settings, **plain, "solver": "newton", "degree": settings["degree"]},
            )
        )
    return list(others)


def _wanted(visit: Visit, page: str) -> list[Hashable]:
    """The keys of all that the page's current settings need."""
    settings = visit.settings()
    own = runs.keys(visit, page, settings)
    others = (key for *_, on, other in _companions(page, settings) for key in runs.keys(visit, on, other))
    return [(own[1], "least squares"), (visit.kept.get(own[1]), "logistic"), *own, *others]


def gather(visit: Visit, page: str) -> Work:
    """Raises DataError where the settings and the data give no model."""
    settings = visit.settings()
    companions, keys = _companions(page, settings), _wanted(visit, page)
    visit.keep_only(keys)
    table = datasets.rows(visit, settings)
    if table is None:  # a message from the stage can arrive before the page has caught up
        raise DataError("No file has been uploaded yet.")
    main = runs.run(visit, page, settings, table)
    others, faults = [], []
    for label, colour, on, other in companions:
        try:
            others.append((label, colour, runs.run(visit, on, other, table)))
        except DataError as error:
            faults.append(f"“{label}” cannot be shown. {error}")
    overlays = [Overlay(label, colour, Scene(run.settings, run.data, run.model)) for label, colour, run in others]
    if page == "logistic" and settings["show_least_squares"]:
        fit = visit.recall(keys[0], lambda: IndicatorFit(main.data))
        overlays.append(Overlay("least squares", WRONG, Scene(settings, main.data, fit)))
    drawn = settings["data"] == "drawn"
    as_made = settings["data"] in sources.GENERATORS and settings["target"] is None and settings["features"] is None
    scene = Scene(
        settings,
        main.data,
        main.model,
        overlays,
        truth=true_weights(settings["data"], **sources.generator_options(settings)) if as_made else None,
        spans=visit.drawing.spans if drawn else None,
        held=visit.drawing.points[visit.held] if drawn and visit.held is not None else None,
    )
    return Work(scene, main, [main.job, *(run.job for *_, run in others), runs.optimum_job(visit, page, main)], faults)
