"""What the pointer does on the main chart: add, move and erase points."""

from dataclasses import dataclass, field

import numpy as np

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.data.drawing import MOST_POINTS, copy_of, has_own_axes
from linear_playground.ui.figures.axes import axes, holding
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.marks import class_markers, hover
from linear_playground.ui.figures.terms import Term, class_term
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import switch


@dataclass(frozen=True)
class Tools:
    """The buttons above the main chart."""

    switches: list[Json] = field(default_factory=list)
    in_hand: str = ""  # what the pointer does; nothing, where this is empty
    status: str = ""


def tools(visit: Visit, data: Dataset | None) -> Tools:
    """`data` is None on a canvas that has too few points for a model."""
    settings, canvas = visit.settings(), visit.canvas
    tool, drawn = str(settings["tool"] or ""), settings["data"] == "drawn"

    def offer(*options: tuple[str, str]) -> list[Json]:
        return [switch("tool", tool, options, 0)]

    if data is None:
        tool = tool if tool.startswith("add") or (tool and not canvas.is_empty) else "add 0"
    elif not has_own_axes(data):
        return Tools()
    elif not tool:
        return Tools(offer(("move", Text("Edit points"))))
    elif (rows := len(data.y_train) + len(data.y_test)) > MOST_POINTS:
        return Tools(
            offer(("", Text("Done"))),
            status=Text("Only {most} points can be edited, not {rows}", most=MOST_POINTS, rows=rows),
        )
    elif not (drawn or canvas.is_empty or canvas.may_replace):
        choices = offer(("replace", Text("Replace it")), ("", Text("Keep it")))
        return Tools(choices, status=Text("Editing these replaces your drawing"))

    if visit.choices.page.task == "regression":
        options: list[tuple[str, str]] = [("add 0", Text("Add"))]
    else:
        names = canvas.drawing.classes if drawn or data is None else data.class_names
        options = [(f"add {k}", f"+ {name}") for k, name in enumerate(names)]
    options += [("move", Text("Move")), ("erase", Text("Erase"))]
    if drawn and canvas.earlier:
        options.append(("undo", Text("Undo")))
    if data is not None:
        options.append(("", Text("Done")))
    full = tool.startswith("add") and drawn and len(canvas.drawing.points) >= MOST_POINTS
    return Tools(offer(*options), tool, Text("A drawing holds at most {most} points", most=MOST_POINTS) if full else "")


def pick(visit: Visit, tool: str) -> None:
    if tool == "undo":
        visit.canvas.undo()
    elif tool == "replace":
        visit.canvas.may_replace = True
    else:
        visit.choices.change(tool=tool)


def blank_chart(visit: Visit, tool: str) -> Chart:
    """The drawing alone, while it has too few points for a model."""
    drawing, classes = visit.canvas.drawing, visit.choices.page.task == "classification"
    x, y, k, _ = drawing.points.T
    groups = [(look, name, k == look) for look, name in enumerate(drawing.classes)] if classes else [(0, "", k >= 0)]
    dots = [
        class_markers(x[rows], y[rows], look, name and class_term(name), 11, **hover()) for look, name, rows in groups
    ]
    if tool.startswith("add"):
        title = Text("Click to add points of two classes") if classes else Text("Click to add at least two points")
    else:
        title = Text("A model needs points of two classes") if classes else Text("A model needs at least two points")
    still = np.arange(len(x)) != visit.canvas.held
    spans = holding(drawing.spans[0], x[still]), holding(drawing.spans[1], y[still])
    meaning = Text("A model is fitted to your points as soon as there are enough.")
    return Chart(Term(title, meaning), axes(*drawing.names[:2], *spans), dots, pointer="drag")


def point_at(visit: Visit, event: Json, data: Dataset | None, chart: Chart) -> None:
    """Follow one pointer event. The first edit of any other data set turns it into a drawing."""
    x, y, canvas = float(event["x"]), float(event["y"]), visit.canvas
    if event["phase"] != "down":
        if canvas.held is not None and event["phase"] == "move":
            canvas.drawing = canvas.drawing.moved(canvas.held, x, y)
        if event["phase"] == "up":
            canvas.held = None
        return
    tool, drawing, drawn = tools(visit, data).in_hand, canvas.drawing, visit.settings()["data"] == "drawn"
    if not tool or chart.pointer != "drag":
        return
    if data is not None and not drawn:
        drawing = copy_of(data, (tuple(chart.layout["xaxis"]["range"]), tuple(chart.layout["yaxis"]["range"])))
    k = tool.removeprefix("add ")
    adding = k.isdecimal() and int(k) < len(drawing.classes) and len(drawing.points) < MOST_POINTS
    row = len(drawing.points) if adding else drawing.nearest(x, y, event["pixel"])
    if row is None:
        return
    if not drawn:
        canvas.replace(drawing)
        visit.choices.turn_into_drawing()
    visit.choices.change(tool=tool)
    if adding:
        canvas.replace(drawing.added(x, y, int(k)))
        canvas.held = None if data is None else row  # the chart moves as a first model appears
    else:
        canvas.replace(drawing.without(row) if tool == "erase" else drawing)
        canvas.held = None if tool == "erase" else row
