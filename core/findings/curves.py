"""Shapes that a straight model misses: a curve along one column, or two columns that act together."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..finding import Cure, Evidence, Finding
from ..words import Text, together
from .leftovers import Leftovers
from .terms import Terms

MATTERS = 0.03  # the share of the loss that a missing term must be worth
MATTERS_IN_NATS = 0.02  # the same under a likelihood, much of whose loss no term could remove
WAVY = 0.15  # the same for a wave that no term follows, of which real data nearly always has a little
MOST_COLUMNS = 30  # whose curves are tried
MOST_PAIRS = 12
MOST_LEVELS = 31  # whole numbers that can be read as a category: hours, months, days


@dataclass(frozen=True)
class Shape:
    columns: tuple[int, ...]
    cure: Cure | None
    values: Array  # (n, terms)
    share: float = 0.0


def missing_shapes(left: Leftovers, terms: Terms, looks: int = 1) -> tuple[list[Finding], Leftovers]:
    """At most a curve and an interaction, the larger first, and what is left after them.

    `looks` is how many such searches one verdict makes: each gives chance another try.
    """
    findings: list[Finding] = []
    searches = [_curves, _products]
    while searches and left.spare >= 3 and left.squares > 0:
        found = {search: search(left, terms, looks) for search in searches}
        search = max(searches, key=lambda search: max((shape.share for shape in found[search]), default=0))
        if not found[search]:
            break
        best = max(found[search], key=lambda shape: shape.share)
        findings.append(_finding(best, [shape for shape in found[search] if shape.columns == best.columns], terms))
        searches.remove(search)
        before, left = left.squares, left.plus(best.values)
        if left.squares < 1e-12 * before:
            break
    return findings, left


def _matters(left: Leftovers) -> float:
    return MATTERS_IN_NATS if left.nat else MATTERS


def _sure(left: Leftovers, shapes: list[Shape], level: float) -> list[Shape]:
    if not shapes:
        return []
    gains = left.each(np.hstack([shape.values for shape in shapes]))
    found = np.flatnonzero((gains.p_value < level) & (gains.share >= _matters(left)))
    return [replace(shapes[k], share=float(gains.share[k])) for k in found]


def _curves(left: Leftovers, terms: Terms, looks: int) -> list[Shape]:
    columns, degree, z = terms.numbers, terms.degree, terms.standard
    if not len(columns):
        return []
    if len(columns) > MOST_COLUMNS:
        squares = z[:, columns] ** 2 * left.roots[:, None]
        likely = np.abs(left.residuals @ squares) / np.linalg.norm(squares, axis=0)
        columns = columns[np.argsort(-likely)[:MOST_COLUMNS]]
    few, first, second = len(columns) <= 4, [], []
    for j in columns.tolist():
        x = z[:, j, None]
        powers = [np.prod(np.broadcast_to(x, (degree + 1, *x.shape)), axis=0)]
        for _ in range(2 if few else 1):
            powers.append(powers[-1] * x)
        first.append(Shape((j,), Cure("square", (j,)) if degree == 1 else _higher(degree + 1), powers[0]))
        second += [Shape((j,), _higher(degree + k) if few else None, power) for k, power in enumerate(powers[1:], 2)]
        if degree == 1 and terms.X[:, j].min() > 1e-9 * terms.X[:, j].max() > 0:
            second.append(Shape((j,), Cure("log", (j,)), np.log(terms.X[:, j, None])))
    level = 0.008 / len(terms.numbers) / looks
    found = _sure(left, first, level) + _sure(left, second, level / 4)
    steps = _steps(left, terms, columns, level / 4)
    # Steps can follow any curve, so a smooth term that does nearly as well is the better account.
    if steps and all(steps.share > 1.3 * shape.share for shape in found):
        found.append(steps)
    return _of_best_columns(left, terms, found)


def _of_best_columns(left: Leftovers, terms: Terms, shapes: list[Shape]) -> list[Shape]:
    """Trying a log as a swap is dear, and can only lower its share. So columns that cannot win are not tried."""
    kept: list[Shape] = []
    for first in sorted(shapes, key=lambda shape: -shape.share):
        if any(shape.share > first.share for shape in kept):
            break
        own = [shape for shape in shapes if shape.columns == first.columns]
        if first is max(own, key=lambda shape: shape.share):
            own = [
                _as_swap(left, terms, shape) if shape.cure and shape.cure.action == "log" else shape for shape in own
            ]
            kept += [shape for shape in own if shape.share >= (_matters(left) if shape.cure else WAVY)]
    return kept


def _higher(degree: int) -> Cure:
    return Cure("higher_degree", value=degree)


def _as_swap(left: Leftovers, terms: Terms, shape: Shape) -> Shape:
    """A log takes its column's place, so it is a cure only if the column itself is then no longer needed."""
    (j,), X = shape.columns, terms.standard
    others = np.column_stack([np.ones(len(X)), np.delete(X, j, axis=1), shape.values - shape.values.mean()])
    swapped = np.column_stack([others, X[:, j]]) * left.roots[:, None]
    target = left.residuals + left.fitted
    with_it, without = (target - A @ np.linalg.lstsq(A, target)[0] for A in (swapped, swapped[:, :-1]))
    share = shape.share - (without @ without - with_it @ with_it) / (left.total or left.squares)
    return replace(shape, share=share) if share > shape.share / 2 else replace(shape, cure=None, share=shape.share / 2)


def _steps(left: Leftovers, terms: Terms, columns: Array, level: float) -> Shape | None:
    """A level of its own for each stretch of one column, which follows waves and jumps that no low power does."""
    n, best = len(left.residuals), None
    if left.spare < 40:
        return None
    pulls, masses = left.residuals * left.roots, left.roots**2
    for j in columns.tolist():
        x = terms.X[:, j]
        whole = np.rint(x - x.min())
        is_level = whole.max() < min(MOST_LEVELS, n / 8) and np.abs(x - x.min() - whole).max() < 1e-6
        bins = min(16, n // 10)
        groups = whole.astype(np.intp) if is_level else np.sort(x)[np.arange(1, bins) * n // bins].searchsorted(x)
        mass = np.bincount(groups, masses)
        taken = (np.bincount(groups, pulls) ** 2 / np.where(mass > 0, mass, np.inf)).sum()
        taken -= np.count_nonzero(mass) * left.squares / left.spare
        if best is None or taken > best[0]:
            best = taken, j, groups, is_level
    if best is None or best[0] < MATTERS / 3 * (left.total or left.squares):
        return None
    _, j, groups, is_level = best
    values = (groups[:, None] == np.unique(groups)).astype(np.float64)
    gains = left.together(values)
    if gains.p_value[0] > level or gains.share[0] < (1.5 * MATTERS if is_level else WAVY):
        return None
    return Shape((j,), Cure("category", (j,)) if is_level else None, values, float(gains.share[0]))


def _products(left: Leftovers, terms: Terms, looks: int) -> list[Shape]:
    columns, z = terms.base, terms.standard[:, terms.base]
    first, second = np.triu_indices(len(columns), 1)
    pairs = len(first)
    if pairs > MOST_PAIRS:  # all pairs are scored at once, as if each product were new to the model
        squares = z * z * left.roots[:, None]
        likely = ((z.T * (left.residuals * left.roots)) @ z) ** 2 / (squares.T @ squares + 1e-300)
        top = np.argsort(-likely[first, second])[:MOST_PAIRS]
        first, second = first[top], second[top]
    shapes = []
    for a, b in zip(first, second, strict=True):
        pair = tuple(sorted((int(columns[a]), int(columns[b])), key=lambda j: not terms.is_number[j]))
        shapes.append(Shape(pair, Cure("interaction", pair), z[:, a, None] * z[:, b, None]))
    return _sure(left, shapes, 0.004 / max(pairs, 1) / looks)


def _finding(best: Shape, shapes: list[Shape], terms: Terms) -> Finding:
    # A dearer cure must be clearly better: a higher power than the next, or many levels in place of one term.
    ranked = sorted(shapes, key=lambda shape: -shape.share * (0.9 if shape.cure and shape.cure.value else 1))
    ranked = [shape for shape in ranked if shape.share > best.share / 3]
    cures = {shape.cure.action: shape.cure for shape in reversed(ranked) if shape.cure}
    if "higher_degree" in cures:
        powers = [shape for shape in ranked if shape.cure and shape.cure.action in ("square", "higher_degree")]
        good = [shape.cure for shape in powers if shape.cure and shape.share > 0.8 * powers[0].share]
        cures["higher_degree"] = _higher(min(int(cure.value or 2) for cure in good))
    order = dict.fromkeys(shape.cure.action for shape in ranked if shape.cure)
    column, share = [terms.names[best.columns[0]]], next((shape.share for shape in ranked if shape.cure), best.share)
    if len(best.columns) == 2:
        kind = "interaction"
        message = Text(
            "The effect of {column} depends on {other}, but the model gives it only one. Their product would remove "
            "about {share:.0%} of the loss.",
            column=column,
            other=[terms.names[best.columns[1]]],
            share=share,
        )
    else:
        seen = Text("The residuals follow a curve along {column}.", column=column)
        kind, message = "curved", together(seen, _advice(next(iter(order), ""), share))
    offered = tuple(cures[action] for action in order)
    return Finding(kind, message, cures=offered, evidence=Evidence("residuals", best.columns))


def _advice(action: str, share: float) -> Text:
    match action:
        case "square":
            return Text("Its square would remove about {share:.0%} of the loss.", share=share)
        case "log":
            return Text("Its log would remove about {share:.0%} of the loss.", share=share)
        case "category":
            return Text(
                "As a category, with a weight for each value, it would remove about {share:.0%} of the loss.",
                share=share,
            )
        case "higher_degree":
            return Text("A higher degree would remove about {share:.0%} of the loss.", share=share)
    return Text("It is worth about {share:.0%} of the loss, but no square or log follows it.", share=share)
