"""Findings about the columns: their scales, their copies, and the classes they split perfectly."""

import numpy as np

from ..arrays import Array, spread_out
from ..finding import Evidence, Finding
from ..linalg.design import Design
from ..objectives.problem import Optimum, Problem
from ..words import Text, rounded, together

SYMPTOMS = {
    "diverged": Text("The run diverged because of the columns' sizes."),
    "unfinished": Text("The run is crawling because of the columns' sizes."),
}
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
        cause = Text(
            "{large} is about {size} in size, while {small} varies by about {spread}.",
            large=[names[large]],
            size=size[large] * unit[large],
            small=[names[small]],
            spread=spread[small] * unit[small],
        )
    else:
        cause = Text(
            "{remote} lies around {mean} and varies by {spread}, while the intercept's column is always 1.",
            remote=[names[remote]],
            mean=Z[:, remote].mean() * unit[remote],
            spread=spread[remote] * unit[remote],
        )
    seen = SYMPTOMS.get(symptom, Text("The loss will not settle because of the columns' sizes."))
    valley = Text(
        "The loss is a valley about {ratio} times steeper across than along, and no single learning rate suits both "
        "directions.",
        ratio=rounded(steepest / flattest),
    )
    return Finding("unscaled", together(seen, cause, valley))


def collinear(design: Design, sparse: bool = False) -> Finding | None:
    """`sparse` says that an L1 penalty chooses among the weights."""
    basis, first = design.basis, design.first
    names = np.array(design.names, dtype=object)
    copies, constant = names[basis.redundant[first:]].tolist(), names[basis.constant[first:]].tolist()
    twins = [] if copies else names[_near_copies(design)].tolist()
    said = []
    if copies and len(design.Z) < design.Z.shape[1]:
        said.append(
            Text("There are more columns than rows, so {copies} can be computed from one another.", copies=copies)
        )
    elif copies:
        said.append(Text("{copies} can be computed from one another.", copies=copies))
    if copies and sparse:
        said.append(Text("Many sets of weights predict the same, so a zero among them does not show a useless column."))
    elif copies:
        said.append(Text("Many sets of weights predict the same; the exact fit takes the smallest."))
    if twins:
        said.append(
            Text(
                "{twins} are almost copies of one another, so their separate weights mean little. The predictions are "
                "sound.",
                twins=twins,
            )
        )
    if len(constant) > 1:
        said.append(Text("{constant} never vary: no weight is learnt there.", constant=constant))
    elif constant:
        said.append(Text("{constant} never varies: no weight is learnt there.", constant=constant))
    facts = {"copies": copies, "twins": twins, "constant": constant}
    marked = tuple(np.flatnonzero(np.isin(names, copies + twins)).tolist())
    return Finding("collinear", together(*said), {}, facts, (), Evidence("vif", marked)) if said else None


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
    names = [problem.design.names[j] for j in _one_sided(problem, np.flatnonzero(free))]
    facts = {"rows": round(best.separated * problem.n), "columns": names}
    if problem.classes is None:
        picked = Text(
            "In the {rows:#row} picked out by {columns}, the target is always zero.", rows=facts["rows"], columns=names
        )
    else:
        picked = Text(
            "In the {rows:#row} picked out by {columns}, one of the classes never occurs.",
            rows=facts["rows"],
            columns=names,
        )
    if best.finite:
        rest = Text("So those weights have no finite best value and no standard error. The rest are sound.")
        return Finding("separated_level", together(picked, rest))
    if best.separated < 0.99 or problem.classes is None:
        cause = picked
    elif best.spread is None:
        cause = Text("A boundary separates every training row perfectly.")
    else:
        cause = Text("A boundary separates at least one class perfectly.")
    rest = Text(
        "So larger weights always lower the loss: there is no finite optimum, and the weights would grow for ever. A "
        "small penalty gives them one."
    )
    return Finding("separable", together(cause, rest), facts=facts)


def _one_sided(problem: Problem, free: Array) -> list[int]:
    """Of the columns whose weights run away, those that pick out such rows by themselves; all, if none does.

    Where columns are copies of others, one runaway weight drags many along.
    """
    found = []
    for j in free.tolist():
        column = problem.Z[:, problem.design.first + j]
        y = problem.y[..., column > column.min()]
        lacking = not y.any() if problem.classes is None else (y.ndim == 1 and y.all()) or not y.any(axis=-1).all()
        if y.size and lacking:
            found.append(j)
    return found or free.tolist()
