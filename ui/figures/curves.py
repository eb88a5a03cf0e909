"""A run by epoch: its loss, its accuracy or R², and its weights."""

from collections.abc import Callable

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.solvers.history import History

from .chart import INK, RUN, TEST, TRUTH, Chart, Span, Trace, axes, hover, line, markers, ticks, within
from .scene import Scene

MOST_WEIGHTS = 12


def history_of(scene: Scene) -> History:
    assert scene.history is not None
    return scene.history


def step_name(scene: Scene) -> str:
    return "epoch" if scene.model.plan_.iterative else "step"


def planned(scene: Scene) -> int:
    """The length of the run, even while it is under way."""
    return scene.model.plan_.epochs if scene.model.plan_.iterative and not history_of(scene).diverged else scene.last


def growing(values: Array, colour: str, name: str, width: float = 2.5, dash: str = "solid") -> Trace:
    """A curve by epoch, which playback reveals bit by bit."""
    return line(np.arange(len(values)), values, colour, name, width, dash, meta={"reveal": 1}, **hover(name))


def _by_epoch(
    scene: Scene,
    title: str,
    y_title: str,
    y_axis: Span,
    log: bool,
    read: Callable[[History], tuple[Array, Array]],
    best: float | None = None,
) -> Chart:
    length = max(1, planned(scene), *(planned(o.scene) for o in scene.overlays if o.scene.history))
    x_span = (-0.02 * length, 1.02 * length)

    def shown(values: Array) -> Array:
        return np.asarray(values if log else within(values, y_axis))

    def run(scene: Scene) -> list[Trace]:
        train, test = read(history_of(scene))
        traces = [
            growing(shown(read(o.scene.history)[0]), o.colour, o.label * (len(scene.columns) > 1 + scene.binary), 1.8)
            for o in scene.overlays
            if o.scene.history
        ]
        return [
            *traces,
            growing(shown(train), RUN, "train"),
            *[growing(shown(test), TEST, "test", 2, "dot")] * bool(len(test)),
        ]

    layout = axes(step_name(scene), y_title, x_span, y_axis, type="log" if log else "linear")
    layout["xaxis"] |= {"dtick": 1} if length < 8 else {}
    layout["yaxis"] |= {"nticks": 5} | ({"dtick": max(1, round((y_axis[1] - y_axis[0]) / 4))} if log else {})
    still = [] if best is None else [line(x_span, [best, best], INK, "best possible", 1.2, "dash")]
    return Chart(title, layout, still, run, timed=True)


def loss_span(histories: list[History]) -> tuple[Span, bool]:
    """A range that holds every curve, and whether it is logarithmic. Ordinary runs all get the same one."""
    losses = np.concatenate([part for history in histories for part in (history.train_loss, history.test_loss)])
    start = max(histories[0].train_loss[0], histories[0].problem.baseline) or 1.0
    if losses.max() > 8 * start:
        return (np.log10(max(losses.min(), 1e-4 * start)) - 0.3, np.log10(losses.max()) + 0.3), True
    top = 1.2 * start if losses.max() <= 1.2 * start else 1.1 * losses.max()
    return (-0.03 * top, top), False


def loss_curves(scene: Scene) -> Chart:
    pins = [o.scene.history for o in scene.overlays if o.scene.history]
    span, log = loss_span([history_of(scene), *(pin for pin in pins if not pin.diverged)])
    name = "cross-entropy" if scene.data.class_names else "mean squared error"
    return _by_epoch(
        scene,
        f"Loss, on a log scale ({name})" if log else f"Loss: how wrong it is ({name})",
        "loss",
        span,
        log,
        lambda h: (h.train_loss, h.test_loss),
        scene.best.loss if scene.best else None,
    )


def score_curves(scene: Scene) -> Chart:
    name = "accuracy" if scene.data.class_names else "R²"
    title = (
        "Accuracy" + " at threshold 0.5" * (scene.threshold != 0.5)
        if scene.data.class_names
        else "R²: the share of variance explained"
    )
    histories = [history_of(scene), *(o.scene.history for o in scene.overlays if o.scene.history)]
    lowest = min(scores.min(initial=1) for h in histories for scores in (h.train_score, h.test_score))
    return _by_epoch(
        scene,
        title,
        name,
        (max(0, np.floor(5 * lowest) / 5) - 0.03, 1.03),
        False,
        lambda h: (h.train_score, h.test_score),
    )


def importance(problem: Problem, weights: Array) -> Array:
    """Each weight's share of the way down from zero. Size alone would favour columns that are hardly ever used."""
    return np.asarray(np.abs(weights * problem.gradient(np.zeros(problem.shape))))


def weights_chart(scene: Scene) -> Chart:
    """In the user's units. Softmax shows its last class."""
    design = history_of(scene).problem.design

    def user(weights: Array) -> Array:
        return np.asarray(np.atleast_2d(design.to_user(weights))[-1])

    known = history_of(scene).problem.optimum
    anchor = (
        known.weights
        if known and known.finite
        else history_of(scene).scaled[int(history_of(scene).train_loss.argmin())]
    )
    chosen = np.sort(
        np.argsort(-np.atleast_2d(importance(history_of(scene).problem, anchor))[-1], kind="stable")[:MOST_WEIGHTS]
    )
    places, terms = np.arange(len(chosen)), design.terms
    truth = scene.truth if scene.truth is not None and len(scene.truth) == len(terms) else None
    ends = np.concatenate([[0], user(anchor)[chosen], [] if truth is None else truth[chosen]])
    span = (ends.min() - 0.2 * (np.ptp(ends) or 1), ends.max() + 0.2 * (np.ptp(ends) or 1))
    still = [] if truth is None else [markers(places - 0.2, truth[chosen], TRUTH, "true", 9, "diamond")]

    def run(scene: Scene) -> list[Trace]:
        return (
            [markers(places + 0.2, user(scene.best.weights)[chosen], INK, "exact", 10, "square-open")]
            if scene.best
            else []
        )

    def now(scene: Scene, epoch: int) -> list[Trace]:
        return [markers(places, within(user(history_of(scene).scaled[epoch])[chosen], span), RUN, "this run", 10)]

    layout = axes("", "weight", (-0.6, len(places) - 0.4), span)
    layout["xaxis"] |= ticks([terms[j] for j in chosen])
    title = "Weights" + f" (the {len(chosen)} that matter most, of {len(terms):,})" * (len(terms) > len(chosen))
    return Chart(
        f"{title} of class {scene.data.class_names[-1]}" if anchor.ndim == 2 else title, layout, still, run, now
    )
