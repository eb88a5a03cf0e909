"""A step's goal in the editor, and whether the screen as it stands would meet it."""

from math import ceil, floor, isfinite, log10

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.words import commas, listing
from linear_playground.ui.export.verdicts import HEADINGS
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting import goals, studies
from linear_playground.ui.homework import drafts
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.homework import Draft
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.goals import FINDINGS, MEASURES
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import bound
from linear_playground.ui.widgets.text import say

from . import fields
from .fields import Part

LOWER_IS_BETTER = ("loss", "test_loss", "weights")


def _finished_scene(visit: Visit, page: AnyModelPage) -> Scene | None:
    try:
        work = page.work(visit)
    except DataError:
        return None
    return work.scene if all(job.done for job in studies.apart(work.jobs)[0]) else None


def begin(visit: Visit, page: AnyModelPage, draft: Draft, step: Part) -> Part:
    """To do as well as the screen does. What students have a control for is then theirs to find, not the button's."""
    step["set"] = {name: value for name, value in step.get("set", {}).items() if name not in draft.entry["controls"]}
    scene = _finished_scene(visit, page)
    name = "loss" if page.task == "regression" else "accuracy"
    return {name: _as_good(name, scene)}


def _as_good(name: str, scene: Scene | None) -> Part:
    """Bounds of three digits that the scene just meets."""
    value = goals.reading(name, scene) if scene else 0.0
    if not isfinite(value):
        value = 0.0
    unit = 10.0 ** (floor(log10(abs(value))) - 2) if value else 1.0
    end, outward = ("at_most", ceil) if name in LOWER_IS_BETTER else ("at_least", floor)
    return {end: float(f"{outward(value / unit) * unit:.3g}")}


def show(visit: Visit, page: AnyModelPage, draft: Draft, number: int, goal: Part) -> None:
    scene = _finished_scene(visit, page)
    labels = {name: shown(measure.label) for name, measure in MEASURES.items() if measure.task in (None, page.task)}
    chosen = [name for name in goal if name in labels]

    def choose(names: list[str]) -> None:
        bounds = {name: goal.pop(name) for name in chosen}
        goal.update({name: bounds.get(name) or _as_good(name, scene) for name in names})

    name, label = fields.name_of(goal, "measures"), tr("What is measured")
    bound(st.multiselect, name, chosen, choose, label, list(labels), chosen, labels.get, placeholder=tr("Nothing"))
    for name in chosen:
        with st.container(horizontal=True):
            _end(goal[name], "at_least", name, tr("{name}: at least", name=MEASURES[name].label))
            _end(goal[name], "at_most", name, tr("{name}: at most", name=MEASURES[name].label))
    with st.expander(tr("Findings, wording and a hint")):
        kinds = {kind: shown(HEADINGS[kind]).rstrip(".。") if kind in HEADINGS else kind for kind in FINDINGS}
        fields.choices(goal, "finding", tr("The verdict must find"), kinds, placeholder=tr("Nothing"))
        fields.choices(goal, "no_finding", tr("The verdict must not find"), kinds, placeholder=tr("Nothing"))
        fields.line(goal, "text", tr("The goal in your own words"))
        fields.line(goal, "hint", tr("A hint"))
    if scene:
        _try(draft, page, number, scene)


def _end(bounds: Part, end: str, measure: str, label: str) -> None:
    """A share is typed as a percentage, as the stage shows it."""
    factor = 100 if MEASURES[measure].share else 1

    def change(typed: float | None) -> None:
        if typed is None:
            bounds.pop(end, None)
        else:
            bounds[end] = float(f"{typed / factor:.12g}")

    value = float(f"{bounds[end] * factor:.12g}") if end in bounds else None
    label = tr("{label} (%)", label=label) if factor > 1 else label
    bound(st.number_input, fields.name_of(bounds, end), value, change, label, value=value, format="%g")


def _try(draft: Draft, page: AnyModelPage, number: int, scene: Scene) -> None:
    try:
        lesson = drafts.with_goal(draft, page, number)
    except DataError:  # the foot of the dialog says what is wrong
        return
    found, wording = goals.judge(lesson, number, scene), lesson.goals[number].wording
    if found.met:
        say(tr("The screen as it stands meets this goal, so students can reach it."), "good", wording)
    elif found.strayed:
        names = listing(SETTINGS[name].label for name in found.strayed)
        cause = tr("The screen differs from this step in {names}, which students cannot change.", names=names)
        say(cause, "warning", wording)
    else:
        readings = [MEASURES[name].stated(value) for name, value in found.readings.items()]
        say(
            tr("The screen as it stands does not meet this goal. {readings}", readings=commas(readings)),
            "info",
            wording,
        )
