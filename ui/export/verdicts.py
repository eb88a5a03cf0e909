"""A verdict's words, for the page and the report."""

from dataclasses import replace

from linear_playground.core import Finding
from linear_playground.core.findings.diagnosis import Part
from linear_playground.core.words import Text, quoted, sentences, together
from linear_playground.ui.figures.scenes.base import Scene

TONES = {"good": "good", "bad": "warning", "unknown": "unknown"}
CURED = Text("The misses are not all of the size that the model assumes, which the robust standard errors allow for.")
HEADINGS = {
    "diverged": Text("Diverged."),
    "overshoot": Text("Overshooting."),
    "batch_noise": Text("Batch noise."),
    "unscaled": Text("Unscaled columns."),
    "unfinished": Text("Unfinished."),
    "separable": Text("Separable."),
    "class_order": Text("Rows in class order."),
    "overfit": Text("Overfitting."),
    "overpenalised": Text("Too much penalty."),
    "no_skill": Text("No skill."),
    "imbalanced": Text("Imbalanced."),
    "curved": Text("A curve is missing."),
    "interaction": Text("An interaction is missing."),
    "fanning": Text("Uneven spread."),
    "influential": Text("Influential rows."),
    "unstable": Text("Unstable weights."),
    "miscalibrated": Text("Miscalibrated."),
    "overdispersed": Text("Overdispersed."),
    "negative_counts": Text("Negative counts."),
}
PARTS = {"training": Text("Training", "the verdict's part"), "model": Text("Model")}


def part_heading(name: str) -> Text:
    return Text("{part}.", "a heading", part=PARTS[name])


def heading(finding: Finding) -> Text:
    about = Text("Note.") if finding.is_note else HEADINGS[finding.kind]
    return Text("{part}: {heading}", part=PARTS[finding.part], heading=about)


def parts_of(scene: Scene) -> dict[str, Part]:
    """With rows numbered as the table has them. What robust errors have cured is no fault any more."""
    diagnosis, numbers = scene.model.diagnose(scene.threshold), scene.data.train_rows + 1
    parts = {}
    for name, part in (("training", diagnosis.training), ("model", diagnosis.model)):
        kept = [
            _named(finding.renumbered(numbers), scene) for finding in part.findings if not _is_cured(finding, scene)
        ]
        parts[name] = replace(part, findings=kept)
        if part.state == "bad" and all(finding.is_note for finding in kept):
            parts[name] = Part(kept, CURED)
    return parts


def _named(finding: Finding, scene: Scene) -> Finding:
    """The model knows a class only by its number."""
    if finding.kind != "imbalanced":
        return finding
    first, *rest = sentences(finding.message)
    which = Text("That class is {name}.", name=quoted(scene.data.class_names[finding.facts["code"]]))
    return replace(finding, message=together(first, which, *rest))


def _is_cured(finding: Finding, scene: Scene) -> bool:
    return scene.settings["errors"] == "robust" and any(cure.action == "robust_errors" for cure in finding.cures)
