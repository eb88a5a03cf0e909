"""What a link shows, as plain data. `released.json` holds this for commit 1323e09, the first release."""

import re
from html import unescape

import numpy as np

from tests.headless import App, values


def _tables(app):
    """Each table's rows by their headings. A time is not repeatable, so that column is left out."""
    found = []
    for table in re.findall(r"<table>.*?</table>", app.text, re.DOTALL):
        head, *rows = (
            [unescape(cell) for cell in re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row)]
            for row in table.split("</tr>")[:-1]
        )
        found += [
            " | ".join(c for name, c in zip(head, row, strict=True) if name != "milliseconds") for row in rows[:12]
        ]
    return found


def _pins(app):
    """The middle of each pinned run's line on the main chart."""
    traces = [trace for trace in app.stage["charts"][0]["run"] if trace.get("name", "").startswith("pinned")]
    lines = ([values(trace[axis]) for axis in "xy"] for trace in traces)
    return [[float(f"{(np.nanmin(v) + np.nanmax(v)) / 2:.3g}") for v in line] for line in lines if len(line[0])]


def shown(link, steps=0):
    """With `steps`, after that many of a lesson's buttons, in order."""
    app = App(link)
    for place in range(steps):
        app.take(place)
    if link.startswith("/data"):
        return {"rows": re.findall(r"[\d,]+ training and [\d,]+ test rows", app.text)}
    if link.startswith("/compare"):
        texts = [text for chart in app.stage["charts"] for trace in chart["still"] for text in trace.get("text", ())]
        return {"tables": _tables(app), "cells": texts}
    return {
        "equation": app.stage["equation"],
        "readout": {name: value for name, value, _ in app.stage["readout"]},
        "sliders": {slider["name"]: slider["value"] for slider in app.stage["sliders"]},
        "pins": _pins(app),
        "tables": _tables(app) + _tables(app.tab("Coefficients")),
    }
