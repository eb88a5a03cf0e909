"""In a clone, this makes its folder the package `linear_playground`, as installing does."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent)]
