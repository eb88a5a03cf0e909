"""One thing worth telling the user, with its numbers and its cure."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from .arrays import Array
from .words import Text, joined, sentences, together

NOTES = ("collinear", "separated_level")
TRAINING = (
    "diverged", "overshoot", "batch_noise", "unscaled", "unfinished", "separable", "separated_level", "class_order",
)  # fmt: skip


@dataclass(frozen=True)
class Cure:
    """One thing to do about a finding. docs/maths.md lists the actions."""

    action: str  # "fix" stands for the finding's own `fix`; the others are not settings of the model
    columns: tuple[int, ...] = ()  # places in X
    rows: tuple[int, ...] = ()  # places in the training X
    value: float | str | None = None


@dataclass(frozen=True)
class Evidence:
    """The chart that shows a finding, and what to mark on it."""

    chart: str  # "residuals", "leverage", "vif", "calibration", "validation" or "confusion"
    columns: tuple[int, ...] = ()  # for residuals: none is against the fit; a second column splits the rows
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str  # a Text, or several put together
    fix: dict[str, Any] = field(default_factory=dict)  # settings that cure it, or none
    facts: dict[str, Any] = field(default_factory=dict)  # what else was measured, and the message may not say
    cures: tuple[Cure, ...] = ()  # best first
    evidence: Evidence | None = None

    @property
    def part(self) -> str:
        """The part "training" asks whether the solver got there, and "model" whether what it found is any good."""
        return "training" if self.kind in TRAINING else "model"

    @property
    def fields(self) -> dict[str, Any]:
        """The numbers and names in the message, and the other facts."""
        return self.facts | {name: value for said in sentences(self.message) for name, value in said.fields.items()}

    @property
    def is_note(self) -> bool:
        """A note leaves a run healthy."""
        return self.kind in NOTES

    def adding(self, sentence: Text) -> Self:
        return replace(self, message=together(self.message, sentence))

    def among(self, places: Array) -> Self:
        """For a fit to some rows of a larger X: with its rows at their places there."""
        if self.evidence is None or not self.evidence.rows:
            return self
        rows = tuple(places[list(self.evidence.rows)].tolist())
        cures = tuple(replace(cure, rows=rows) if cure.rows else cure for cure in self.cures)
        return replace(self.renumbered(places + 1), cures=cures, evidence=replace(self.evidence, rows=rows))

    def renumbered(self, numbers: Array) -> Self:
        """With its rows called by other numbers, one for each row of the training X."""
        if self.evidence is None or not self.evidence.rows:
            return self
        called = row_numbers(numbers[list(self.evidence.rows)])
        return replace(self, message=together(*(said.but(row_numbers=called) for said in sentences(self.message))))


def row_numbers(numbers: Array) -> Text:
    """3, 17 and 1204. A thousands' comma would read as two rows."""
    return joined(numbers[:6].tolist(), total=len(numbers))


def fix_as_cures(fix: dict[str, Any]) -> tuple[Cure, ...]:
    return (Cure("fix"),) if fix else ()
