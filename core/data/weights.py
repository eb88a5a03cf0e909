"""A column that says how much each row counts."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError
from ..words import Text, quoted
from .target import measured


def weights_of(frame: pd.DataFrame, name: str) -> Array:
    """For each row of the table; NaN for a gap."""
    weights = measured(frame[name], name)
    if (weights < 0).any():
        raise DataError(
            Text(
                "{name} holds {weights:g}, but a weight cannot be negative. Choose another column.",
                name=quoted(name),
                weights=np.nanmin(weights),
            )
        )
    return weights


def weighed(rows: pd.DataFrame, weights: Array, name: str, notes: list[str]) -> pd.DataFrame:
    """The rows that have a weight. Their index is their place in the table."""
    notes.append(Text("Each training row counts as much as its {name}.", name=quoted(name)))
    known = np.flatnonzero(~np.isnan(weights[rows.index]))
    if len(known) == len(rows):
        return rows
    if not len(known):
        raise DataError(Text("No row has a value of {name} to weigh it by. Choose another column.", name=quoted(name)))
    notes.append(Text("{rows:#row} with no weight left out.", rows=len(rows) - len(known)))
    return rows.iloc[known]


def training_weights(weights: Array, name: str) -> Array:
    if not weights.any():
        raise DataError(
            Text("{name} is 0 in every training row, so no row would count. Choose another column.", name=quoted(name))
        )
    return weights
