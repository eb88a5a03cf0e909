"""Each feature's effect on the prediction, with the others held still."""

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.effects import Input, Sweep
from linear_playground.core.data.labels import spelling
from linear_playground.core.words import Text

from .axes import axes, ticks
from .chart import Chart
from .colours import RUN, class_colour
from .marks import Trace, band, error_bars, hover, line, markers
from .scenes.trained import TrainedScene
from .terms import Term, probability_of

MOST_INPUTS = 60  # that are ranked; a table of pixels has no one effect worth a chart
MOST_LINES = 4


def ranked(scene: TrainedScene) -> list[Input]:
    """The inputs, by how far each moves the score over its range."""
    inputs, design = scene.data.inputs, scene.problem.design
    if len(inputs) > MOST_INPUTS:
        return []
    sweeps = [scene.data.sweep(each.name, 12).X for each in inputs]
    reaches = [np.ptp(design.scores(scene.inferred, X), axis=-1).max() if len(X) > 1 else 0 for X in sweeps]
    return [inputs[place] for place in np.argsort(reaches)[::-1] if len(sweeps[place]) > 1]


def partner(data: Dataset, swept: Input) -> Input | None:
    """An input with a few values, with which this one interacts."""
    joint = {name for origin in data.encoder.origins if swept.column in origin.sources for name in origin.sources}
    few = (each for each in data.inputs if each.column in joint - {swept.column} and 1 < len(each.levels) <= MOST_LINES)
    return next(few, None)


def _places(swept: Input, sweep: Sweep) -> Array:
    if swept.kind == "category":
        return np.arange(len(sweep.values))
    if swept.kind == "date":
        dates = pd.DatetimeIndex(sweep.values)
        return np.asarray(dates.year + (dates.day_of_year - 1) / 365.25)
    return sweep.values.astype(float)


def _curve(scene: TrainedScene, swept: Input, sweep: Sweep, colour: str, name: str) -> list[Trace]:
    x, fit = _places(swept, sweep), scene.model.at(scene.inferred)
    y, ends = (
        scene.problem.loss.predict(fit.decision_function(sweep.X)),
        scene.interval(sweep.X, "confidence", scene.inferred),
    )
    if ends is not None:
        ends = scene.in_own_units(ends)
    y = scene.in_own_units(y)
    if swept.kind == "category":
        bars = [] if ends is None else [error_bars(x, ends[:, 0], ends[:, 1], colour)]
        return [*bars, markers(x, y, colour, name, 9, **hover(name))]
    around = [] if ends is None else [band(x, ends[:, 0], ends[:, 1], colour, 0.2)]
    dots: Trace = {"mode": "lines+markers", "marker": {"color": colour, "size": 5}} if sweep.discrete else {}
    return [*around, line(x, y, colour, name, **dots, **hover(name))]


def _chance(name: str) -> Term:
    return Term(name, Text("The probability that the model gives the class “{name}”.", name=name))


def effect(scene: TrainedScene, swept: Input) -> Chart:
    data, sweep, other = scene.data, scene.data.sweep(swept.name), partner(scene.data, swept)
    if len(data.class_names) > 2:
        chances, x = np.exp(scene.log_probabilities(sweep.X)).T, _places(swept, sweep)
        mark = markers if swept.kind == "category" else line
        marks = [mark(x, p, class_colour(k), _chance(data.class_names[k])) for k, p in enumerate(chances)]
    elif other is None:
        marks = _curve(scene, swept, sweep, RUN, "")
    else:
        marks = []
        for k, level in enumerate(other.levels):
            own = data.sweep(swept.name, at={other.name: level})
            name = Term(f"{other.name} = {spelling(level)}", Text("The prediction for rows with this value."))
            marks += _curve(scene, swept, own, class_colour(k), name)
    height = probability_of(data.class_names) if data.class_names else data.target.raw_name
    layout = axes(Text("{name} (year)", name=swept.name) if swept.kind == "date" else swept.name, height)
    if swept.kind == "category":
        layout["xaxis"] |= ticks([str(level) for level in sweep.values]) | {"range": [-0.6, len(sweep.values) - 0.4]}
    elif sweep.discrete and len(sweep.values) <= 7:
        layout["xaxis"]["tickvals"] = sweep.values.astype(float).tolist()
    meaning = Text("How the prediction changes with this column, while the others are held still.")
    return Chart(Term(Text("The effect of {name}", name=swept.name), meaning), layout, marks)
