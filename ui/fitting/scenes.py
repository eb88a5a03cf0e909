"""Gathering what a model page shows: its run, the runs beside it, and the work still to do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from linear_playground.core import DataError
from linear_playground.core.data.generators import true_weights
from linear_playground.ui.figures.colours import PINS
from linear_playground.ui.figures.scene import Overlay, Scene
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS, generator_options
from linear_playground.ui.settings.values import Settings

from . import datasets
from .jobs import Job
from .runs import Companion, Keys, Recipe, Request, Run


@dataclass(frozen=True)
class Work:
    scene: Scene
    run: Job  # the main one
    others: list[Job]  # the runs beside it, and the studies of it
    notes: list[str]  # on what could not be done as set

    @property
    def jobs(self) -> list[Job]:
        return [self.run, *self.others]


def gather(visit: Visit, recipe: Recipe, companions: Sequence[Companion] = ()) -> Work:
    """Raises DataError where the settings and the data give no model."""
    settings = visit.settings()
    pins = [
        Companion(pin.label(settings), PINS[pin.colour], recipe, {**settings, **pin.run}) for pin in settings["pins"]
    ]
    beside = [*pins, *companions]
    visit.cache.keep_only(
        [_keys(visit, recipe, settings).run, *(_keys(visit, c.recipe, c.settings).run for c in beside)]
    )

    request = _request(visit, recipe, settings)
    main = _run(recipe, request)
    overlays, jobs, notes = [], [], list(main.notes)
    for other in beside:
        try:
            run = _run(other.recipe, _request(visit, other.recipe, other.settings))
        except DataError as error:
            notes.append(f"“{other.label}” cannot be shown. {error}")
        else:
            overlays.append(Overlay(other.label, other.colour, run.scene))
            jobs.append(run.job)
    scene, studies = recipe.study(request, replace(main.scene, overlays=overlays, truth=_truth(settings)))
    return Work(scene, main.job, [*jobs, *studies], notes)


def _keys(visit: Visit, recipe: Recipe, settings: Settings) -> Keys:
    return Keys.of(datasets.key(visit, settings, recipe.task), recipe.model, settings)


def _request(visit: Visit, recipe: Recipe, settings: Settings) -> Request:
    table = datasets.rows(visit, settings)
    if table is None:  # a message from the stage can arrive before the page has caught up
        raise DataError("No file has been uploaded yet.")
    data = datasets.dataset(visit, settings, table, recipe.task)
    return Request(recipe.model, settings, data, _keys(visit, recipe, settings), visit.cache, _sketch(visit, settings))


def _run(recipe: Recipe, request: Request) -> Run:
    """A run outlasts the settings that only change how it is shown."""
    run = request.cache.recall(request.keys.run, lambda: recipe.fit(request))
    return replace(run, scene=replace(run.scene, settings=request.settings, **request.sketch))


def _sketch(visit: Visit, settings: Settings) -> dict[str, Any]:
    if settings["data"] != "drawn":
        return {}
    drawing, held = visit.canvas.drawing, visit.canvas.held
    return {"canvas": drawing.spans, "palette": drawing.classes, "held": None if held is None else drawing.points[held]}


def _truth(settings: Settings) -> Any:
    as_made = settings["data"] in GENERATORS and settings["target"] is None and settings["features"] is None
    return true_weights(settings["data"], **generator_options(settings)) if as_made else None
