"""The verdict's two parts: did the solver get there, and is what it found any good?"""

from functools import partial

import streamlit as st

from linear_playground.core import Finding
from linear_playground.core.findings.diagnosis import Part
from linear_playground.core.words import Text, together
from linear_playground.ui import stage
from linear_playground.ui.export.verdicts import PARTS, TONES, heading, part_heading, parts_of
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting import datasets
from linear_playground.ui.fitting.formulas import current_formula
from linear_playground.ui.fitting.gathering import Work
from linear_playground.ui.fitting.studies import apart
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.pins import with_pin
from linear_playground.ui.widgets.controls import button, unfolded
from linear_playground.ui.widgets.text import literal, say

from .. import cautions, terms
from ..pages import go_to
from . import cures, evidence

WAITING = Text("Finding the exact optimum, to judge this run against it.")
BRIEFLY = {"good": "✓", "unknown": "?"}


def show(visit: Visit, page: AnyModelPage, work: Work) -> None:
    scene, (needed, studies) = work.scene, apart(work.others)
    aside = page.remark(scene) if all(job.done for job in needed) else WAITING
    parts = {} if aside else parts_of(scene)
    findings = [finding for part in parts.values() for finding in part.findings]
    faults = [finding for finding in findings if not finding.is_note]
    offers = _offers(visit, scene, faults[0]) if faults else []
    with st.container(horizontal=True, vertical_alignment="center", key="finding"):
        if aside:
            say(aside, "info")
        for name, part in parts.items():
            if faults and faults[0] in part.findings:
                _finding(visit, faults[0], offers, "first")
            else:
                _summary(name, part, briefly=bool(faults))
        _pin_buttons(visit, scene)
    terms.best_suggestion(visit, scene.data, besides={offer.formula for offer in offers})
    if faults:
        _evidence(visit, scene, faults[0], offers[1:], "first")
    for note in dict.fromkeys([*work.notes, *(study.fault for study in studies if study.fault)]):
        say(note, "warning")
    if scene.settings["data"] == "upload":  # the samples' cautions wait on the Data page
        cautions.show(visit, scene.data)
    if (rest := [finding for finding in findings if finding not in faults[:1]]) and (
        box := unfolded(Text("More on this run"), len(rest))
    ):
        with box:
            for finding in rest:
                offers = _offers(visit, scene, finding)
                with st.container(horizontal=True, vertical_alignment="center"):
                    _finding(visit, finding, offers, finding.kind)
                _evidence(visit, scene, finding, offers[1:], finding.kind)


def _summary(name: str, part: Part, briefly: bool) -> None:
    """Beside a finding there is room for no more than the part's state."""
    if not briefly:
        say(part.sentence, TONES[part.state], part_heading(name))
        return
    with st.container(key=f"brief-{name}", width="content"):
        count = sum(not finding.is_note for finding in part.findings)
        say(BRIEFLY.get(part.state, Text("{n} below", n=count)), TONES[part.state], PARTS[name])


def _pin_buttons(visit: Visit, scene: Scene) -> None:
    choices, keep = visit.choices, Text("Keep this run on the charts, to compare it with the next.")
    button(Text("Pin"), choices.pin, help=keep, icon=":material/keep:")
    if scene.settings["pins"]:
        button(Text("Clear pins"), lambda: choices.change(pins=()))
    if scene.settings["start"]:
        button(Text("Reset start"), lambda: choices.change(start=()))


def _offers(visit: Visit, scene: Scene, finding: Finding) -> list[cures.Offer]:
    table, settings = datasets.rows(visit, scene.settings), scene.settings
    return cures.offers(finding, scene, (current_formula(settings, table, scene.data) or None) if table else None)


def _offer_button(visit: Visit, offer: cures.Offer, label: str, key: str, primary: bool = False) -> None:
    def apply() -> None:
        if offer.settings.keys() - {"errors"}:  # the old run stays, to show what the cure has done
            visit.choices.change(pins=with_pin(visit.settings()))
        terms.attempt(visit, **offer.settings)

    kind = "primary" if primary else "secondary"
    if offer.page is None:
        button(label, apply, key=key, type=kind)
    else:
        button(label, partial(_open, visit, offer.page), key=key, type=kind)


def _open(visit: Visit, page: AnyModelPage) -> None:
    """With the same data, and an exact solver if this page had one."""
    exact = visit.settings()["solver"] not in page.solvers
    visit.choices.change_on(page, solver=page.solvers[-1] if exact else visit.settings()["solver"])
    go_to(page)


def _finding(visit: Visit, finding: Finding, offers: list[cures.Offer], key: str) -> None:
    text = together(finding.message, offers[0].sentence) if offers else finding.message
    say(text, "info" if finding.is_note else "warning", heading(finding))
    if offers:
        _offer_button(visit, offers[0], Text("Apply fix"), f"fix-{key}", primary=True)


def _evidence(visit: Visit, scene: Scene, finding: Finding, others: list[cures.Offer], key: str) -> None:
    """The chart that shows the finding, with its other cures beside it."""
    chart = evidence.chart(finding.evidence, scene) if finding.evidence and not finding.is_note else None
    if not (chart or others):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if chart:
            with st.container(width=680):
                stage.figures(f"evidence-{key}", [chart], height=16)
        if others:
            with st.container(horizontal=chart is None, vertical_alignment="center", width="content"):
                say(Text("Other ways out:"), "quiet")
                for place, offer in enumerate(others):
                    _offer_button(visit, offer, literal(offer.label), f"fix-{key}-{place}")
