"""Under the stage: what the run's findings are, and the tabs. Drawn when the hand comes to rest."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import streamlit as st

from linear_playground.core import DataError, Finding
from linear_playground.core.words import figure
from linear_playground.ui.figures import lda
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.fitting import runs, scenes
from linear_playground.ui.models.views import class_prior
from linear_playground.ui.session.visit import Visit, current
from linear_playground.ui.widgets import controls as widgets

from .. import cautions as cures
from ..tabs import coefficients, epochs, evaluation, export, maths, pictures, predict

HEADINGS = {
    "diverged": "Diverged.",
    "overshoot": "Overshooting.",
    "batch_noise": "Batch noise.",
    "unscaled": "Unscaled columns.",
    "unfinished": "Unfinished.",
    "separable": "Separable.",
    "separated_level": "Note.",
    "collinear": "Note.",
    "overfit": "Overfitting.",
    "no_skill": "No skill.",
    "imbalanced": "Imbalanced.",
}


@st.fragment
def show(page: str) -> None:
    visit = current()
    try:
        with visit.lock:
            work = scenes.gather(visit, page)
    except DataError:  # a canvas with too few points; the stage says so
        return
    if not work.main.job.done:
        widgets.say("Training. Any change of setting starts it afresh.", "info")
        return
    with st.container():
        _verdict(visit, work)
    _tabs(work)


def _findings(scene: Scene) -> list[Finding]:
    findings: list[Finding] = scene.model.findings_
    moved = scene.threshold != 0.5
    return [
        replace(finding, fix={"threshold": class_prior(scene.data), "panel": "decisions"})
        if finding.kind == "imbalanced"
        else finding
        for finding in findings
        if not (moved and finding.kind == "imbalanced")
    ]


def _verdict(visit: Visit, work: scenes.Work) -> None:
    scene, findings = work.scene, []
    with st.container(horizontal=True, vertical_alignment="center", key="finding"):
        if not work.jobs[-1].done:
            widgets.say("Finding the exact optimum, to judge this run against it.", "info")
        elif scene.history and runs.by_hand(scene.settings, scene.history.problem):
            best = f" The lowest possible is {figure(scene.best.loss)}." if scene.best else " Can you make it lower?"
            widgets.say(
                f"Your line's loss, the mean area of its squares, is {figure(scene.history.train_loss[0])}.{best}",
                "info",
            )
        elif scene.settings["angle"] is not None and lda.has_plane(scene):
            shape = lda.geometry(scene)
            own, most = shape.criterion(np.array([scene.settings["angle"], shape.angles["Fisher"]]))
            widgets.say(
                f"This direction reaches {own / (most or 1):.0%} of the J of Fisher's, which is the highest there is.",
                "info",
            )
        elif (findings := _findings(scene)) and not findings[0].is_note:
            _finding(visit, findings.pop(0), "first")
        else:
            exact = "Healthy: this model is fitted exactly, in one step, from the classes' means and spreads."
            widgets.say(
                (scene.model.diagnosis_.verdict if scene.history else exact) or "Healthy at this threshold.", "good"
            )
        widgets.button(
            "Pin",
            visit.pin,
            help="Keep this run on the charts, to compare it with the next. Up to four.",
            icon=":material/keep:",
        )
        if scene.settings["pins"]:
            widgets.button("Clear pins", lambda: visit.change(pins=()))
        if scene.settings["start"]:
            widgets.button("Reset start", lambda: visit.change(start=()))
    for fault in work.faults:
        widgets.say(fault, "warning")
    if scene.settings["data"] == "upload":  # the samples' cautions wait on the Data page
        cures.cautions(visit, scene.data)
    if findings:
        with st.expander(f"{len(findings)} more on this run"):
            for finding in findings:
                with st.container(horizontal=True, vertical_alignment="center"):
                    _finding(visit, finding, finding.kind)


def _finding(visit: Visit, finding: Finding, key: str) -> None:
    def apply() -> None:
        if "threshold" not in finding.fix:
            visit.pin()
        visit.change(**finding.fix)

    sets = " and ".join(
        scenes.setting_text(name, value, " to ") for name, value in finding.fix.items() if name != "panel"
    )
    widgets.say(
        finding.message + f" The fix sets {sets}." * bool(sets),
        "info" if finding.is_note else "warning",
        HEADINGS[finding.kind],
    )
    if finding.fix:
        widgets.button("Apply fix", apply, key=f"fix-{key}", type="primary")


def _tabs(work: scenes.Work) -> None:
    scene = work.scene
    tabs: dict[str, Callable[[Scene], None]] = {
        "Evaluation": evaluation.show,
        "Pictures": pictures.show,
        "Coefficients": coefficients.show,
        "By epoch": epochs.show,
        "The maths": maths.show,
        "Predict": predict.show,
        "Export": export.show,
    }
    if scene.history is None:
        del tabs["By epoch"]
    if not pictures.builders(scene):
        del tabs["Pictures"]
    for tab, fill in zip(st.tabs(list(tabs), key=f"tabs-{len(tabs)}", on_change="rerun"), tabs.values(), strict=True):
        if tab.open:
            with tab:
                if scene.last:
                    widgets.say(
                        "At the end of the run, after "
                        f"{'epoch' if scene.model.plan_.iterative else 'step'} {scene.last:,}.",
                        "quiet",
                    )
                elif scene.settings["angle"] is not None and lda.has_plane(scene):
                    widgets.say("For Fisher's direction, whatever the angle above.", "quiet")
                fill(scene)
