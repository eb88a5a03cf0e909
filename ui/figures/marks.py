"""Plotly's traces, from arrays."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from html import escape
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from numpy.typing import ArrayLike

from linear_playground.core.arrays import Array
from linear_playground.ui.language import shown

from .colours import INK, PAPER, class_colour, faded
from .terms import meaning_of

Trace = dict[str, Any]
CLASS_SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down", "star", "cross", "x")


def pack(values: ArrayLike, dtype: str = "f8") -> dict[str, Any]:
    """Plotly's binary form of an array. Unlike JSON, it can hold NaN."""
    array = np.ascontiguousarray(values, dtype=f"<{dtype}")
    return {"dtype": dtype, "bdata": b64encode(array.data).decode(), "shape": list(array.shape)}


def unpack(packed: dict[str, Any]) -> Array:
    return np.frombuffer(b64decode(packed["bdata"]), f"<{packed['dtype']}").reshape(packed["shape"])


def plain(text: str, most: int = 48) -> str:
    """A user's words for Plotly, which would read tags in them, or a hover template's fields."""
    text = shown(text)
    short = text if len(text) <= most else text[: most - 1] + "…"
    return escape(" ".join(short.split()), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def shortened(name: str, room: int) -> str:
    """Without its middle, since the levels of one column differ only at the end. A Chinese character counts twice."""
    name = shown(name)
    widths = [2 if east_asian_width(letter) in ("W", "F") else 1 for letter in name]
    if sum(widths) <= room:
        return name
    head = int((np.cumsum(widths) <= (room - 1) // 2).sum())
    tail = int((np.cumsum(widths[::-1]) <= room // 2).sum())
    return f"{name[:head]}…{name[-tail:]}"


def _scatter(x: ArrayLike, y: ArrayLike, name: str, **rest: Any) -> Trace:
    return {
        "type": "scatter",
        "x": pack(x),
        "y": pack(y),
        "hoverinfo": "skip",
        **({"name": name, "meaning": meaning_of(name)} if name else {}),
        **rest,
    }


def line(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", width: float = 2.5, dash: str = "solid", **rest: Any
) -> Trace:
    return _scatter(x, y, name, **{"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}} | rest)


def chained(lines: Sequence[tuple[ArrayLike, ArrayLike]]) -> tuple[ArrayLike, ArrayLike]:
    """Many lines as one, with a gap after each. One trace draws far faster than many."""
    x, y = (np.concatenate([np.append(line[axis], np.nan) for line in lines]) for axis in (0, 1))
    return x, y


def error_bars(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, name: str = "") -> Trace:
    ends = np.column_stack([np.asarray(low), np.asarray(high), np.full(np.size(low), np.nan)])
    return line(np.repeat(x, 3), ends.ravel(), colour, name, 2)


def band(x: Array, low: Array, high: Array, colour: str, alpha: float, name: str = "") -> Trace:
    return area(np.append(x, x[::-1]), np.append(low, high[::-1]), colour, alpha, name)


def markers(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", size: float = 7, symbol: str = "circle", **rest: Any
) -> Trace:
    return _scatter(x, y, name, mode="markers", marker={"color": colour, "size": size, "symbol": symbol}, **rest)


def edged(trace: Trace) -> Trace:
    """Marks that stand out from shading and from each other. An edge is slow to draw, so it is for still ones."""
    hollow = trace["marker"]["symbol"].endswith("-open")
    return trace | {"marker": trace["marker"] | {"line": {"width": 1.6} if hollow else {"width": 0.8, "color": PAPER}}}


def area(x: ArrayLike, y: ArrayLike, colour: str, alpha: float, name: str = "") -> Trace:
    return _scatter(x, y, name, mode="none", fill="toself", fillcolor=faded(colour, alpha))


def labels(x: ArrayLike, y: ArrayLike, texts: Sequence[str], size: float = 14, colour: str = INK) -> Trace:
    return _scatter(x, y, "", mode="text", text=list(texts), textfont={"color": colour, "size": size})


def hover(label: str = "") -> Trace:
    return {"hoverinfo": "all", "hovertemplate": f"%{{x:.5~g}}, %{{y:.5~g}}<extra>{plain(label)}</extra>"}


def class_markers(
    x: ArrayLike, y: ArrayLike, k: int, name: str = "", size: float = 7, hollow: bool = False, **rest: Any
) -> Trace:
    """Classes differ by shape as well as by colour. Test rows are hollow."""
    shape = CLASS_SHAPES[k % len(CLASS_SHAPES)]
    size *= 1 if shape in ("circle", "square") else 1.2  # the pointed shapes cover less
    return markers(x, y, class_colour(k), name, size, f"{shape}-open" if hollow else shape, **rest)


def point_size(points: int) -> float:
    return 11 if points <= 40 else 8.5 if points <= 200 else 7.5 if points <= 600 else 5.5
