"""A run's weights, beside the exact fit's and the true ones."""

import numpy as np

from linear_playground.core.arrays import Array

from .axes import axes, ticks, within
from .chart import Chart
from .colours import INK, RUN, TRUTH
from .marks import Trace, markers
from .trained import TrainedScene, effects

MOST_WEIGHTS = 12


def weights_chart(scene: TrainedScene) -> Chart:
    """In the user's units. Softmax shows its last class, against its first."""
    history, design, known = scene.history, scene.problem.design, scene.problem.optimum

    def contrast(weights: Array) -> Array:
        return np.asarray(weights[-1] - weights[0]) if weights.ndim == 2 else weights

    def user(weights: Array) -> Array:
        return np.asarray(design.to_user(contrast(weights))[chosen])

    anchor = known.weights if known and known.finite else history.scaled[int(history.train_loss.argmin())]
    sizes = np.atleast_2d(effects(scene.problem, np.broadcast_to(contrast(anchor), anchor.shape)))[-1]
    chosen = np.sort(np.argsort(-sizes, kind="stable")[:MOST_WEIGHTS])
    places, terms = np.arange(len(chosen)), design.terms
    truth = scene.truth if scene.truth is not None and len(scene.truth) == len(terms) else None
    ends = np.concatenate([[0], user(anchor), [] if truth is None else truth[chosen]])
    span = (ends.min() - 0.2 * (np.ptp(ends) or 1), ends.max() + 0.2 * (np.ptp(ends) or 1))
    still = [] if truth is None else [markers(places - 0.2, truth[chosen], TRUTH, "true", 9, "diamond")]

    def run(scene: TrainedScene) -> list[Trace]:
        if scene.best is None:
            return []
        return [markers(places + 0.2, user(scene.best.weights), INK, "exact fit", 10, "square-open")]

    def now(scene: TrainedScene, epoch: int) -> list[Trace]:
        return [markers(places, within(user(scene.history.scaled[epoch]), span), RUN, "this run", 10)]

    layout = axes("", "weight", (-0.6, len(places) - 0.4), span)
    layout["xaxis"] |= ticks([terms[j] for j in chosen])
    classes = scene.data.class_names
    title = f"Weights of {classes[-1]} against {classes[0]}" if anchor.ndim == 2 else "Weights"
    if len(terms) > len(chosen):
        title = f"{title} (the {len(chosen)} that move the score most, of {len(terms):,})"
    return Chart(title, layout, still, run, now)
