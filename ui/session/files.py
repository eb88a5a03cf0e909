"""A visitor's own files. Unlike all that is made from them, they cannot be had again."""

from dataclasses import dataclass, field

from linear_playground.ui.data.uploads import Upload


@dataclass
class Files:
    """By role: "data", "test" or "new"."""

    uploads: dict[str, Upload] = field(default_factory=dict)
    refused: dict[str, Upload] = field(default_factory=dict)  # the last attempt, where it failed
    typed: dict[tuple[str, str], object] = field(default_factory=dict)  # the Predict tab's row, by data set and column

    def held(self) -> list[Upload]:
        return [*self.uploads.copy().values(), *self.refused.copy().values()]

    @property
    def has_own(self) -> bool:
        return any(not upload.public for upload in self.uploads.copy().values())

    def copy(self) -> "Files":
        return Files(dict(self.uploads), typed=dict(self.typed))
