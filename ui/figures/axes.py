"""Axes, and keeping marks within reach of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linear_playground.core.arrays import Array

from .marks import plain, shortened

Span = tuple[float, float]
HEADROOM = 0.12
REACH = 1e4  # how many axes' lengths away a browser still draws a mark in the right place


def span_of(values: ArrayLike, margin: float = 0.06) -> Span:
    low, high = float(np.min(values)), float(np.max(values))
    room = (high - low) * margin or max(1.0, abs(low) * 1e-3)
    return low - room, high + room


def axes(x_title: str, y_title: str, x: Span | None = None, y: Span | None = None, **y_axis: Any) -> dict[str, Any]:
    def axis(title: str, span: Span | None) -> dict[str, Any]:
        return {"title": {"text": plain(title)}} | ({"range": [float(end) for end in span]} if span else {})

    return {"xaxis": axis(x_title, x), "yaxis": axis(y_title, y) | y_axis}


def no_axes(x: Span, y: Span, **y_axis: Any) -> dict[str, Any]:
    return {name: axis | {"visible": False} for name, axis in axes("", "", x, y, **y_axis).items()}


def ticks(labels: Sequence[str]) -> dict[str, Any]:
    """An axis whose whole numbers stand for labels."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [plain(shortened(label, 14)) for label in labels],
        "zeroline": False,
        "showgrid": False,
    }


def holding(span: Span, values: Array) -> Span:
    """The span, widened on each side where values lie beyond it."""
    room = 0.04 * (span[1] - span[0])
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    return float(low - room if low < span[0] else span[0]), float(high + room if high > span[1] else span[1])


def roomier(before: Span, needed: Span) -> Span:
    """An axis in a drag. It only widens, or more noise would look like none; and by enough to last a few moves."""
    (low, high), room = needed, HEADROOM * (needed[1] - needed[0])
    return low - room if low < before[0] else before[0], high + room if high > before[1] else before[1]


def within(values: ArrayLike, span: Span) -> Array:
    """Separate marks kept within reach, as a run that blows up needs. It would bend a line between them."""
    reach = REACH * (span[1] - span[0])
    return np.asarray(np.clip(values, span[0] - reach, span[1] + reach))


def curve_within(x: Array, y: Array, span: Span) -> tuple[Array, Array]:
    """A curve y(x) kept within reach. It gains a corner wherever it leaves or returns, so what shows is unbent."""
    kept = within(y, span)
    if (kept == y).all():
        return x, y
    rising = np.sign(np.diff(y))
    corners = [(np.arange(len(x)), x, kept)]  # each one's place in the order, its x and its y
    for side, edge in zip((-1, 1), within([-np.inf, np.inf], span), strict=True):
        k = np.flatnonzero((y[:-1] > edge) != (y[1:] > edge))
        share = (edge - y[k]) / (y[k + 1] - y[k])
        corners.append((k + 0.5 + 0.25 * side * rising[k], x[k] + share * (x[k + 1] - x[k]), np.full(len(k), edge)))
    places, xs, ys = (np.concatenate(parts) for parts in zip(*corners, strict=True))
    order = np.argsort(places)
    return xs[order], ys[order]


def path_within(points: Array, centre: Array, spans: tuple[Span, Span]) -> Array:
    """Points (n, 2) kept within reach. A far one is drawn in toward the centre, so that its direction stays."""
    offsets = points - centre
    excess = np.abs(offsets / (REACH * np.diff(spans).ravel())).max(axis=1, keepdims=True)
    return np.where(excess > 1, centre + offsets / np.maximum(excess, 1), points)
