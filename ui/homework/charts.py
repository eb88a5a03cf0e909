"""The class's runs, as they were fitted again."""

from collections.abc import Sequence
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from linear_playground.core.words import Text
from linear_playground.ui.figures.axes import axes, ticks
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.colours import GREY, RUN, TRUTH, WRONG, faded
from linear_playground.ui.figures.marks import Trace, line, markers, plain
from linear_playground.ui.session.homework import HandIn, Outcome
from linear_playground.ui.settings.goals import MEASURES
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.pins import value_text
from linear_playground.ui.settings.table import SETTINGS

from .results import Marked, labels

WIDE = 100  # the ratio of the largest value to the smallest, past which an axis is logarithmic
FAR = 1_000  # times the class's median: a loss beyond it has blown up, and would flatten all the others


class Dot(NamedTuple):
    hand_in: HandIn
    run: Outcome
    is_last: bool


def runs_chart(lesson: Lesson, marked: Marked, knob: str | None, measure: str, picked: HandIn | None) -> Chart:
    """A measure against a control, or else against the students."""
    names = labels(list(marked))
    every = [
        Dot(hand_in, run, run is marks.runs[0])
        for hand_in, marks in marked.items()
        for run in (*marks.runs, *marks.goals.values())
        if run.readings
    ]
    values = np.array([dot.run.readings[measure] for dot in every])
    near = _near(values)
    dots, y = [dot for dot, is_near in zip(every, near, strict=True) if is_near], values[near]
    x, across = _across(dots, knob, names)
    layout = axes(SETTINGS[knob].label if knob else "", MEASURES[measure].label, **_scale(y))
    layout["xaxis"] |= across
    if MEASURES[measure].share:
        layout["yaxis"] |= {"type": "linear", "tickformat": ".1~%"}

    def some(name: Text, chosen: Sequence[bool], colour: str, size: float, symbol: str = "circle") -> list[Trace]:
        places = np.flatnonzero(chosen)
        texts = [_hover(dots[place], names, knob, measure) for place in places]
        hover = {"hoverinfo": "text", "hovertext": texts}
        return [markers(x[places], y[places], colour, name, size, symbol, **hover)] if len(places) else []

    marks = [
        *_goal_lines(lesson, measure, x),
        *some(Text("earlier runs"), [not (dot.is_last or dot.run.strayed) for dot in dots], GREY, 6),
        *some(Text("last runs"), [dot.is_last and not dot.run.strayed for dot in dots], RUN, 10),
        *some(Text("outside the lesson"), [bool(dot.run.strayed) for dot in dots], WRONG, 10, "x"),
        *some(Text("the chosen student"), [dot.hand_in is picked for dot in dots], WRONG, 18, "circle-open"),
    ]
    title = Text("The class's runs")
    if far := len(every) - len(dots):
        title = Text("The class's runs, without {n} off the chart", n=far)
    return Chart(title, layout, marks)


def _near(values: np.ndarray) -> np.ndarray:
    finite = np.isfinite(values)
    usual = np.quantile(np.abs(values[finite]), 0.5, method="lower") if finite.any() else 0
    return np.asarray(finite & (np.abs(values) <= FAR * (usual or 1)))


def _scale(values: np.ndarray) -> dict[str, Any]:
    is_wide = len(values) and values.min() > 0 and values.max() > WIDE * values.min()
    return {"type": "log", "dtick": 1 if values.max() < 1e8 * values.min() else None} if is_wide else {}


def _across(dots: Sequence[Dot], knob: str | None, names: dict[HandIn, str]) -> tuple[np.ndarray, dict[str, Any]]:
    """Each dot's place, and the axis. Where any value is a word, such as "auto", each value has a tick."""
    if knob is None:
        places = {hand_in: place for place, hand_in in enumerate(names)}
        return np.array([places[dot.hand_in] for dot in dots]), ticks(list(names.values()))
    values = [dot.run.attempt.settings[knob] for dot in dots]
    if all(map(_is_number, values)):
        return np.array(values, dtype=float), _scale(np.array(values, dtype=float))
    levels = sorted(set(values), key=lambda value: (0, value, "") if _is_number(value) else (1, 0, str(value)))
    return np.array([levels.index(value) for value in values]), ticks([value_text(knob, value) for value in levels])


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _hover(dot: Dot, names: dict[HandIn, str], knob: str | None, measure: str) -> str:
    lines = [names[dot.hand_in]]
    if knob:
        value = value_text(knob, dot.run.attempt.settings[knob])
        lines.append(Text("{name}: {value}", name=SETTINGS[knob].label, value=value))
    reading = MEASURES[measure].written(dot.run.readings[measure])
    lines.append(Text("{name}: {value}", name=MEASURES[measure].label, value=reading))
    return "<br>".join(map(plain, lines))


def _goal_lines(lesson: Lesson, measure: str, x: np.ndarray) -> list[Trace]:
    if not len(x):
        return []
    low, high = x.min(), x.max()
    span = (low, high) if low < high else (low - 0.5 * (abs(low) or 1), high + 0.5 * (abs(high) or 1))
    return [
        line(span, [end, end], TRUTH, Text("goal {number}", number=number), 1.5, "dash")
        for number, goal in lesson.goals.items()
        if (bounds := goal.measures.get(measure))
        for end in filter(isfinite, (bounds.at_least, bounds.at_most))
    ]


def curves_chart(marked: Marked, picked: HandIn | None) -> Chart | None:
    """Each student's last run, where it is a descent."""
    names = labels(list(marked))
    curves = {hand_in: curve for hand_in, marks in marked.items() if (curve := marks.runs[0].curve)}
    if not curves:
        return None
    start = float(np.median([losses[0] for _, losses in curves.values()])) or 1.0
    traces = []
    for hand_in in sorted(curves, key=lambda hand_in: hand_in is picked):
        epochs, losses = curves[hand_in]
        colour, width = (WRONG, 3) if hand_in is picked else (faded(RUN, 0.55), 1.5)
        hover = {"hoverinfo": "text", "hovertext": plain(names[hand_in])}
        traces.append(line(epochs, np.minimum(losses, FAR * start), colour, "", width, **hover))
    lengths = [int(epochs[-1]) for epochs, _ in curves.values()]
    end = min(max(lengths), 4 * round(np.median(lengths)))  # one long run would squeeze all the others into a corner
    layout = axes(Text("epoch"), MEASURES["loss"].label, (-0.02 * end, 1.02 * end), (-0.03 * start, 1.25 * start))
    if end < max(lengths):
        return Chart(Text("Each student's last run, up to epoch {n}", n=end), layout, traces)
    return Chart(Text("Each student's last run"), layout, traces)
