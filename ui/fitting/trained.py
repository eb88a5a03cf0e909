"""Fitting a model that minimises a loss."""

from dataclasses import replace
from typing import Any

import numpy as np

from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.solvers.exact import affordable, solve
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.figures.scenes.studies import Studies
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.session.cache import Key
from linear_playground.ui.settings.values import Settings

from . import redraws, tuning
from .costs import MOST_HISTORY
from .jobs import Job
from .runs import Request, Run

INSTANT = 5e6  # rows × weights² of an optimum that takes no noticeable time


def fit(request: Request) -> Run:
    settings, keys = request.settings, request.keys
    posed: Problem = request.cache.share(keys.posed, lambda: request.unfitted(l1=0.0, l2=0.0).pose(*request.split))
    problem = request.cache.share(keys.problem, lambda: posed.penalised(l1=settings["l1"], l2=settings["l2"]))
    by_hand = settings["solver"] == "hand" and problem.size == 2 and problem.design.first == 1
    model: TrainedModel = request.unfitted(**_hand_line(settings) if by_hand else _way_down(settings, problem))
    job = Job(model.train(problem))
    return Run(TrainedScene(settings=settings, data=request.data, model=model, by_hand=by_hand), job)


def _hand_line(settings: Settings) -> dict[str, Any]:
    return {"solver": "descent", "epochs": 0, "init": [settings["hand_intercept"], settings["hand_slope"]]}


def _way_down(settings: Settings, problem: Problem) -> dict[str, Any]:
    """Where the page's settings say more than the library's."""
    changes: dict[str, Any] = {"epochs": min(settings["epochs"], MOST_HISTORY // problem.size)}
    if settings["solver"] == "hand":
        changes["solver"] = "descent"
    if settings["start"]:
        start = np.zeros(problem.size)
        for place, value in zip(settings["start"][::2], settings["start"][1::2], strict=False):
            start[int(place) % problem.size] = value
        changes["init"] = problem.design.to_user(start.reshape(problem.shape)).tolist()
    return changes


def study(request: Request, scene: TrainedScene) -> tuple[Scene, list[Job]]:
    """The exact fit, and whatever else the charts on show have a use for."""
    settings, knob = scene.settings, tuning.knob_of(scene)
    plain: Problem = request.cache.kept[request.keys.posed]
    jobs = [_optimum(request, request.keys.problem, scene.problem), _optimum(request, request.keys.posed, plain)]
    found = Studies(knob, unpenalised=plain.optimum)
    if scene.held is not None:  # every move of a dragged point makes other rows
        return replace(scene, studies=found), jobs
    if settings["draw"] and not scene.by_hand:
        redrawn = redraws.redraw_study(request, scene)
        jobs.append(redrawn)
        found = replace(found, redraws=redrawn.result, redrawn_from=redraws.source_of(settings))
    if knob:
        traced, validated = tuning.path_study(request, scene, knob), tuning.validation_study(request, scene, knob)
        jobs += [traced, validated]
        found = replace(found, path=traced.result, validated=validated.result, fault=validated.fault or traced.fault)
    return replace(scene, studies=found), jobs


def _optimum(request: Request, key: Key, problem: Problem) -> Job:
    """Unless it is instant, it waits until the run has been painted."""
    job = request.cache.recall(
        key.then("optimum"), lambda: Job(solve(problem) if affordable(problem) and not problem.optimum else None)
    )
    if problem.n * problem.size**2 < INSTANT:
        job.advance(np.inf)
    return job
