"""What a classifier decides: the confusion matrix, and the ROC and precision–recall curves."""

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import Ranking, ranking
from linear_playground.core.words import Text

from .axes import axes, ticks
from .chart import Chart
from .colours import GREY, RUN, TEST, TRUTH, WRONG
from .marks import Trace, area, hover, labels, line, markers
from .scenes.base import Scene
from .terms import Term

UNIT = (-0.02, 1.02)
ROC = Text("At each threshold, the share of positives found against the share of false alarms: top left is best.")
ROC_AREA = Text("The chance that a positive row scores higher than a negative one: 0.5 is guessing, 1 is perfect.")
PRECISION_AREA = Text("The mean precision over all thresholds: 1 is perfect.")
GUESSING = Term(Text("guessing"), Text("The curve of a model that knows nothing."))
THIS_THRESHOLD = Term(Text("this threshold"), Text("Where your threshold puts the model on the curve."))


def part_name(test: bool) -> Text:
    return Text("test rows") if test else Text("training rows")


def confusion_chart(scene: Scene) -> Chart:
    names = scene.data.class_names
    true, predicted = np.divmod(np.arange(len(names) ** 2), len(names))
    corners = np.array([[-1, 1, 1, -1, np.nan], [-1, -1, 1, 1, np.nan]])

    def now(scene: Scene, epoch: int) -> list[Trace]:
        counts = scene.outcomes(scene.has_test, epoch)[2].ravel()
        half = 0.48 * np.sqrt(counts / max(np.bincount(scene.part(scene.has_test)[1]).max(), 1))
        x, y = predicted[:, None] + half[:, None] * corners[0], true[:, None] + half[:, None] * corners[1]
        boxes = [
            area(x[some].ravel(), y[some].ravel(), colour, 0.3)
            for some, colour in ((true == predicted, TRUTH), ((true != predicted) & (counts > 0), WRONG))
        ]
        shown = (counts > 0) | (len(names) <= 4)
        if len(names) > 12:
            return boxes
        size = 15 if len(names) <= 4 else 9
        return [*boxes, labels(predicted[shown], true[shown], [f"{c:,}" for c in counts[shown]], size)]

    span = (-0.5, len(names) - 0.5)
    layout = axes(Text("predicted"), Text("true", "class"), span, span[::-1], **ticks(names))
    layout["xaxis"] |= ticks(names)
    title = Term(
        Text("Confusion matrix, {rows}", rows=part_name(scene.has_test)),
        Text("How many rows of each true class got each prediction: green is right, red is wrong."),
    )
    return Chart(title, layout, now=now)


def curve(x: Array, y: Array, colour: str, name: str, **style: object) -> Trace:
    """At most 300 of a ranking's corners, which is all that a chart can show."""
    some = np.unique(np.linspace(0, len(x) - 1, 300).astype(int))
    return line(x[some], y[some], colour, name) | style


def roc_layout() -> dict[str, object]:
    return axes(Text("false positive rate"), Text("recall"), UNIT, UNIT)


CHANCE = line([0, 1], [0, 1], GREY, GUESSING, 1, "dot")


def _roc(scene: Scene, epoch: int | None, colour: str, named: bool) -> list[Trace]:
    """The curve, and the point on it that the threshold gives. Nothing where the rows are all of one class."""
    y, scores, counts = scene.outcomes(scene.has_test, epoch)
    ranked = ranking(y == 1, scores)
    if ranked is None:
        return []
    rates = counts[:, 1] / counts.sum(axis=1)
    name = Term(Text("area {area:.3f}", area=ranked.roc_area), ROC_AREA) if named else ""
    return [
        curve(ranked.false_positive_rate, ranked.recall, colour, name),
        markers(rates[:1], rates[1:], colour, THIS_THRESHOLD if named else "", 12 if named else 9),
    ]


def live_roc(scene: Scene) -> Chart:
    pinned = [trace for o in scene.overlays for trace in _roc(o.scene, None, o.colour, named=False)]

    def now(scene: Scene, epoch: int) -> list[Trace]:
        marks = _roc(scene, epoch, RUN, named=True)
        return marks or [labels([0.5], [0.75], [Text("these rows are all of one class")])]

    return Chart(
        Term(Text("ROC curve, {rows}", rows=part_name(scene.has_test)), ROC), roc_layout(), [CHANCE, *pinned], now=now
    )


def _with_area(part: str, area: float, meaning: str) -> Term:
    return Term(Text("{part}, area {area:.3f}", part=part, area=area), meaning)


def ranking_charts(parts: dict[str, tuple[Ranking, Array]]) -> list[Chart]:
    """For "train" and "test": each one's ranking and its confusion matrix at the threshold."""
    roc, precision = [CHANCE], []
    for (name, (ranked, counts)), colour in zip(parts.items(), (RUN, TEST), strict=False):
        rates, claimed = counts[:, 1] / counts.sum(axis=1), counts[:, 1].sum()
        roc += [
            curve(
                ranked.false_positive_rate,
                ranked.recall,
                colour,
                _with_area(name, ranked.roc_area, ROC_AREA),
                **hover(name),
            ),
            markers(rates[:1], rates[1:], colour, size=11),
        ]
        precision += [
            curve(
                ranked.recall,
                ranked.precision,
                colour,
                _with_area(name, ranked.average_precision, PRECISION_AREA),
                **hover(name),
            ),
            markers(rates[1:], [counts[1, 1] / claimed if claimed else np.nan], colour, size=11),
        ]
    title = Term(
        Text("Precision against recall"),
        Text("The more of the positives are found, the fewer of the alarms tend to be right."),
    )
    return [
        Chart(Term(Text("ROC curve; the dot is this threshold"), ROC), roc_layout(), roc),
        Chart(title, axes(Text("recall"), Text("precision"), UNIT, UNIT), precision),
    ]
