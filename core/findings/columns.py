"""Findings about the columns: their scales, their copies, and the classes they split perfectly."""

import numpy as np

from ..arrays import spread_out
from ..finding import Finding
from ..linalg.design import Design
from ..objectives.problem import Optimum, Problem
from ..words import count, figure, listing

SYMPTOMS = {"diverged": "The run diverged", "unfinished": "The run is crawling"}
NARROW = 50  # how many times narrower than after scaling a valley must be, to take the blame


def unscaled(design: Design, symptom: str) -> Finding | None:
    """Do the columns' sizes and offsets alone make the valley narrow?"""
    if design.scale == "standard":
        return None
    Z = design.Z[spread_out(len(design.Z), 5_000), design.first :]
    live = np.flatnonzero(np.ptp(Z, axis=0))
    Z = Z[:, live]
    if not len(live) or (np.abs(Z).max() <= 1 and np.median(np.ptp(Z, axis=0)) >= 0.5):
        return None  # columns that share the range 0 to 1, as pixels do, are scaled already
    size = np.sqrt(np.mean(Z**2, axis=0))
    spread = Z.std(axis=0) if design.first else size
    # The steepest direction belongs to the largest column. The flattest belongs to the smallest, or trades
    # the intercept against a column that lies far from zero.
    steepest = max(size.max() ** 2, design.first) + design.first * min(size.max() ** 2, 1)
    flattest = min(spread.min() ** 2, (spread / size).min() ** 2 if design.first else np.inf)
    if steepest / flattest < NARROW:
        return None
    names, unit = [design.names[j] for j in live], design.unit[live]
    large, small, remote = size.argmax(), spread.argmin(), (size / spread).argmax()
    if size[large] > 3 * spread[small] and large != small:
        cause = (
            f"{listing([names[large]])} is about {figure(size[large] * unit[large])} in size, while "
            f"{listing([names[small]])} varies by about {figure(spread[small] * unit[small])}"
        )
    else:
        cause = (
            f"{listing([names[remote]])} lies around {figure(Z[:, remote].mean() * unit[remote])} and varies by "
            f"{figure(spread[remote] * unit[remote])}, while the intercept's column is always 1"
        )
    return Finding(
        "unscaled",
        f"{SYMPTOMS.get(symptom, 'The loss will not settle')} because {cause}. The loss is a valley "
        f"about {figure(steepest / flattest, 2)} "
        "times steeper across than along, and no single learning rate suits both directions.",
    )


def collinear(design: Design) -> Finding | None:
    basis, first = design.basis, design.first
    names = np.array(design.names, dtype=object)
    copies, constant = names[basis.redundant[first:]], names[basis.constant[first:]]
    sentences = []
    if len(copies):
        few = len(design.Z) < design.Z.shape[1]
        cause = "There are more columns than rows, so " if few else ""
        sentences.append(
            f"{cause}{listing(copies)} can be computed from one another. Many sets of weights predict the "
            "same; the exact fit takes the smallest."
        )
    elif len(twins := _near_copies(design)):
        sentences.append(
            f"{listing(names[twins])} are almost copies of one another, so their separate weights mean little. "
            "The predictions are sound."
        )
    if len(constant):
        sentences.append(
            f"{listing(constant)} never {'vary' if len(constant) > 1 else 'varies'}: no weight is learnt there."
        )
    return Finding("collinear", " ".join(sentences)) if sentences else None


def _near_copies(design: Design) -> list[int]:
    """Columns that agree up to rounding, such as one temperature typed in °C and in °F."""
    if design.basis.condition < 100:
        return []
    Z = design.Z[spread_out(len(design.Z), 5_000), design.first :]
    with np.errstate(invalid="ignore", divide="ignore"):
        alike = np.abs(np.atleast_2d(np.corrcoef(Z.T))) > 0.99995
    return [int(j) for j in np.flatnonzero(alike.sum(axis=0) > 1)]


def separation(problem: Problem, best: Optimum) -> Finding | None:
    if not best.separated:
        return None
    free = best.free.reshape(-1, problem.shape[-1]).sum(axis=0)[problem.design.first :]
    names = listing(name for name, is_free in zip(problem.design.names, free, strict=True) if is_free)
    picked = (
        f"The {count(round(best.separated * problem.n), 'row')} picked out by {names} never show one of the classes"
    )
    if best.finite:
        rest = "so those weights have no finite best value and no standard error. The rest are sound."
        return Finding("separated_level", f"{picked}, {rest}")
    if best.separated < 0.99:
        cause = picked
    else:
        cause = (
            f"A boundary separates {'every training row' if best.spread is None else 'at least one class'} perfectly"
        )
    return Finding(
        "separable",
        f"{cause}, so larger weights always lower the loss: there is no finite optimum, and the weights would grow "
        "for ever. A little L2 gives them one.",
        {"l2": 0.01},
    )
