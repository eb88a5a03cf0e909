"""The final loss over learning rates and batch sizes."""

from collections.abc import Mapping, Sequence

import numpy as np

from linear_playground.core.words import Text, figure

from .axes import axes, ticks
from .chart import Chart
from .colours import LOW_LOSS, WRONG, faded
from .marks import labels, markers, pack
from .terms import Term


def sweep(
    etas: Sequence[float], batches: Sequence[int], cells: Mapping[tuple[float, int], float], baseline: float
) -> Chart:
    """Colour runs from the best loss found (strong) to that of knowing nothing (none)."""
    grid = np.array([[cells.get((eta, batch), np.inf) for eta in etas] for batch in batches])
    done, best = np.isfinite(grid), min((loss for loss in cells.values() if np.isfinite(loss)), default=0.0)
    room = max(baseline - best, 0.05 * baseline) or 1.0
    closeness = np.where(done, -np.log10(np.clip((np.where(done, grid, 0) - best) / room, 1e-3, 1)), np.nan)
    heat = {
        "type": "heatmap",
        "z": pack(closeness),
        "zmin": 0,
        "zmax": 3,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
        "hoverinfo": "skip",
        "colorscale": [[0, faded(LOW_LOSS, 0.05)], [1, faded(LOW_LOSS, 0.75)]],
    }
    (rows, columns), (lost_rows, lost_columns) = np.nonzero(done), np.nonzero(np.isnan(grid))
    still = [
        heat,
        labels(columns, rows, [figure(loss) for loss in grid[done]], 13),
        markers(
            lost_columns,
            lost_rows,
            WRONG,
            Term(Text("diverged"), Text("The steps were so big that the loss blew up.")),
            14,
            "x",
        ),
    ]
    layout = axes(
        Text("learning rate η"),
        Text("batch size"),
        (-0.5, len(etas) - 0.5),
        (-0.5, len(batches) - 0.5),
        fixedrange=True,
        **ticks([f"{batch:,}" for batch in batches]),
    )
    layout["xaxis"] |= ticks([f"{eta:g}" for eta in etas]) | {"fixedrange": True}
    return Chart(
        Term(
            Text("Final train loss: click a cell to open that run"),
            Text("Each cell is one whole run: the deeper the blue, the lower its loss at the end."),
        ),
        layout,
        still,
        pointer="click",
    )
