"""A chart as one ordinary Plotly figure, for a report or a notebook."""

import re
from typing import Any

import numpy as np

from linear_playground.ui.language import shown

from .chart import Chart
from .colours import INK, PAPER
from .marks import plain, unpack

BLACK = "#262730"


def _ordinary(value: Any, key: str = "") -> Any:
    """With arrays as lists, a gap as None, and colours as Plotly's own checks want them."""
    if isinstance(value, dict) and "bdata" in value:
        array = unpack(value)
        return np.where(np.isfinite(array), array.astype(object), np.array(None)).tolist()
    if isinstance(value, dict):
        return {name: _ordinary(item, name) for name, item in value.items() if name not in ("meta", "meaning")}
    if isinstance(value, list | tuple):
        return [_ordinary(item, key) for item in value]
    if isinstance(value, str) and "color" in key and re.fullmatch(r"#[0-9a-f]{8}", value):
        red, green, blue, alpha = bytes.fromhex(value[1:])
        return f"rgba({red},{green},{blue},{alpha / 255:.3f})"
    if isinstance(value, str) and value in (INK, PAPER) and "color" in key:
        return BLACK if value == INK else "white"
    if isinstance(value, str):
        return str(shown(value))
    return value.item() if isinstance(value, np.generic) else value


def as_figure(chart: Chart) -> dict[str, Any]:
    """Of its still marks: freeze a chart that moves first."""
    named = [
        trace | {"name": plain(trace.get("name", "")), "showlegend": bool(trace.get("name"))} for trace in chart.still
    ]
    layout = _ordinary(chart.layout)
    for axis in ("xaxis", "yaxis") if "xaxis" in layout else ():
        layout[axis] = {"automargin": True, "gridcolor": "#e9e9e9", "zerolinecolor": "#cccccc"} | layout[axis]
    look = {
        "title": {"text": plain(chart.title, 90), "font": {"size": 14}, "x": 0, "xref": "paper"},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "margin": {"l": 50, "r": 15, "t": 40, "b": 45},
        "plot_bgcolor": "white",
        "font": {"color": BLACK},
    }
    return {"data": _ordinary(named), "layout": look | layout}
