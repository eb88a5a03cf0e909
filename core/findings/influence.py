"""A few rows that decide the fit: strays far from the pattern of the rest, or one row that is alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtri, stdtrit

from ..arrays import Array, average, weighed
from ..evaluation.diagnostics import diagnostics
from ..finding import Cure, Evidence, Finding, fix_as_cures, row_numbers
from ..objectives.losses import Huber
from ..words import Text
from .samples import Fit, can_be_fitted, exact_weights, restricted
from .trials import Trials

MOST_WEIGHTS = 200  # past this, rows are not searched


@dataclass(frozen=True)
class Strays:
    rows: Array  # of the whole problem, the farthest first
    distance: float  # of the farthest, in deviations of the other rows
    pull: float  # how far they move the predictions, in the same deviations
    matter: bool


def strays(fit: Fit) -> Strays | None:
    """For a loss on the error. Strays hide one another, so the search starts without any row that might be one."""
    whole = fit.whole
    if whole.size > MOST_WEIGHTS or whole.n < max(8, 2 * whole.size + 2):
        return None
    rows, basis = fit.rows, whole.design.basis
    if len(rows) < whole.n:
        extremes = (np.abs(whole.y - fit.weights @ whole.Z.T), whole.design.row_norms)
        rows = np.unique(np.concatenate([rows, *(np.argpartition(-size, 50)[:50] for size in extremes)]))
    Q, y = basis.columns[rows] @ basis.whiten, whole.y[rows] - average(whole.y, None) * whole.design.first
    n, rank = Q.shape
    if not rank:
        return None
    most = min(n // 5, (n - rank) // 3)
    keep = _smallest(np.einsum("ij,ij->i", Q, Q), n - most // 2)
    for _ in range(2):
        keep = _smallest(np.abs(y - Q @ _fitted(Q, y, keep)[0]), n - most)
    for _ in range(10):  # rows come back for as long as the others can account for them
        u, inverse = _fitted(Q, y, keep)
        errors, spare, out = y - Q @ u, int(keep.sum()) - rank, np.flatnonzero(~keep)
        deviation = max(np.sqrt(errors[keep] @ errors[keep] / spare), 1e-7 * np.abs(y[keep]).max(), 1e-100)
        distances = np.abs(errors[out]) / deviation / np.sqrt(1 + np.einsum("ij,ij->i", Q[out] @ inverse, Q[out]))
        back = distances < max(6.0, -stdtrit(spare, 0.0005 / whole.n))
        if back.all():
            return None
        if not back.any():
            break
        keep[out[back]] = True
    out, distances = out[~back], distances[~back]
    own = exact_weights(whole.penalised(l1=0.0, l2=0.0), fit.weights) if whole.regulariser else fit.weights
    moved = (own @ whole.Z[rows].T - whole.y[rows] + errors)[keep] / deviation
    # Skewed noise has far rows too, but they only lift the level, as a mean should be lifted.
    gross = errors[out] @ errors[out] * n / whole.n > 6 * errors[keep] @ errors[keep]
    pull = float(np.mean(moved**2) if gross and whole.loss.quadratic else moved.var())
    least = 0.02 if whole.loss.quadratic else 0.25  # a robust loss is the cure, and gives way a little by design
    matter = pull > max(least, rank / n) + (0 if n == whole.n and whole.train.weights is None else 2 * rank / n)
    return Strays(rows[out[np.argsort(-distances)]], float(distances.max()), float(np.sqrt(pull)), bool(matter))


def _smallest(sizes: Array, number: int) -> Array:
    mask = np.zeros(len(sizes), dtype=bool)
    mask[np.argpartition(sizes, number - 1)[:number]] = True
    return mask


def _fitted(Q: Array, y: Array, keep: Array) -> tuple[Array, Array]:
    """Least squares on some rows, and (QᵀQ)⁻¹, which is huge along any direction that they leave open."""
    own = Q[keep]
    inverse = np.linalg.inv(own.T @ own + 1e-10 * len(own) * np.eye(Q.shape[1]))
    return inverse @ (y[keep] @ own), inverse


def pulled(fit: Fit, far: Strays) -> Finding:
    if len(far.rows) == 1:
        message = Text(
            "Row {row_numbers} lies {distance} standard deviations from the pattern of the others, and pulls the fit "
            "toward itself. Check it before leaving it out.",
            row_numbers=_called(fit, far.rows),
            distance=far.distance,
        )
    else:
        message = Text(
            "Rows {row_numbers} lie up to {distance} standard deviations from the pattern of the others, and pull the "
            "fit toward themselves. Check them before leaving them out.",
            row_numbers=_called(fit, far.rows),
            distance=far.distance,
        )
    return _finding(fit, far.rows, message, {"pull": far.pull}, _huber(fit, far.rows))


def _huber(fit: Fit, far: Array) -> dict[str, Any]:
    """Huber's loss, if it predicts the other rows better. It does not resist a row that is far out in X."""
    if not fit.whole.loss.quadratic:
        return {}
    rows = np.union1d(fit.rows, far)
    problem = fit.whole if len(rows) == fit.whole.n else restricted(fit.whole, rows)
    trials = Trials(problem)
    if not trials.possible or not (usual := ~np.isin(rows[trials.held], far)).any():
        return {}
    robust = trials.by_loss(Huber.suited_to(problem.design, problem.y), problem.regulariser)
    before, after = (weighed(trials.losses(scores), trials.weights)[usual].sum() for scores in (trials.exact, robust))
    # Where the cure is real, what remains is about the noise: a fit that is still far off is not cured.
    clean = restricted(problem, np.flatnonzero(~np.isin(rows, far)))
    noise = clean.mean_loss(exact_weights(clean) @ clean.Z.T) * usual.sum()
    return {"loss": "huber"} if before - after > max(0.01 * before, (before - noise) / 3) else {}


def alone(fit: Fit) -> Finding | None:
    """One row holds all the spread of a column that the predictions lean on. A 0/1 flag is meant to do that."""
    problem, terms = fit.problem, fit.terms
    if problem is not fit.whole or problem.n < max(6, 2 * problem.size) or problem.y.ndim > 1:
        return None
    squares, first = terms.standard**2, problem.design.first
    for j in terms.base[squares.max(axis=0)[terms.base] > 0.99 * (problem.n - 1)].tolist():
        x, row = terms.X[:, j], np.array([squares[:, j].argmax()])
        is_flag = np.allclose([x.min(), x.max()], [0, 1]) and not terms.is_number[j]
        if not is_flag and np.var(fit.weights[first + j] * problem.Z[:, first + j]) > 0.25 * fit.scores.var() > 0:
            message = Text(
                "Row {row_numbers} alone decides the effect of {column}: the other rows hardly differ there, so they "
                "can neither confirm nor correct it. It needs more rows like that one.",
                row_numbers=_called(fit, row),
                column=[terms.names[j]],
            )
            return _finding(fit, row, message, {}, {}, can_go=False)
    return None


def decisive(fit: Fit) -> Finding | None:
    """The row of largest Cook's distance, if that is large and the fit to the others cannot account for it."""
    whole = fit.whole
    if whole.size > MOST_WEIGHTS or whole.n < max(8, 2 * whole.size + 2) or not _may_be_decisive(fit):
        return None
    table = diagnostics(whole, fit.weights)
    distances = np.nan_to_num(table["cooks_distance"].to_numpy(), posinf=0)
    row = np.array([distances.argmax()])
    others = np.delete(np.arange(whole.n), row)
    if distances[row[0]] < 1 or not can_be_fitted(whole, others):
        return None
    if whole.loss.nat:
        rest = restricted(whole, others)
        after = rest.mean_loss(exact_weights(rest, fit.weights) @ rest.Z.T)
        before = whole.mean_loss(fit.weights @ whole.Z.T)
        noise = whole.loss.nat * (max(1.0, after * rest.n / (rest.n - rest.size)) if whole.classes is None else 1.0)
        surprising = 2 * (before * whole.n - after * rest.n) / noise > chdtri(1, 0.005 / whole.n)
    else:
        surprising = abs(table["studentised"].to_numpy()[row[0]]) > -stdtrit(whole.n - whole.size - 1, 0.002 / whole.n)
    if not surprising:
        return None
    message = Text(
        "Row {row_numbers} does not follow the pattern of the others, and moves the weights by more than their "
        "standard errors (Cook's distance {distance}). Check it before leaving it out.",
        row_numbers=_called(fit, row),
        distance=float(distances[row[0]]),
    )
    return _finding(fit, row, message, {}, {})


def _may_be_decisive(fit: Fit) -> bool:
    """A cheap look first: without a row far out in X or far off the fit, no distance comes near 1."""
    whole = fit.whole
    basis = whole.design.basis
    pulls = np.atleast_2d(whole.slopes(fit.weights @ whole.Z.T)) ** 2
    pulls = pulls.sum(axis=0)
    if not pulls.any():
        return False
    number = min(whole.n, 50)
    sizes = (pulls * whole.design.row_norms, whole.design.row_norms)
    rows = np.concatenate([np.argpartition(-size, number - 1)[:number] for size in sizes])
    leverages = np.minimum(np.square(basis.columns[rows] @ basis.whiten).sum(axis=1) / whole.n, 0.999)
    rough = pulls[rows] / pulls.mean() * leverages / (1 - leverages) ** 2 / whole.shape[-1]
    return bool(rough.max() > 0.3 or leverages.max() > 0.3)


def _called(fit: Fit, rows: Array) -> Text:
    return row_numbers(fit.places(rows) + 1)


def _finding(
    fit: Fit, rows: Array, message: Text, facts: dict[str, Any], fix: dict[str, Any], can_go: bool = True
) -> Finding:
    marked, cures = tuple(fit.places(rows).tolist()), fix_as_cures(fix)
    if can_go:
        cures = (*cures, Cure("leave_out", rows=marked))
    return Finding("influential", message, fix, facts | {"rows": len(rows)}, cures, Evidence("leverage", rows=marked))
