"""A run by epoch: its loss, and its accuracy or R²."""

from collections.abc import Callable

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.solvers.history import History
from linear_playground.core.words import Text

from .axes import Span, axes, within
from .chart import Chart
from .colours import INK, RUN, TEST
from .marks import Trace, hover, line
from .scenes.trained import TrainedScene
from .terms import EXACT_FIT, LOSS, TEST_ROWS, TRAINING_ROWS, Term, meaning_of, noted

TRAIN_CURVE = Term(TRAINING_ROWS, Text("Measured on the rows that the model learns from."))
TEST_CURVE = Term(TEST_ROWS, Text("Measured on rows that the model never learns from, as new data would be."))


def growing(values: Array, colour: str, name: str, width: float = 2.5, dash: str = "solid") -> Trace:
    """A curve by epoch, which playback reveals bit by bit."""
    return line(np.arange(len(values)), values, colour, name, width, dash, meta={"reveal": 1}, **hover(name))


def _by_epoch(
    scene: TrainedScene,
    title: str,
    y_title: str,
    y_axis: Span,
    log: bool,
    read: Callable[[TrainedScene, bool], Array],
    best: float | None = None,
) -> Chart:
    """`read` gives a run's values on its training rows, or on its test rows."""
    length = max(1, scene.planned, *(other.planned for _, other in scene.other_runs))
    x_span = (-0.02 * length, 1.02 * length)

    def shown(scene: TrainedScene, test: bool = False) -> Array:
        return read(scene, test) if log else within(read(scene, test), y_axis)

    def run(scene: TrainedScene) -> list[Trace]:
        named = len(scene.columns) > 1 + scene.binary  # else the main chart's legend has them
        traces = [growing(shown(other), o.colour, o.term if named else "", 1.8) for o, other in scene.other_runs]
        traces.append(growing(shown(scene), RUN, TRAIN_CURVE))
        if scene.has_test:
            traces.append(growing(shown(scene, test=True), TEST, TEST_CURVE, 2, "dot"))
        return traces

    layout = axes(scene.step_name, y_title, x_span, y_axis, type="log" if log else "linear")
    layout["xaxis"] |= {"dtick": 1} if length < 8 else {}
    layout["yaxis"] |= {"nticks": 5} | ({"dtick": max(1, round((y_axis[1] - y_axis[0]) / 4))} if log else {})
    still = [] if best is None else [line(x_span, [best, best], INK, EXACT_FIT, 1.2, "dash")]
    return Chart(title, layout, still, run, timed=True, watch=("degree", "l1", "l2"))


def loss_span(histories: list[History]) -> tuple[Span, bool]:
    """A range that holds every curve, and whether it is logarithmic. Ordinary runs all get the same one."""
    losses = np.concatenate([part for history in histories for part in (history.train_loss, history.test_loss)])
    start = max(histories[0].train_loss[0], histories[0].problem.baseline) or 1.0
    if losses.max() > 8 * start:
        return (np.log10(max(losses.min(), 1e-4 * start)) - 0.3, np.log10(losses.max()) + 0.3), True
    top = 1.2 * start if losses.max() <= 1.2 * start else 1.1 * losses.max()
    return (-0.03 * top, top), False


def _loss_title(problem: Problem) -> Term:
    meaning = Text(
        "How wrong the model is after each step, as the {measure}: lower is better.", measure=problem.loss.name
    )
    return Term(Text("Loss"), meaning)


def loss_curves(scene: TrainedScene) -> Chart:
    pins = [other.history for _, other in scene.other_runs if not other.history.diverged]
    span, log = loss_span([scene.history, *pins])
    return _by_epoch(
        scene,
        noted(_loss_title(scene.problem), Text("log scale") if log else ""),
        LOSS,
        span,
        log,
        lambda run, test: run.history.test_loss if test else run.history.train_loss,
        scene.best.loss if scene.best else None,
    )


def history_chart(history: History) -> Chart:
    """One run's losses, with nothing that moves."""
    span, log = loss_span([history])
    parts = ((TRAIN_CURVE, history.train_loss, RUN, "solid"), (TEST_CURVE, history.test_loss, TEST, "dot"))
    curves = [growing(losses, colour, name, dash=dash) for name, losses, colour, dash in parts if len(losses)]
    layout = axes(Text("epoch or step"), LOSS, None, span, type="log" if log else "linear")
    return Chart(noted(_loss_title(history.problem), history.problem.loss.name), layout, curves)


def score_curves(scene: TrainedScene) -> Chart:
    if not scene.data.class_names:
        title = Text("{measure}: the share explained", measure=scene.score_name)
    elif scene.threshold == 0.5:
        title = Text("Accuracy")
    else:
        title = Text("Accuracy at threshold {threshold:g}", threshold=scene.threshold)
    runs = [scene, *(other for _, other in scene.other_runs)]
    lowest = min(run.scores_by_epoch(test).min(initial=1) for run in runs for test in (False, True))
    span = (max(0, np.floor(5 * lowest) / 5) - 0.03, 1.03)
    return _by_epoch(
        scene, Term(title, meaning_of(scene.score_name)), scene.score_name, span, False, TrainedScene.scores_by_epoch
    )
