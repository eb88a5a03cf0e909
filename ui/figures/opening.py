"""The start page's picture: a line that learns how a car's weight tells on its fuel."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from linear_playground.core import LinearRegression
from linear_playground.core.arrays import Array
from linear_playground.core.words import Text

from .axes import axes, curve_within, span_of, within
from .chart import Chart
from .colours import POINT, RUN, faded
from .marks import Trace, chained, line, markers, plain
from .terms import Term

TITLE = Text("Heavier cars go less far on a gallon")
CARS = Term(Text("a car"), Text("Each dot is a real car, sold between 1970 and 1982."))
LINE = Term(Text("the line"), Text("The model: its guess of the miles per gallon at each weight."))
TRAIL = Term(Text("earlier steps"), Text("Where the line stood before each of its steps so far."))


def learning_line(weight: Array, mpg: Array, names: Sequence[str]) -> Chart:
    """Its moving marks are made from a fitted model, in place of a scene."""
    x_span, y_span = span_of(weight, 0.04), (0.0, 1.06 * float(mpg.max()))
    ends = np.array(x_span)

    def heights(model: LinearRegression, epoch: int) -> Array:
        return model.at(model.history_.scaled[epoch]).predict(ends[:, None])

    def trail(model: LinearRegression) -> list[Trace]:
        earlier = (heights(model, epoch) for epoch in range(model.history_.epochs))
        lines = [(ends, y) for y in takewhile(lambda y: (within(y, y_span) == y).all(), earlier)]
        return [line(*chained(lines), faded(RUN, 0.3), TRAIL, 1.2, meta={"reveal": 3})]

    def now(model: LinearRegression, epoch: int) -> list[Trace]:
        return [line(*curve_within(ends, heights(model, epoch), y_span), RUN, LINE, 4)]

    told: Trace = {"text": [*map(plain, names)], "hoverinfo": "all", "hovertemplate": "%{text}<extra></extra>"}
    layout = axes(Text("weight, in pounds"), Text("miles per gallon"), x_span, y_span, fixedrange=True)
    layout["xaxis"] |= {"fixedrange": True, "tickformat": ","}
    title = Term(TITLE, Text("The line starts with a bad guess, and each step turns it to miss the cars by less."))
    return Chart(title, layout, [markers(weight, mpg, faded(POINT, 0.6), CARS, 7, **told)], trail, now)
