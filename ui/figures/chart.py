"""A chart, and the marks and colours that all charts are made of."""

import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linear_playground.core.lazy import lazy

Trace = dict[str, Any]
Span = tuple[float, float]

# Colour-blind safe, and readable on white and on black. The browser turns INK into the theme's text colour.
INK, RUN, TEST, WRONG, TRUTH, GREY = "INK", "#8a63e8", "#00a3a3", "#d55e00", "#009e73", "#8c8c8c"
PINS = ("#cc79a7", "#56b4e9", "#a68b00", "#8c8c8c")
CLASS_COLOURS = (
    "#1f86d1",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#b5a800",
    "#8a63e8",
    "#8c8c8c",
    "#a0623a",
)
CLASS_SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down", "star", "cross", "x")


def _nothing(*_: Any) -> list[Trace]:
    return []


@dataclass(frozen=True)
class Chart:
    """The layout and the still traces are kept all through a drag, so axes hold still.

    `run(scene)` gives the marks that change with a run, and `now(scene, epoch)` those that change during it.
    Both are called with newer scenes than the one that the chart was made from.
    """

    title: str
    layout: dict[str, Any]
    still: Sequence[Trace] = ()
    run: Callable[[Any], list[Trace]] = _nothing
    now: Callable[[Any, int], list[Trace]] = _nothing
    under: bool = False  # draw the moving marks beneath the still ones
    timed: bool = False  # the x axis is the epoch, and all the moving marks are in `run`
    pointer: str = ""  # "click" or "drag", to have the pointer reported
    watch: Sequence[str] = ()  # settings that the still part must follow even during a drag

    @lazy
    def key(self) -> str:
        return blake2b(json.dumps([self.layout, self.still]).encode(), digest_size=8).hexdigest()

    def frozen(self, scene: Any, title: str | None = None, bare: bool = False) -> "Chart":
        """The end of the run as one still layer. Bare, it has no axes and no legend."""
        moving = self.run(scene) + self.now(scene, scene.last)
        traces, layout = [*moving, *self.still] if self.under else [*self.still, *moving], self.layout
        if bare:
            traces = [trace | {"name": ""} for trace in traces]
            layout = {name: axis | {"visible": False, "fixedrange": True} for name, axis in layout.items()}
        return Chart(self.title if title is None else title, layout, traces)


def pack(values: ArrayLike, dtype: str = "f8") -> dict[str, Any]:
    """Plotly's binary form of an array. Unlike JSON, it can hold NaN."""
    array = np.ascontiguousarray(values, dtype=f"<{dtype}")
    return {"dtype": dtype, "bdata": b64encode(array.data).decode(), "shape": list(array.shape)}


def plain(text: str, most: int = 48) -> str:
    """A user's words for Plotly, which would read tags in them, or a hover template's fields."""
    short = text if len(text) <= most else text[: most - 1] + "…"
    return escape(" ".join(short.split()), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def span_of(values: ArrayLike, margin: float = 0.06) -> Span:
    low, high = float(np.min(values)), float(np.max(values))
    room = (high - low) * margin or max(1.0, abs(low) * 1e-3)
    return low - room, high + room


def axes(x_title: str, y_title: str, x: Span | None = None, y: Span | None = None, **y_axis: Any) -> dict[str, Any]:
    def axis(title: str, span: Span | None) -> dict[str, Any]:
        return {"title": {"text": plain(title)}} | ({"range": [float(end) for end in span]} if span else {})

    return {"xaxis": axis(x_title, x), "yaxis": axis(y_title, y) | y_axis}


def ticks(labels: Sequence[str]) -> dict[str, Any]:
    """An axis whose whole numbers stand for labels."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [plain(label, 14) for label in labels],
        "zeroline": False,
        "showgrid": False,
    }


def _scatter(x: ArrayLike, y: ArrayLike, name: str, **rest: Any) -> Trace:
    return {
        "type": "scatter",
        "x": pack(x),
        "y": pack(y),
        "hoverinfo": "skip",
        **({"name": name} if name else {}),
        **rest,
    }


def line(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", width: float = 2.5, dash: str = "solid", **rest: Any
) -> Trace:
    return _scatter(x, y, name, **{"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}} | rest)


def markers(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", size: float = 7, symbol: str = "circle", **rest: Any
) -> Trace:
    return _scatter(x, y, name, mode="markers", marker={"color": colour, "size": size, "symbol": symbol}, **rest)


def area(x: ArrayLike, y: ArrayLike, colour: str, alpha: float, name: str = "") -> Trace:
    return _scatter(x, y, name, mode="none", fill="toself", fillcolor=faded(colour, alpha))


def labels(x: ArrayLike, y: ArrayLike, texts: Sequence[str], size: float = 14) -> Trace:
    return _scatter(x, y, "", mode="text", text=list(texts), textfont={"color": INK, "size": size})


def hover(label: str = "") -> Trace:
    return {"hoverinfo": "all", "hovertemplate": f"%{{x:.5~g}}, %{{y:.5~g}}<extra>{plain(label)}</extra>"}


def faded(colour: str, alpha: float) -> str:
    return f"{colour}{round(alpha * 255):02x}"


def class_colour(k: int) -> str:
    return CLASS_COLOURS[k % len(CLASS_COLOURS)]


def class_markers(
    x: ArrayLike, y: ArrayLike, k: int, name: str = "", size: float = 7, hollow: bool = False, **rest: Any
) -> Trace:
    """Classes differ by shape as well as by colour. Test rows are hollow."""
    return markers(x, y, class_colour(k), name, size, CLASS_SHAPES[k % len(CLASS_SHAPES)] + "-open" * hollow, **rest)


def point_size(points: int) -> float:
    return 11 if points <= 40 else 8 if points <= 200 else 6.5 if points <= 600 else 5


def within(values: ArrayLike, span: Span) -> Any:
    """Values kept near enough to the axes for a browser to draw them, as a run that blows up needs."""
    reach = 1e4 * (span[1] - span[0])
    return np.clip(values, span[0] - reach, span[1] + reach)
