"""A verdict's words, for the page and the report."""

from dataclasses import replace

from linear_playground.core import Finding
from linear_playground.core.findings.diagnosis import Part
from linear_playground.ui.figures.scene import Scene

TONES = {"good": "good", "bad": "warning", "unknown": "unknown"}
CURED = "The misses are not all of the size that the model assumes, which the robust standard errors allow for."
HEADINGS = {
    "diverged": "Diverged.",
    "overshoot": "Overshooting.",
    "batch_noise": "Batch noise.",
    "unscaled": "Unscaled columns.",
    "unfinished": "Unfinished.",
    "separable": "Separable.",
    "class_order": "Rows in class order.",
    "overfit": "Overfitting.",
    "overpenalised": "Too much penalty.",
    "no_skill": "No skill.",
    "imbalanced": "Imbalanced.",
    "curved": "A curve is missing.",
    "interaction": "An interaction is missing.",
    "fanning": "Uneven spread.",
    "influential": "Influential rows.",
    "unstable": "Unstable weights.",
    "miscalibrated": "Miscalibrated.",
    "overdispersed": "Overdispersed.",
    "negative_counts": "Negative counts.",
}


def heading(finding: Finding) -> str:
    return "Note." if finding.is_note else HEADINGS[finding.kind]


def parts_of(scene: Scene) -> dict[str, Part]:
    """With rows numbered as the table has them. What robust errors have cured is no fault any more."""
    diagnosis, numbers = scene.model.diagnose(scene.threshold), scene.data.train_rows + 1
    parts = {}
    for name, part in (("Training", diagnosis.training), ("Model", diagnosis.model)):
        kept = [finding.renumbered(numbers) for finding in part.findings if not _is_cured(finding, scene)]
        parts[name] = replace(part, findings=kept)
        if part.state == "bad" and all(finding.is_note for finding in kept):
            parts[name] = Part(kept, CURED)
    return parts


def _is_cured(finding: Finding, scene: Scene) -> bool:
    return scene.settings["errors"] == "robust" and any(cure.action == "robust_errors" for cure in finding.cures)
