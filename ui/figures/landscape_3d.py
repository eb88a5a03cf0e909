"""The loss landscape as a surface that can be turned."""

import numpy as np

from .chart import RUN, Chart, line, pack, plain
from .curves import history_of
from .landscape import surface_of
from .scene import Scene


def landscape_3d(scene: Scene) -> Chart:
    history = history_of(scene)
    surface = surface_of(history)
    columns, rows = (
        np.abs(values - np.mean(span)) <= 1.3 * np.ptp(span) / 2
        for values, span in zip((surface.x, surface.y), surface.spans, strict=True)
    )
    x, y, z = surface.x[columns], surface.y[rows], surface.loss[np.ix_(rows, columns)]
    across, up = surface.path(history.scaled)
    seen = (across >= x[0]) & (across <= x[-1]) & (up >= y[0]) & (up <= y[-1]) & (history.objective <= z.max())
    sheet = {
        "type": "surface",
        "x": pack(x),
        "y": pack(y),
        "z": pack(z),
        "opacity": 0.7,
        "showscale": False,
        "colorscale": "Cividis",
    }
    path = line(across[seen], up[seen], RUN, "path, at its own loss", 6, z=pack(history.objective[seen])) | {
        "type": "scatter3d"
    }
    titles = {
        f"{axis}axis": {"title": {"text": plain(name, 24)}}
        for axis, name in zip("xyz", (*surface.names, "loss"), strict=True)
    }
    return Chart(f"The landscape in 3-D{surface.note}", {"scene": titles}, [sheet, path])
