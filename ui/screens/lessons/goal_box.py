"""A step's goal on the card. The stage's every answer says how it stands, so it ticks itself off during a drag."""

from dataclasses import replace
from html import escape
from math import isfinite

import streamlit as st

from linear_playground.core.words import Text, commas, listing
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting.gathering import Work
from linear_playground.ui.fitting.goals import Judgement, judge
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.goals import MEASURES
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.stage import Json

from . import progress


def is_on_show(visit: Visit, lesson: Lesson, number: int) -> bool:
    """A goal waits for its step's prediction, and for the settings that it starts from."""
    if number not in lesson.goals or (number in lesson.predictions.keys() - visit.course.record(lesson).answers.keys()):
        return False
    return not lesson.steps[number - 1].settings or (visit.settings()["step"] or 0) >= number


def show(visit: Visit, lesson: Lesson, number: int) -> None:
    goal, met = lesson.goals[number], number in visit.course.record(lesson).met
    hint = ""
    if goal.hint:
        hint = f"<details><summary>{escape(tr('Hint'))}</summary>{escape(shown(goal.hint))}</details>"
    st.html(
        f'<div class="lp-goal" data-step="{number}" data-state="{"met" if met else "open"}">'
        f'<strong class="lp-goal-label" role="status">{escape(_label(met))}</strong>'
        f'<p>{escape(shown(goal.wording))}</p><p class="lp-goal-now"></p>{hint}</div>'
    )


def _label(met: bool) -> str:
    return tr("Goal met") if met else tr("Goal")


def follow(visit: Visit, lesson: Lesson, work: Work) -> Json:
    """Judge the goal on show, and say what the card and the browser's memory should now hold."""
    record, settings = visit.course.record(lesson), work.scene.settings
    number = record.shown(lesson, settings["step"])
    if not (is_on_show(visit, lesson, number) and work.run.done):
        return {}
    found = judge(lesson, number, work.scene)
    if found.met and number not in record.met:
        record.met[number] = settings
        if settings["data"] == "drawn":
            record.drawings[number] = visit.canvas.drawing
    met = number in record.met
    state, now = "met" if met else "open", _readings(found, work.scene)
    if found.strayed and not met:
        names = listing(SETTINGS[name].label for name in found.strayed)
        state, now = "strayed", tr("This counts only with the lesson's own {names}.", names=names)
    goal = {"step": number, "state": state, "label": _label(met), "now": now}
    return {"goal": goal, "kept": progress.kept(visit, lesson)}


def _readings(found: Judgement, scene: Scene) -> str:
    measures = dict(MEASURES)
    if (run := scene.as_run()) and run.problem.loss.for_counts:
        for name, label in (("r2", Text("train D²")), ("test_r2", Text("test D²"))):
            measures[name] = replace(measures[name], label=label)
    parts = [measures[name].stated(value) for name, value in found.readings.items() if isfinite(value)]
    return tr("Now: {readings}", readings=commas(parts)) if parts else ""
