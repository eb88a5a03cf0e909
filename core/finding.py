"""One thing worth telling the user, with its cure."""

from dataclasses import dataclass, field
from typing import Any

NOTES = ("collinear", "separated_level")


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    fix: dict[str, Any] = field(default_factory=dict)  # settings that cure it, or none

    @property
    def is_note(self) -> bool:
        """A note leaves a run healthy."""
        return self.kind in NOTES
