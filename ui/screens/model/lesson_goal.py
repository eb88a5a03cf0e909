"""A step's goal on the card. The stage's every answer says how it stands, so it ticks itself off during a drag."""

from html import escape
from math import isfinite

import streamlit as st

from linear_playground.core.words import Text, joined, listing
from linear_playground.ui.fitting.goals import Judgement, judge
from linear_playground.ui.fitting.scenes import Work
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.goals import MEASURES
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.stage import Json

from .. import progress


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
    is_hidden = number in lesson.predictions and number not in record.answers
    if number not in lesson.goals or is_hidden or not work.run.done:
        return {}
    found = judge(lesson, number, work.scene)
    if found.met and number not in record.met:
        record.met[number] = settings
        if settings["data"] == "drawn":
            record.drawings[number] = visit.canvas.drawing
    met = number in record.met
    state, now = "met" if met else "open", _readings(found)
    if found.strayed and not met:
        if lesson.steps[number - 1].settings and (settings["step"] or 0) < number:
            now = tr("Press “Do it” first.")
        else:
            names = listing(SETTINGS[name].label for name in found.strayed)
            state, now = "strayed", tr("This counts only with {names} as the lesson has it.", names=names)
    goal = {"step": number, "state": state, "label": _label(met), "now": now}
    return {"goal": goal, "kept": progress.kept(visit, lesson)}


def _readings(found: Judgement) -> str:
    parts = [
        Text("{name} {value}", name=MEASURES[name].label, value=MEASURES[name].written(value))
        for name, value in found.readings.items()
        if isfinite(value)
    ]
    return tr("Now: {readings}", readings=joined(parts, len(parts))) if parts else ""
