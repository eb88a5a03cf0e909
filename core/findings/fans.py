"""Residuals whose spread changes along the fit or along a column, and the log target that may even it out."""

import numpy as np
from scipy.special import stdtr

from ..arrays import Array, average
from ..finding import Cure, Evidence, Finding
from ..words import Text, together
from .leftovers import Leftovers
from .terms import Terms

WIDER = 1.6  # how many times the spread at one end must be that at the other


def fanning(left: Leftovers, terms: Terms, has_errors: bool) -> Finding | None:
    """A penalised fit has no standard errors to be misled by, or to mend."""
    if left.spare < 12 or not left.squares:
        return None
    sizes = np.abs(left.residuals) / np.sqrt(np.maximum(1 - left.leverages, 1e-3))
    # Weights may stand for repeats or for precision. A fan is one only if it shows on both readings.
    readings = [sizes, sizes / left.roots] if np.ptp(left.roots) else [sizes]
    columns = terms.base
    if len(columns) > 3:
        roots = np.sqrt(sizes)
        columns = columns[np.argsort(-np.abs((roots - roots.mean()) @ terms.standard)[columns])[:3]]
    axes: dict[tuple[int, ...], Array] = {(): left.fitted / left.roots}
    if len(terms.base) > 1 or terms.degree > 1:
        axes |= {(j,): terms.X[:, j] for j in columns.tolist()}
    found = []
    for column, axis in axes.items():
        level = 0.004 / len(terms.base) if column else 0.008
        place = _places(axis)
        ratio, p_value = max((_widening(place, own, left.spare) for own in readings), key=lambda pair: pair[1])
        if p_value < level and max(ratio, 1 / ratio) >= WIDER:
            # The fit's own axis is the usual picture, so a column must show the fan clearly better.
            found.append((abs(np.log(ratio)) * (0.8 if column else 1), column, ratio))
    if not found:
        return None
    _, column, ratio = max(found)
    names, times = [terms.names[j] for j in column], max(ratio, 1 / ratio)
    if column and ratio > 1:
        seen = Text(
            "The residuals spread {ratio:.1f} times as widely where {column} is high as where it is low.",
            ratio=times,
            column=names,
        )
    elif column:
        seen = Text(
            "The residuals spread {ratio:.1f} times as widely where {column} is low as where it is high.",
            ratio=times,
            column=names,
        )
    elif ratio > 1:
        seen = Text("The residuals spread {ratio:.1f} times as widely at high predictions as at low ones.", ratio=times)
    else:
        seen = Text("The residuals spread {ratio:.1f} times as widely at low predictions as at high ones.", ratio=times)
    if has_errors:
        harm = Text("The usual standard errors and intervals assume one spread for all rows, so they mislead.")
    else:
        harm = Text("So the predictions are much surer for some rows than for others.")
    cures = (Cure("robust_errors"),) if has_errors else ()
    return Finding("fanning", together(seen, harm), {}, {"column": names}, cures, Evidence("residuals", column))


def _places(axis: Array) -> Array:
    """Each row's rank, from 0 to 1. Values that differ only by rounding share theirs."""
    _, groups, counts = np.unique(
        np.round((axis - axis.min()) / (np.ptp(axis) or 1), 9), return_inverse=True, return_counts=True
    )
    return np.asarray((np.cumsum(counts) - counts / 2)[groups] / len(axis))


def _widening(place: Array, sizes: Array, spare: int) -> tuple[float, float]:
    """The mean size in the top quarter over that in the bottom one, and the p-value of the trend."""
    low, high = place <= max(0.25, place.min()), place >= min(0.75, place.max())
    if not np.ptp(place) or min(low.sum(), high.sum()) < 4:
        return 1.0, 1.0
    cap = 4 * np.partition(sizes, 9 * len(sizes) // 10)[9 * len(sizes) // 10]  # one wild row is no fan
    sizes = np.minimum(sizes, cap)
    a, b = place - 0.5, np.sqrt(sizes) - np.sqrt(sizes).mean()
    if not b @ b:
        return 1.0, 1.0
    r = min(abs(a @ b) / np.sqrt((a @ a) * (b @ b)), 1 - 1e-12)
    floor = 1e-3 * sizes.mean()
    ratio = (sizes[high].mean() + floor) / (sizes[low].mean() + floor)
    return float(ratio), float(2 * stdtr(spare, -r * np.sqrt(spare / (1 - r**2))))


def log_target(left: Leftovers, y: Array) -> tuple[Cure, float] | None:
    """If log y is the likelier target: that cure, and its leave-one-out error in y's units over the present one."""
    if y.min() < 0 or not np.ptp(y) or not left.squares:
        return None
    shift = float(y.min() == 0)
    logs, weights, free = np.log(y + shift), left.roots**2, left.leverages < 0.999
    errors = []
    for target in (y, logs):
        scaled = target * left.roots
        errors.append((scaled - left.Q @ (scaled @ left.Q))[free] / (1 - left.leverages[free]) / left.roots[free])
    y, logs, weights = y[free], logs[free], weights[free]
    plain, logged = (float(average(own**2, weights)) for own in errors)
    # Box and Cox: errors on the log scale compare with the others once multiplied by y's geometric mean.
    if not logged * np.exp(2 * average(logs, weights)) < 0.9 * plain:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        predicted = np.exp(logs - errors[1]) * average(np.exp(errors[1]), weights) - shift
        ratio = float(average((predicted - y) ** 2, weights) / plain)
    return (Cure("log_target", value="log1p" if shift else "log"), ratio) if ratio < 2 else None
