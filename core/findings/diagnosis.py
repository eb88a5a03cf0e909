"""The verdict on a fitted model, in two parts: its training, and the model that the training found."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ..finding import Finding
from ..lazy import lazy
from ..pickling import Bare, CopiedWhole
from ..words import Text, together
from .decisions import Decisions, imbalanced


def notes_last(findings: Iterable[Finding | None]) -> list[Finding]:
    return sorted((finding for finding in findings if finding), key=lambda finding: finding.is_note)


@dataclass(frozen=True)
class Part:
    findings: list[Finding]
    otherwise: str  # what there is to say where nothing is wrong
    judged: bool = True  # False where too little is known for "nothing is wrong" to mean much

    @property
    def state(self) -> str:
        """One of "good", "bad" and "unknown"."""
        if not all(finding.is_note for finding in self.findings):
            return "bad"
        return "good" if self.judged else "unknown"

    @property
    def sentence(self) -> str:
        """Empty where a finding speaks instead."""
        return "" if self.state == "bad" else self.otherwise


@dataclass(frozen=True)
class Diagnosis(CopiedWhole):
    training: Part
    at_any_threshold: Part  # the Model part, but for what depends on the threshold
    converged_epoch: int | None = None  # from which the loss stayed at its best
    decisions: Decisions | None = None
    threshold: float = 0.5

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"model": self.model, "decisions": self.decisions and Bare(self.decisions)}

    @lazy
    def model(self) -> Part:
        rare = imbalanced(self.decisions, self.threshold) if self.decisions else None
        return replace(self.at_any_threshold, findings=notes_last([*self.at_any_threshold.findings, rare]))

    @property
    def findings(self) -> list[Finding]:
        """Training's, then the model's, then the notes."""
        return notes_last([*self.training.findings, *self.model.findings])

    @property
    def verdict(self) -> str:
        """On a model that is good in both parts; empty otherwise."""
        if self.training.state == self.model.state == "good":
            return together(Text("Healthy."), self.training.sentence, self.model.sentence)
        return ""
