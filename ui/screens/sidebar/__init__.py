"""The ordinary widgets. Rarer settings fold away."""

from .data import data_controls
from .fields import Context, field
from .model import model_controls

__all__ = ["Context", "data_controls", "field", "model_controls"]
