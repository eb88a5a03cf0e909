"""The rows that no link can hold, and that a saved file therefore carries."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .drawing import Drawing
from .uploads import Upload


@dataclass(frozen=True)
class OwnData:
    tables: Mapping[str, Upload] = field(default_factory=dict)  # by role: "data", and perhaps "test"
    drawing: Drawing | None = None

    def used_by(self, *sources: str) -> "OwnData":
        """Just what these values of the setting `data` need."""
        return OwnData(self.tables if "upload" in sources else {}, self.drawing if "drawn" in sources else None)

    def over(self, other: "OwnData") -> "OwnData":
        """With the other's tables or drawing, where this has none."""
        return OwnData(self.tables or other.tables, self.drawing or other.drawing)
