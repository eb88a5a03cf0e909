"""Gathering what a model page shows: its run, the runs beside it, and the work still to do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from linear_playground.core import DataError
from linear_playground.core.arrays import Array
from linear_playground.core.data.generators import true_weights
from linear_playground.core.words import Text
from linear_playground.ui.figures.colours import PINS
from linear_playground.ui.figures.scenes.base import Overlay, Scene
from linear_playground.ui.session.budget import LIGHT, Cost, Refused
from linear_playground.ui.session.cache import Key
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import generator_options, is_as_made
from linear_playground.ui.settings.values import Settings

from . import costs, datasets
from .costs import Shape
from .jobs import Job
from .runs import Companion, Keys, Recipe, Request, Run, setting_names
from .separate_tests import idle_test_note


@dataclass(frozen=True)
class Work:
    scene: Scene
    run: Job  # the main one
    others: list[Job]  # the runs beside it, and the studies of it
    pinned: dict[str, Scene]  # by label, a Text and so English, whether the charts can draw them or not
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
    keys = _keys(visit, recipe, settings)
    visit.cache.keep_only([keys.run, *(_keys(visit, c.recipe, c.settings).run for c in beside)])
    if keys.data not in visit.cache.kept and visit.screen.data and visit.screen.data.X_train.nbytes > LIGHT:
        visit.screen.clear()  # or the last data set would outlive its reservation

    try:
        request = _request(visit, recipe, settings)
    except Refused:  # the run itself comes before all that stands beside it
        if not _make_way(visit, keys):
            raise
        request = _request(visit, recipe, settings)
    main = _run(recipe, request)
    overlays, pinned, jobs, notes = [], {}, [], list(main.notes)
    table = datasets.rows(visit, settings)
    if table and (note := idle_test_note(visit, settings, table)):
        notes.append(note)
    for other in beside:
        try:
            run = _run(other.recipe, _request(visit, other.recipe, other.settings))
        except DataError as error:
            notes.append(Text("“{run}” cannot be shown. {reason}", run=other.label, reason=error))
        else:
            if _same_axes(run.scene, main.scene):
                overlays.append(Overlay(other.label, other.colour, run.scene))
            if any(other is pin for pin in pins):
                pinned[other.label] = run.scene
            jobs.append(run.job)
    scene, studies = recipe.study(request, replace(main.scene, overlays=overlays, truth=_truth(settings)))
    return Work(scene, main.job, [*jobs, *studies], pinned, notes)


def _same_axes(one: Scene, other: Scene) -> bool:
    """A pin of other columns or another target has its numbers, but no place on the charts."""
    first, second = ((scene.columns, scene.data.class_names, scene.data.target.name) for scene in (one, other))
    return first == second


def _make_way(visit: Visit, keys: Keys) -> bool:
    """Let go of other runs and of studies. Were there any?"""
    others = visit.cache.costs.keys() - set(keys.run.lineage())
    if others:
        own = {*keys.run.lineage(), keys.data.then("shape")}
        visit.cache.drop((visit.cache.kept.keys() | others) - own)
    return bool(others)


def _keys(visit: Visit, recipe: Recipe, settings: Settings) -> Keys:
    return Keys.of(datasets.key(visit, settings, recipe.task), recipe.model, settings)


def _request(visit: Visit, recipe: Recipe, settings: Settings) -> Request:
    table = datasets.rows(visit, settings)
    if table is None:  # a message from the stage can arrive before the page has caught up
        raise DataError(Text("No file has been uploaded yet."))
    keys = _keys(visit, recipe, settings)

    def ahead(shape: Shape) -> dict[Key, Cost]:
        return {keys.posed: costs.posed(shape), keys.run: costs.run(shape, settings, setting_names(recipe.model))}

    data = datasets.dataset(visit, settings, table, recipe.task, ahead)
    return Request(recipe.model, settings, data, keys, visit.cache, _sketch(visit, settings))


def _run(recipe: Recipe, request: Request) -> Run:
    """A run outlasts the settings that only change how it is shown."""
    run = request.cache.recall(request.keys.run, lambda: recipe.fit(request))
    return replace(run, scene=replace(run.scene, settings=request.settings, **request.sketch))


def _sketch(visit: Visit, settings: Settings) -> dict[str, Any]:
    if settings["data"] != "drawn":
        return {}
    drawing, held = visit.canvas.drawing, visit.canvas.held
    return {"canvas": drawing.spans, "palette": drawing.classes, "held": None if held is None else drawing.points[held]}


def _truth(settings: Settings) -> Array | None:
    return true_weights(settings["data"], **generator_options(settings)) if is_as_made(settings) else None
