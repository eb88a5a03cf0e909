"""Columns so nearly alike that their separate weights cannot be trusted."""

import numpy as np

from ..evaluation.inflation import vif
from ..finding import Cure, Evidence, Finding
from ..words import Text, together
from .samples import Fit, exact_weights, restricted

HIGH = 25  # a standard error five times what unrelated columns would give


def unstable(fit: Fit) -> Finding | None:
    """Powers, products and a category's levels overlap by their making, so only plain numbers are blamed."""
    whole, terms, penalty = fit.whole, fit.terms, fit.whole.regulariser
    design, first, rows = whole.design, whole.design.first, np.arange(fit.problem.n)
    if penalty.l1 or len(terms.numbers) < 2 or whole.n < whole.shape[-1] + 5:
        return None
    # Few rows make any columns look alike: this is the factor that chance alone gives.
    high = HIGH * (whole.n - 1) / (whole.n - whole.shape[-1] + 1)
    columns, factors = np.arange(len(terms.names)), vif(design)[first:]
    suspects = [j for j in terms.numbers.tolist() if high < factors[j] < np.inf]
    if not suspects:
        return None
    made = [j for j in terms.numbers[factors[terms.numbers] > 3][-100:].tolist() if terms.is_made(j)]
    if made or terms.degree > 1:
        columns = np.setdiff1d(terms.base, made)
        factors = np.full(len(factors), np.nan)
        factors[columns] = vif(restricted(fit.problem, rows, columns).design)[first:]
    # L2 adds to every direction's curvature, which steadies the flattest most.
    bend = float(np.mean(whole.loss.bend(fit.scores, fit.problem.y))) * fit.problem.Z[:, first:].var(axis=0)
    suspects = [j for j in suspects if high < factors[j] and penalty.curvature * factors[j] < bend[j]]
    if not suspects:
        return None
    suspects.sort(key=lambda j: -factors[j])
    names, largest = [terms.names[j] for j in suspects], float(factors[suspects[0]])
    if len(suspects) == 1:
        seen = Text("{columns} can almost be computed from the other columns (VIF {vif}).", columns=names, vif=largest)
    else:
        seen = Text(
            "{columns} can almost be computed from one another and the other columns (VIF up to {vif}).",
            columns=names,
            vif=largest,
        )
    harm = Text(
        "That makes a standard error up to {factor:.0f} times as wide, so the separate weights are unsteady. It "
        "does the predictions no harm.",
        factor=largest**0.5,
    )
    evidence = Evidence("vif", tuple(suspects))
    return Finding("unstable", together(seen, harm), cures=_spare(fit, suspects), evidence=evidence)


def _spare(fit: Fit, suspects: list[int]) -> tuple[Cure, ...]:
    """The column that is missed least, if the loss on new rows would hardly notice."""
    problem, costs = fit.problem, {}
    if problem.n * problem.size**2 > 1e8:
        return ()
    loss = problem.mean_loss(exact_weights(problem, fit.weights) @ problem.Z.T)
    for j in suspects[:3]:
        narrow = restricted(problem, np.arange(problem.n), np.delete(np.arange(len(fit.terms.names)), j))
        costs[j] = narrow.mean_loss(exact_weights(narrow) @ narrow.Z.T) - loss
    j = min(costs, key=lambda j: costs[j])
    # By Akaike's rule, a weight must gain one nat on its own rows to gain anything on others.
    return (Cure("drop", (j,)),) if costs[j] * problem.n < problem.noise(fit.scores) + 0.005 * loss * problem.n else ()
