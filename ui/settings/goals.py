"""What a step asks the learner to reach. A goal is plain data: nothing in it is ever run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any

from linear_playground.core.finding import TRAINING
from linear_playground.core.words import Text, joined

from .pins import setting_text
from .table import SETTINGS


@dataclass(frozen=True)
class Measure:
    label: Text
    task: str | None = None  # the only one that has it
    test: bool = False  # is it taken on the test rows?
    share: bool = False  # is it written as a percentage?

    def written(self, value: float) -> Text:
        return Text("{share:.1%}", share=value) if self.share else Text("{value}", value=value)

    def stated(self, value: float) -> Text:
        return Text("{name} {value}", name=self.label, value=self.written(value))


MEASURES = {
    "loss": Measure(Text("loss")),
    "test_loss": Measure(Text("test loss"), test=True),
    "r2": Measure(Text("train R²"), "regression"),
    "test_r2": Measure(Text("test R²"), "regression", test=True),
    "accuracy": Measure(Text("train accuracy"), "classification", share=True),
    "test_accuracy": Measure(Text("test accuracy"), "classification", test=True, share=True),
    "recall": Measure(Text("recall"), "classification", share=True),
    "precision": Measure(Text("precision"), "classification", share=True),
    "weights": Measure(Text("non-zero weights")),
}
FINDINGS = (
    *TRAINING, "overfit", "overpenalised", "no_skill", "imbalanced", "collinear", "curved", "interaction", "fanning",
    "influential", "unstable", "miscalibrated", "overdispersed", "negative_counts",
)  # fmt: skip


@dataclass(frozen=True)
class Bounds:
    at_least: float = -inf
    at_most: float = inf

    def hold(self, value: object) -> bool:
        return isinstance(value, int | float) and self.at_least <= value <= self.at_most

    def wording(self, name: str, share: bool = False) -> Text:
        low, high = (f"{100 * end:g}%" if share else f"{end:g}" for end in (self.at_least, self.at_most))
        if self.at_least == -inf:
            return Text("{name} at most {high}", name=name, high=high)
        if self.at_most == inf:
            return Text("{name} at least {low}", name=name, low=low)
        return Text("{name} from {low} to {high}", name=name, low=low, high=high)


@dataclass(frozen=True)
class Goal:
    """It is met when all of its parts hold at once."""

    measures: Mapping[str, Bounds] = field(default_factory=dict)
    findings: Mapping[str, bool] = field(default_factory=dict)  # by kind: must the run have it, or be free of it?
    settings: Mapping[str, Any] = field(default_factory=dict)  # for each, its Bounds or its one value
    text: str = ""
    hint: str = ""

    @property
    def wording(self) -> str:
        """The author's words, or else the parts themselves."""
        if self.text:
            return self.text
        parts: list[str] = [
            bounds.wording(MEASURES[name].label, MEASURES[name].share) for name, bounds in self.measures.items()
        ]
        for kind, wanted in self.findings.items():
            parts.append(Text("the finding “{kind}”", kind=kind) if wanted else Text("no finding “{kind}”", kind=kind))
        for name, wanted in self.settings.items():
            is_range = isinstance(wanted, Bounds)
            parts.append(wanted.wording(SETTINGS[name].label) if is_range else setting_text(name, wanted))
        return Text("Reach {parts}.", parts=joined(parts, len(parts)))
