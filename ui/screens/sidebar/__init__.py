"""The ordinary widgets. Rarer settings fold away."""

from .data import data_controls
from .model import chosen_controls, model_controls

__all__ = ["chosen_controls", "data_controls", "model_controls"]
