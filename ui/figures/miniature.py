"""A still chart as a small SVG picture, without axes or words. Plotly would take seconds over a page of them."""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from linear_playground.core.arrays import Array, spread_out

from .axes import Span
from .chart import Chart
from .colours import GREY, PAPER
from .marks import Trace, unpack

WIDTH, HEIGHT = 480, 288  # large enough for whole numbers to do as coordinates
MOST_MARKS = 500  # of all traces together
DASHES = {"dash": "12 8", "dot": "3 7", "dashdot": "12 6 3 6"}


def miniature(chart: Chart) -> str:
    """The address of a picture of the chart's still layer. Both of its axes need a range."""
    frame = _Frame.of(chart.layout)
    marks = sum(len(unpack(trace["x"])) for trace in chart.still if trace.get("mode") == "markers")
    shapes = "".join(_shape(frame, trace, min(1, MOST_MARKS / max(marks, 1))) for trace in chart.still)
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" fill="none">{shapes}</svg>'
    return _address("image/svg+xml", svg.encode())


@dataclass(frozen=True)
class _Frame:
    x: Span
    y: Span

    @classmethod
    def of(cls, layout: dict[str, Any]) -> "_Frame":
        x, y = (np.array(layout[axis]["range"]) for axis in ("xaxis", "yaxis"))
        if "scaleanchor" in layout["yaxis"]:  # squares stay square, and right angles right
            stretch = np.ptp(y) * layout["yaxis"].get("scaleratio", 1) / HEIGHT / (np.ptp(x) / WIDTH)
            x, y = x.mean() + (x - x.mean()) * max(stretch, 1), y.mean() + (y - y.mean()) * max(1 / stretch, 1)
        return cls((x[0], x[1]), (y[0], y[1]))

    def place(self, x: Array, y: Array) -> Array:
        """(n, 2) in the picture."""
        across, up = (x - self.x[0]) / (self.x[1] - self.x[0]), (y - self.y[0]) / (self.y[1] - self.y[0])
        return np.column_stack([WIDTH * across, HEIGHT * (1 - up)])


def _shape(frame: _Frame, trace: Trace, share: float) -> str:
    if trace["type"] == "heatmap":
        return _shading(frame, trace)
    if trace["type"] != "scatter" or trace["mode"] == "text":
        return ""
    points = frame.place(unpack(trace["x"]), unpack(trace["y"]))
    if trace["mode"] == "markers":
        return _marks(points, trace["marker"], share)
    pen = trace.get("line", {})
    return (
        f'<path d="{_outline(points)}" fill="{_colour(trace["fillcolor"]) if "fillcolor" in trace else "none"}" '
        f'stroke="{_colour(pen.get("color"))}" stroke-width="{1.4 * pen.get("width", 0):g}" '
        f'stroke-dasharray="{DASHES.get(pen.get("dash"), "none")}" stroke-linejoin="round"/>'
    )


def _outline(points: Array) -> str:
    """A gap lifts the pen."""
    moves, last = [], None
    for x, y in points:
        here = f"{x:.0f} {y:.0f}" if np.isfinite(x + y) else None
        if here and here != last:
            moves.append(f" {here}" if last else f"M{here}")
        last = here
    return "".join(moves)


def _marks(points: Array, marker: dict[str, Any], share: float) -> str:
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return ""
    points, radius = points[spread_out(len(points), int(np.ceil(share * len(points))))], 0.6 * np.mean(marker["size"])
    colour = _colour(marker["color"])
    paint = f'stroke="{colour}" stroke-width="1.5"' if "open" in str(marker.get("symbol")) else f'fill="{colour}"'
    circles = "".join(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.0f}"/>' for x, y in points)
    return f"<g {paint}>{circles}</g>"


def _shading(frame: _Frame, trace: Trace) -> str:
    z = unpack(trace["z"]).astype(float)
    low, high = trace.get("zmin", np.nanmin(z)), trace.get("zmax", np.nanmax(z))
    stops, colours = zip(*trace["colorscale"], strict=True)
    channels = np.array([ImageColor.getcolor(_colour(colour), "RGBA") for colour in colours]).T
    pixels = np.dstack([np.interp(np.nan_to_num((z - low) / (high - low)), stops, channel) for channel in channels])
    pixels[np.isnan(z)] = 0
    x, y = (
        trace.get(f"{axis}0", 0) + trace.get(f"d{axis}", 1) * np.array([-0.5, cells - 0.5])
        for axis, cells in zip("xy", z.shape[::-1], strict=True)
    )
    (left, first), (right, last) = frame.place(x, y)
    file = BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG")
    return (
        f'<image href="{_address("image/png", file.getvalue())}" width="1" height="1" preserveAspectRatio="none" '
        f'transform="matrix({right - left:g} 0 0 {last - first:g} {left:g} {first:g})"/>'
    )


def _colour(colour: object) -> str:
    """A picture cannot ask the page for its theme, and grey shows on both."""
    if colour == PAPER:
        return "#ffffff99"
    return colour if isinstance(colour, str) and colour.startswith("#") else GREY


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
