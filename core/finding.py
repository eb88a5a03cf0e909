"""One thing worth telling the user, with its numbers and its cure."""

from dataclasses import dataclass, field
from numbers import Integral, Real
from string import Formatter
from typing import Any

from .words import count, figure, listing

NOTES = ("collinear", "separated_level", "overdispersed")


class _Wording(Formatter):
    """A bare field is written as a sentence would have it: 0.123, 12,000, “a” and “b”. `{n:#row}` is "3 rows"."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("#"):
            return count(value, format_spec[1:])
        if format_spec or isinstance(value, str):
            return format(value, format_spec)
        if isinstance(value, Integral):
            return f"{value:,}"
        return figure(float(value)) if isinstance(value, Real) else listing(value)


def sentence(template: str, **fields: Any) -> str:
    """The template with its fields filled in. Braces inside a field's value stay as they are."""
    return _Wording().vformat(template, (), fields)


@dataclass(frozen=True)
class Finding:
    kind: str
    template: str  # whole sentences with named fields; plain text where there are no fields
    fix: dict[str, Any] = field(default_factory=dict)  # settings that cure it, or none
    fields: dict[str, Any] = field(default_factory=dict)

    @property
    def message(self) -> str:
        return sentence(self.template, **self.fields) if self.fields else self.template

    @property
    def is_note(self) -> bool:
        """A note leaves a run healthy."""
        return self.kind in NOTES
