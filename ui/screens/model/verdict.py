"""What is right or wrong with a run, and the button that mends it."""

import streamlit as st

from linear_playground.core import Finding
from linear_playground.ui.fitting.scenes import Work
from linear_playground.ui.fitting.studies import apart
from linear_playground.ui.models.page import AnyModelPage, Verdict
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.pins import short_label, value_text, with_pin
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.text import say

from .. import cautions

HEADINGS = {
    "diverged": "Diverged.",
    "overshoot": "Overshooting.",
    "batch_noise": "Batch noise.",
    "unscaled": "Unscaled columns.",
    "unfinished": "Unfinished.",
    "separable": "Separable.",
    "overfit": "Overfitting.",
    "overpenalised": "Too much penalty.",
    "no_skill": "No skill.",
    "imbalanced": "Imbalanced.",
    "class_order": "Sorted rows.",
    "curved": "A curve is missing.",
    "interaction": "An interaction is missing.",
    "fanning": "Uneven spread.",
    "influential": "Influential rows.",
    "unstable": "Unstable weights.",
    "miscalibrated": "Miscalibrated.",
    "overdispersed": "Overdispersed.",
    "negative_counts": "Negative counts.",
}
WAITING = Verdict("Finding the exact optimum, to judge this run against it.", "info")


def show(visit: Visit, page: AnyModelPage, work: Work) -> None:
    settings, choices = work.scene.settings, visit.choices
    verdict = page.verdict(work.scene) if all(job.done for job in apart(work.others)[0]) else WAITING
    findings = list(verdict.findings)
    with st.container(horizontal=True, vertical_alignment="center", key="finding"):
        if findings and not findings[0].is_note:
            _finding(visit, verdict, findings.pop(0), "first")
        else:
            say(verdict.sentence, verdict.tone)
        button(
            "Pin", choices.pin, help="Keep this run on the charts, to compare it with the next.", icon=":material/keep:"
        )
        if settings["pins"]:
            button("Clear pins", lambda: choices.change(pins=()))
        if settings["start"]:
            button("Reset start", lambda: choices.change(start=()))
    for note in dict.fromkeys([*work.notes, *(study.fault for study in apart(work.others)[1] if study.fault)]):
        say(note, "warning")
    if settings["data"] == "upload":  # the samples' cautions wait on the Data page
        cautions.show(visit, work.scene.data)
    if findings:
        with st.expander(f"{len(findings)} more on this run"):
            for finding in findings:
                with st.container(horizontal=True, vertical_alignment="center"):
                    _finding(visit, verdict, finding, finding.kind)


def _finding(visit: Visit, verdict: Verdict, finding: Finding, key: str) -> None:
    def apply(fix: Settings) -> None:
        visit.choices.change(pins=with_pin(visit.settings()))
        visit.choices.change(**fix)

    changes = [f"{short_label(name)} to {value_text(name, v)}" for name, v in finding.fix.items() if name != "panel"]
    text = f"{finding.message} The fix sets {' and '.join(changes)}." if changes else finding.message
    say(text, "info" if finding.is_note else "warning", "Note." if finding.is_note else HEADINGS[finding.kind])
    if finding.fix:
        button("Apply fix", lambda: apply(finding.fix), key=f"fix-{key}", type="primary")
    if cure := verdict.other_cures.get(finding.kind):
        button(cure[0], lambda: apply(cure[1]), key=f"other-fix-{key}")
