"""Each column against the target, and the columns against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.words import Text

from .axes import axes, span_of, ticks
from .chart import Chart
from .colours import AGAINST, FOR, GREY, POINT, RUN, faded
from .marks import hover, labels, line, markers, pack
from .terms import Term

MOST_POINTS, MOST_TICKS, BINS = 400, 10, 12
JITTER = 0.25
FEWEST_IN_A_MEAN = 5


@dataclass(frozen=True)
class Variable:
    """A column in the rows that are looked at."""

    name: str
    values: Array  # numbers, with NaN for a gap; or each row's place among `levels`; or a date's seconds since 1970
    levels: Sequence[str] = ()
    is_date: bool = False

    @property
    def has_mean(self) -> bool:
        """Of two levels, the mean is the second one's share."""
        return len(self.levels) <= 2


def against(column: Variable, target: Variable, title: str) -> Chart:
    """Some rows as points, and over them the target's mean, where it has one."""
    title = Term(title, Text("The target against this column: dots are rows, and purple is their mean."))
    column, target = _commonest(column), _commonest(target)
    known = ~np.isnan(column.values) & ~np.isnan(target.values)
    x, y = column.values[known], target.values[known]
    if not len(x):
        return Chart(title, axes("", target.name))
    some, shake = spread_out(len(x), MOST_POINTS), np.random.default_rng(0).uniform(-JITTER, JITTER, (2, MOST_POINTS))
    steps = np.unique(x)
    is_stepped = 1 < len(steps) <= min(MOST_TICKS, len(x) / 10)  # its points would hide each other
    room = 1.0 if column.levels else np.diff(steps).min() / 2 if is_stepped else 0.0
    across = x[some] + room * shake[0, : len(some)]
    up = y[some] + shake[1, : len(some)] * (0.4 if target.has_mean else 1) if target.levels else y[some]
    traces = [markers(across, up, faded(POINT, 0.4 if len(some) > 60 else 0.8), size=4.5)]
    shown = across, up
    if target.has_mean and (column.levels or len(x) >= 30):
        centres, means = _means(x, y)
        shown = np.append(across, centres), np.append(up, means)
        if column.levels:
            traces.append(markers(centres, means, RUN, size=10, symbol="diamond", **hover(Text("mean"))))
        else:
            traces.append(line(centres, means, RUN, **hover(Text("mean"))))
    layout = axes("", target.name, span_of(shown[0]), span_of(shown[1]))
    layout["xaxis"] |= _scale(column, x)
    if is_stepped and not (column.levels or column.is_date):
        layout["xaxis"] |= {"tickvals": steps.tolist(), "ticktext": [f"{step:g}" for step in steps], "zeroline": False}
    layout["yaxis"] |= _scale(target, y)
    return Chart(title, layout, traces)


def is_cut(variable: Variable) -> bool:
    return len(variable.levels) > MOST_TICKS


def _commonest(variable: Variable) -> Variable:
    """With no more levels than an axis can name."""
    if not is_cut(variable):
        return variable
    sizes = np.bincount(variable.values.astype(int), minlength=len(variable.levels))
    kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_TICKS])
    places = np.full(len(sizes), np.nan)
    places[kept] = np.arange(MOST_TICKS)
    return Variable(variable.name, places[variable.values.astype(int)], [variable.levels[k] for k in kept])


def _means(x: Array, y: Array) -> tuple[Array, Array]:
    """At each value where there are few, and else in bins of about as many rows each. A handful gets none."""
    values, groups = np.unique(x, return_inverse=True)
    if len(values) > MOST_TICKS:
        edges = np.quantile(x, np.linspace(0, 1, min(BINS, len(x) // 10) + 1)[1:-1])
        groups = np.unique(np.searchsorted(edges, x), return_inverse=True)[1]
    sizes = np.bincount(groups)
    enough = sizes >= FEWEST_IN_A_MEAN
    return (np.bincount(groups, x) / sizes)[enough], (np.bincount(groups, y) / sizes)[enough]


def _scale(variable: Variable, values: Array) -> dict[str, Any]:
    if variable.levels:
        return ticks(variable.levels)
    if not variable.is_date:
        return {}
    places = values.min() + np.ptp(values) * np.array([0.15, 0.85])
    unit = "D" if np.ptp(values) > 3 * 86_400 else "m"
    texts = np.datetime_as_string(places.astype("datetime64[s]"), unit=unit)  # type: ignore[call-overload]
    return {"tickvals": places.tolist(), "ticktext": [text.replace("T", " ") for text in texts], "zeroline": False}


def correlations(variables: Sequence[Variable]) -> Chart:
    """Each pair is correlated over the rows that have both."""
    r = pd.DataFrame(np.column_stack([variable.values for variable in variables])).corr().to_numpy()
    names, (rows, columns) = [variable.name for variable in variables], np.nonzero(~np.isnan(r))
    scale = [[0, faded(AGAINST, 0.7)], [0.5, faded(GREY, 0.05)], [1, faded(FOR, 0.7)]]
    cells = {"type": "heatmap", "z": pack(r), "zmin": -1, "zmax": 1, "colorscale": scale, "showscale": False}
    texts = [f"{value:z.2f}".replace("-", "−") for value in r[rows, columns]]
    layout = axes("", "", (-0.5, len(r) - 0.5), (len(r) - 0.5, -0.5), **ticks(names))
    layout["xaxis"] |= ticks(names)
    title = Term(
        Text("Correlations"),
        Text("At 1 two columns rise together, at −1 one falls as the other rises, and at 0 neither."),
    )
    return Chart(title, layout, [cells | {"hoverinfo": "skip"}, labels(columns, rows, texts, 13)])
