"""Several solvers on one landscape."""

from collections.abc import Mapping

import numpy as np

from linear_playground.core.words import Text

from .axes import axes, within
from .chart import Chart
from .colours import DASHES, RIVALS
from .curves import growing, loss_span
from .landscape import MAP, contour_map, star, trail
from .marks import Trace, markers
from .scenes.trained import TrainedScene
from .surface import surface_of
from .terms import Term

SOLVER = Text("One way to choose each step downhill; all start from the same weights.")


def race(scenes: Mapping[str, TrainedScene]) -> list[Chart]:
    """The paths on one landscape, and the losses. Both take the epoch from the timeline."""
    histories = {Term(name, SOLVER): scene.history for name, scene in scenes.items()}
    runners = list(zip(histories.items(), RIVALS, DASHES, strict=False))
    first = next(iter(histories.values()))
    surface, (span, log) = surface_of(first), loss_span(list(histories.values()))
    steps = np.concatenate([history.steps for history in histories.values()])
    title = Term(Text("The race across the {loss}", loss=first.problem.objective_name), MAP)
    base = contour_map(surface.around(steps), title, surface.loss)
    paths = [trail(surface, history, colour, name) for (name, history), colour, _ in runners]
    if first.problem.optimum and first.problem.optimum.finite:
        paths.append(star(surface))
    losses = [
        growing(h.train_loss if log else within(h.train_loss, span), colour, name, 2, dash)
        for (name, h), colour, dash in runners
    ]

    def heads(_: object, epoch: int) -> list[Trace]:
        return [
            markers(*surface.path(h.scaled[min(epoch, h.epochs)][None]), colour, size=11)
            for (_, h), colour, _ in runners
        ]

    length = max(history.epochs for history in histories.values())
    layout = axes(
        Text("epoch (for Newton, step)"),
        Text("train loss"),
        (-0.02 * length, 1.02 * length),
        span,
        type="log" if log else "linear",
    )
    return [
        Chart(base.title, base.layout, base.still, lambda _: paths, heads),
        Chart(
            Term(Text("Loss"), Text("How wrong each solver's model is after each step: lower is better.")),
            layout,
            run=lambda _: losses,
            timed=True,
        ),
    ]
