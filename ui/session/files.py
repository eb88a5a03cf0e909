"""A visitor's own files. Unlike all that is made from them, they cannot be had again."""

from dataclasses import dataclass, field

from linear_playground.ui.data.uploads import Upload


@dataclass
class Files:
    """By role: "data", "test" or "new"."""

    uploads: dict[str, Upload] = field(default_factory=dict)
    refused: dict[str, Upload] = field(default_factory=dict)
