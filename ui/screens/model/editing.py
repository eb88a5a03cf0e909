"""What the pointer does on the main chart: add, move and erase points."""

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.data import drawing
from linear_playground.ui.data.drawing import MOST_POINTS
from linear_playground.ui.figures.chart import Chart, axes, class_markers, hover
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import switch


def tool_of(visit: Visit) -> str:
    settings = visit.settings()
    tool, empty = str(settings["tool"] or ""), settings["data"] == "drawn" and not len(visit.drawing.points)
    return "add 0" if empty and not tool.startswith("add") else tool


def tool_switches(visit: Visit, data: Dataset | None, classes: bool) -> list[Json]:
    """`data` is None on a canvas that has too few points for a model."""
    tool, drawn = tool_of(visit), visit.settings()["data"] == "drawn"
    if data is not None and not drawing.can_edit(data):
        return []
    if not tool and data is not None:
        return [switch("tool", tool, [("move", "Edit points")], 0)]
    names = (visit.drawing.classes if drawn or data is None else data.class_names) if classes else ["Add"]
    adding = [(f"add {k}", f"+ {name}" if classes else name) for k, name in enumerate(names)]
    undo = [("undo", "Undo")] * bool(drawn and visit.undo)
    return [
        switch(
            "tool",
            tool,
            [*adding, ("move", "Move"), ("erase", "Erase"), *undo, *[("", "Done")] * (data is not None)],
            0,
        )
    ]


def canvas(visit: Visit, classes: bool) -> Chart:
    sketch = visit.drawing
    x, y, k, _ = sketch.points.T
    groups = enumerate(sketch.classes) if classes else [(0, "")]
    dots = [
        class_markers(x[rows], y[rows], place, name, 11, **hover())
        for place, name in groups
        for rows in [(k == place) | (not classes)]
    ]
    title = "Click to add points of two classes" if classes else "Click to add at least two points"
    return Chart(title, axes(*sketch.names[:2], *sketch.spans), dots, pointer="drag")


def undo(visit: Visit) -> None:
    if visit.undo:
        visit.drawing, visit.held = visit.undo.pop(), None


def point_at(visit: Visit, event: Json, data: Dataset | None, chart: Chart) -> None:
    """Follow one pointer event. The first edit of any other data set turns it into a drawing."""
    x, y, tool = float(event["x"]), float(event["y"]), tool_of(visit)
    if event["phase"] != "down":
        if visit.held is not None and event["phase"] == "move":
            visit.drawing = visit.drawing.moved(visit.held, x, y)
        if event["phase"] == "up":
            visit.held = None
        return
    settings, sketch = visit.settings(), visit.drawing
    if settings["data"] != "drawn":
        if data is None or not drawing.can_edit(data):
            return
        sketch = drawing.copy_of(data, (tuple(chart.layout["xaxis"]["range"]), tuple(chart.layout["yaxis"]["range"])))
    row = sketch.nearest(x, y, event["pixel"])
    k = tool.removeprefix("add ")
    adding = k.isdecimal() and int(k) < len(sketch.classes) and len(sketch.points) < MOST_POINTS
    if row is None and not adding:
        return
    if settings["data"] != "drawn":
        visit.replace_drawing(sketch)
        visit.change(data="drawn")
        visit.change(
            **{
                name: settings[name]
                for name in ("scale", "epochs", "degree", "pins", "threshold", "angle", "start", "priors")
            }
        )
    visit.change(tool=tool)
    if adding:
        visit.replace_drawing(sketch.added(x, y, int(k)))
        visit.held = None if data is None else len(sketch.points)  # the chart moves as a first model appears
    elif row is not None:
        visit.replace_drawing(sketch.without(row) if tool == "erase" else sketch)
        visit.held = None if tool == "erase" else row
