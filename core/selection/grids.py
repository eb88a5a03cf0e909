"""The values of a setting that a path or a tuning tries."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, average, mean_squares
from ..errors import DataError
from ..inputs import as_numbers
from ..models.trained import TrainedModel
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem

PENALTIES = ("l1", "l2")
SIZE = 100


def given_values(name: str, values: ArrayLike) -> Array:
    numbers = as_numbers(values, "values")
    if numbers.ndim != 1 or not len(numbers):
        raise DataError(f"values must be a flat list of at least one value of {name}.")
    whole = np.asarray(values).dtype.kind in "iu" and name not in PENALTIES
    return numbers.astype(np.int64) if whole else numbers.copy()


def penalties(model: TrainedModel, name: str, values: Array) -> list[Penalty]:
    """The model's penalty, with each value in turn for one of its two strengths."""
    own = model.regulariser
    return [replace(own, **{name: value}) for value in values.tolist()]


def l1_grid(largest: float, rows: int, columns: int) -> Array:
    """From the l1 that leaves no weight down to almost none; less far where the rows could be fitted exactly."""
    return (largest or 1.0) * np.logspace(0, -4 if rows > columns else -2, SIZE)


def l2_grid(bends: Array) -> Array:
    """From a penalty that drowns the loss's curvature along every column to one that matters along none."""
    live = bends[bends > 0] if bends.any() else np.array([2.0])
    return np.geomspace(1e3 * live.max() / 2, 1e-5 * live.min() / 2, SIZE)


def grid_of(problem: Problem, name: str) -> Array:
    if name == "l1":
        return l1_grid(problem.largest_l1, *problem.Z.shape)
    first, weights = problem.design.first, problem.train.weights
    Z, bend = problem.Z[:, first:], float(np.mean(problem.loss.steepest(problem.y)))
    if problem.design.scale == "standard":
        return l2_grid(np.array([bend]))
    Z = Z[:, np.ptp(Z, axis=0) > 0] if first else Z
    return l2_grid(bend * mean_squares(Z - average(Z.T, weights) if first else Z, weights))
