"""The loss landscape as a surface that can be turned."""

import numpy as np

from linear_playground.core.words import Text

from .chart import Chart
from .colours import GREY, LOW_LOSS, RUN
from .marks import line, pack, plain
from .scenes.trained import TrainedScene
from .surface import surface_of
from .terms import LOSS, Term, noted

FROM_ABOVE = {"eye": {"x": 1.45, "y": -1.3, "z": 1.35}}  # so that the near wall does not hide the valley's floor


def landscape_3d(scene: TrainedScene) -> Chart:
    history = scene.history
    surface = surface_of(history)
    columns, rows = (
        np.abs(values - np.mean(span)) <= 1.3 * np.ptp(span) / 2
        for values, span in zip((surface.x, surface.y), surface.spans, strict=True)
    )
    x, y, z = surface.x[columns], surface.y[rows], surface.loss[np.ix_(rows, columns)]
    across, up = surface.path(history.scaled)
    inside = (across >= x[0]) & (across <= x[-1]) & (up >= y[0]) & (up <= y[-1])
    # With more weights than two, the path runs above the slice. Its highest steps would squash the surface flat.
    ceiling = max(z.max() + np.ptp(z), min(history.objective[0], np.median(history.objective)))
    height = np.where(inside & (history.objective <= ceiling), history.objective, np.nan)
    # Faint, and with level lines to show its shape, since the path lies in it or under it.
    sheet = {
        "type": "surface",
        "x": pack(x),
        "y": pack(y),
        "z": pack(z),
        "opacity": 0.5,
        "showscale": False,
        "colorscale": [[0, LOW_LOSS], [1, "#d6e6fa"]],
        "contours": {"z": {"show": True, "color": GREY, "highlight": False}},
    }
    across, up = (np.where(np.isnan(height), np.nan, values) for values in (across, up))
    name = Term(Text("path, at its own loss"), Text("The weights after each step, each as high as its loss."))
    path = line(across, up, RUN, name, 7, z=pack(height)) | {
        "type": "scatter3d",
        "mode": "lines+markers",
        "marker": {"color": RUN, "size": 3},
    }
    titles = {
        f"{axis}axis": {"title": {"text": plain(name, 24)}}
        for axis, name in zip("xyz", (*surface.names, LOSS), strict=True)
    }
    title = Term(Text("The landscape in 3-D"), Text("The loss for each pair of weights, as a height: drag to turn it."))
    return Chart(noted(title, *surface.notes), {"scene": titles | {"camera": FROM_ABOVE}}, [sheet, path])
