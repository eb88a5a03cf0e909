"""The same model on other rows, thirty times: how far a fit depends on the rows that it happened to get."""

from contextlib import suppress

import numpy as np

from linear_playground.core import DataError, generate
from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.selection.steps import Steps
from linear_playground.core.words import Text
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.settings.presets import generator_options, is_as_made
from linear_playground.ui.settings.values import Settings

from .datasets import PREPARING
from .runs import Request
from .studies import Study, study

DRAWS = 30
SMALL = 20_000  # cells of a draw that is worth keeping
Draw = tuple[Array, Array, Array | None]  # base columns, targets and row weights


def source_of(settings: Settings) -> str:
    return Text("fresh points") if is_as_made(settings) else Text("resampled rows")


def redraw_study(request: Request, scene: TrainedScene) -> Study[Array]:
    settings = request.settings
    asked = settings["draw"], *(settings[name] for name in PREPARING if name != "degree")
    kept: dict[tuple[object, ...], list[Draw]] = request.cache.recall(request.keys.rows.then("draws"), dict)
    if asked not in kept:
        kept.clear()
    drawn = kept.setdefault(asked, [])
    return study(request, "redraws", (settings["draw"], request.keys.run), lambda: _refits(scene, drawn))


def _refits(scene: TrainedScene, drawn: list[Draw]) -> Steps[Array]:
    """Small draws take longer to make than to fit, so they are kept in `drawn` for the next slider move."""
    settings, data, found = scene.settings, scene.data, []
    for place, seed in enumerate(np.random.RandomState(settings["draw"]).randint(2**31, size=DRAWS).tolist()):
        if place < len(drawn):
            base, y, weights = drawn[place]
        else:
            base, y, weights = _fresh(settings, data, seed) if is_as_made(settings) else _resampled(data, seed)
            if base.size <= SMALL:
                drawn.append((base, y, weights))
        model = scene.model.unfitted()
        with suppress(DataError):  # these rows may happen to lack a class
            for _ in model.fitting(data.encoder.expand(base), y, None, weights):
                yield place / DRAWS
            if model.problem_.shape == scene.problem.shape:
                found.append(scene.problem.design.from_user(model.design_.to_user(model.weights_)))
    return np.reshape(found, (-1, *scene.problem.shape))


def _fresh(settings: Settings, data: Dataset, seed: int) -> Draw:
    frame = generate(settings["data"], seed, **generator_options(settings) | {"n": len(data.y_train)})
    return frame[data.features].to_numpy(), data.target.encode(frame[data.target.name]), None


def _resampled(data: Dataset, seed: int) -> Draw:
    rows = np.random.RandomState(seed).randint(len(data.y_train), size=len(data.y_train))
    base = np.asarray(data.base_train[rows])
    return base, data.y_train[rows], None if data.weights_train is None else data.weights_train[rows]
