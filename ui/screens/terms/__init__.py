"""Building a formula by clicks or by typing, and the terms that the page suggests."""

from .mistakes import attempt
from .section import show
from .suggested import best_suggestion

__all__ = ["attempt", "best_suggestion", "show"]
