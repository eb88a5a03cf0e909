"""Pictures that check a model: its residuals, its influential rows, and its probabilities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.evaluation.calibration import calibration_table
from linear_playground.core.evaluation.diagnostics import diagnostics, pearson_residuals
from linear_playground.core.evaluation.inflation import vif
from linear_playground.core.evaluation.residuals import binned_means, qq_points
from linear_playground.core.lazy import lazy
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.words import Text, commas

from .axes import axes, span_of, ticks
from .chart import Chart
from .colours import AGAINST, FOR, GREY, INK, POINT, RUN, TEST, WRONG, faded
from .marks import Trace, band, error_bars, hover, line, markers, plain, point_size
from .terms import Term, noted, some_rows

MOST_POINTS, MOST_EXTREMES, MOST_BARS = 800, 25, 12
HIGH_VIF = 10
THE_FIT = Text("the fit")
NEARBY = Term(
    Text("mean of all rows nearby, ± 2 errors"), Text("If the model has the right shape, this stays near zero.")
)
NORMAL = Term(
    Text("where normal misses fall"), Text("Misses that follow a bell curve would nearly all lie in this band.")
)
UNSTABLE = Term(
    Text("above this, a weight is unstable"),
    Text("Such a column is so like the others that its weight could be almost anything."),
)
HONEST = Term(
    Text("as sure as it is right"), Text("On this line, what the model calls 80% likely happens 80% of the time.")
)


@dataclass(frozen=True, eq=False)
class Checked:
    """A fit whose rows are looked at."""

    problem: Problem
    weights: Array
    numbers: Array  # what each of the rows given to `fit` is called

    def own(self, values: Array) -> Array:
        """Of values for all the rows given, those for the rows that count. One with no weight does not."""
        kept = self.problem.task.kept
        return values if kept is None else values[kept]

    @lazy
    def table(self) -> pd.DataFrame:
        return diagnostics(self.problem, self.weights)

    def column(self, name: str) -> Array:
        return self.table[name].to_numpy()

    @lazy
    def residuals(self) -> Array:
        return pearson_residuals(self.problem, self.weights)

    @property
    def residual_name(self) -> str:
        return Text("residual") if self.problem.loss.nat is None else Text("Pearson residual")

    @lazy
    def shown(self) -> Array:
        """A fixed subsample, and the rows that stand out, which are what a check is for."""
        sizes = np.abs(self.residuals), self.column("leverage"), self.column("cooks_distance")
        extremes = [np.argsort(-np.nan_to_num(size))[:MOST_EXTREMES] for size in sizes]
        return np.unique(np.concatenate([spread_out(self.problem.n, MOST_POINTS), *extremes]))

    @property
    def note(self) -> str:
        some = some_rows(len(self.shown), self.problem.n)
        return Text("{rows}, with the extremes", rows=some) if some else ""

    def dots(self, rows: Array, x: Array, y: Array, colour: str = POINT, name: str = "") -> Trace:
        """Pointing at one names its row."""
        told = {"customdata": self.own(self.numbers)[rows].tolist(), "hoverinfo": "all"}
        template = Text("row {number}: {place}", number="%{customdata}", place="%{x:.4~g}, %{y:.4~g}<extra></extra>")
        return markers(x, y, faded(colour, 0.7), name, point_size(len(self.shown)), hovertemplate=template, **told)


def _trend(x: Array, y: Array, colour: str = WRONG, name: str = NEARBY) -> list[Trace]:
    bins = binned_means(x, y)
    reach = 2 * np.nan_to_num(bins.error)
    return [error_bars(bins.x, bins.mean - reach, bins.mean + reach, colour), line(bins.x, bins.mean, colour, name, 2)]


def residuals_against(fit: Checked, name: str, x: Array, groups: tuple[str, Array] | None = None) -> Chart:
    """`x` has a value for each row that counts. With `groups`, the trend is drawn for its low and its high rows."""
    rows, residuals = fit.shown, fit.residuals
    span = span_of(x[rows])
    marks = [line(span, [0, 0], INK, "", 1, "dot"), fit.dots(rows, x[rows], residuals[rows])]
    # A classifier's single residuals are two bands, however good the model. Only their means say anything.
    binary = fit.problem.classes is not None
    if groups is None:
        marks += _trend(x, residuals)
    else:
        high = (
            groups[1] > np.median(groups[1])
            if (groups[1] > np.median(groups[1])).any()
            else groups[1] > groups[1].min()
        )
        meaning = Text("The mean miss in half of the rows: if the halves differ, the two columns interact.")
        names = Text("low {name}", name=groups[0]), Text("high {name}", name=groups[0])
        for side, label, colour in zip((~high, high), names, (AGAINST, FOR), strict=True):
            marks += _trend(x[side], residuals[side], colour, Term(label, meaning))
    height = span_of(np.clip(residuals[rows], -4, 4) if binary else residuals[rows])
    title = Term(
        Text("Residuals against {name}", name=name),
        Text("Each row's miss: a shapeless cloud is good, and a curve or a fan is something that the model lacks."),
    )
    return Chart(noted(title, fit.note), axes(name, fit.residual_name, span, height), marks)


def residuals_against_fit(fit: Checked) -> Chart:
    return residuals_against(fit, THE_FIT, fit.column("fitted"))


def normal_quantiles(fit: Checked) -> Chart:
    found = qq_points(fit.column("studentised"), fit.problem.train.repeats)
    x = found.expected
    marks = [
        band(x, found.low, found.high, GREY, 0.2, NORMAL),
        line(x[[0, -1]], x[[0, -1]], INK, "", 1, "dot"),
        fit.dots(found.rows, x, found.observed),
    ]
    title = Term(
        Text("Q–Q: are the misses normal?"),
        Text("The misses in order of size, against those that a bell curve would give."),
    )
    return Chart(title, axes(Text("normal quantile"), Text("studentised residual")), marks)


def influence(fit: Checked, marked: Array | None = None) -> Chart:
    """The rows to ring are places among those given to `fit`; by default, the three with most influence."""
    leverage, cook, rows = fit.column("leverage"), fit.column("cooks_distance"), fit.shown
    worst = np.argsort(-np.nan_to_num(cook, nan=np.inf))[:3]
    if marked is not None:
        worst = np.flatnonzero(fit.own(np.isin(np.arange(len(fit.numbers)), marked)))
    top = 1.1 * float(np.nanmax(np.append(cook[np.isfinite(cook)], 1e-12)))
    height = np.where(np.isfinite(cook), cook, top)  # a row that alone decides a weight has no finite distance
    numbers = commas(f"{number:,}" for number in fit.own(fit.numbers)[worst[:5]])
    ringed = Term(
        Text("most influence: row {numbers}", numbers=numbers), Text("Without one of these, the fit would change most.")
    )
    marks = [
        fit.dots(rows, leverage[rows], height[rows]),
        markers(leverage[worst], height[worst], WRONG, ringed, 16, "circle-open"),
    ]
    layout = axes(Text("leverage"), Text("Cook's distance"), span_of(np.append(leverage[rows], 0)), span_of([0, top]))
    title = Term(
        Text("Influence of each row"),
        Text("A row to the right has unusual features, and one high up moves the fit a lot."),
    )
    return Chart(noted(title, fit.note), layout, marks)


def inflation(fit: Checked) -> Chart:
    design = fit.problem.design
    factors = vif(design)
    order = np.argsort(-np.nan_to_num(factors, nan=-1), kind="stable")[: min(MOST_BARS, int((factors >= 0).sum()))]
    top = max(10 * HIGH_VIF, 3 * factors[np.isfinite(factors)].max(initial=1))
    places, heights, span = np.arange(len(order)), np.minimum(factors[order], top), (-0.6, len(order) - 0.4)
    names = [plain(design.terms[j]) for j in order]
    told: Trace = {"text": names, "hoverinfo": "all", "hovertemplate": "%{text}: %{y:.3~g}<extra></extra>"}
    marks = [
        line(span, [HIGH_VIF] * 2, WRONG, UNSTABLE, 1, "dash"),
        error_bars(places, np.ones(len(order)), heights, RUN),
        markers(places, heights, RUN, size=9, **told),
    ]
    layout = axes("", "VIF", span, (-0.05, np.log10(top) + 0.1), type="log", dtick=1)
    layout["xaxis"] |= ticks([design.terms[j] for j in order])
    title = Term(
        Text("Variance inflation: how far each column repeats the others"),
        Text("At 1 a column is all its own; at 10, the others can predict 90% of it."),
    )
    return Chart(title, layout, marks)


def calibration(parts: dict[str, tuple[Array, Array]]) -> Chart:
    """Each part of the rows has its classes and its scores."""
    marks, binary = [line([0, 1], [0, 1], INK, HONEST, 1, "dot")], True
    for (name, (codes, scores)), colour in zip(parts.items(), (RUN, TEST), strict=False):
        found, binary = calibration_table(codes, scores), scores.ndim == 1
        x, y, low, high = (found[column].to_numpy() for column in ("predicted", "observed", "low", "high"))
        dots: Trace = {"mode": "lines+markers", "marker": {"color": colour, "size": 6}}
        marks += [error_bars(x, low, high, faded(colour, 0.5)), line(x, y, colour, name, 2, **dots, **hover(name))]
    said = Text("predicted probability") if binary else Text("how sure")
    seen = Text("share that are positive") if binary else Text("share that are right")
    title = Term(Text("Calibration"), Text("Whether things happen as often as the model says that they will."))
    return Chart(title, axes(said, seen, (-0.02, 1.02), (-0.02, 1.02)), marks)


def usual_checks(fit: Checked) -> list[Chart]:
    """Those that make sense for this fit."""
    problem, charts = fit.problem, []
    if len(problem.shape) == 1:
        charts.append(residuals_against_fit(fit))
    if np.isfinite(fit.column("studentised")).sum() > 2:
        if problem.loss.nat is None:
            charts.append(normal_quantiles(fit))
        charts.append(influence(fit))
    if len(problem.design.unit) > 1 and np.isfinite(problem.design.unit).any():
        charts.append(inflation(fit))
    return charts
