"""A chart: axes, marks that stay, and marks that move."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from linear_playground.core.lazy import lazy

from .marks import Trace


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
    clicked: Callable[[float, float], dict[str, Any]] | None = None  # the settings that a click at x, y chooses
    watch: Sequence[str] = ()  # settings that the still part must follow even during a drag

    @lazy
    def key(self) -> str:
        return blake2b(json.dumps([self.layout, self.still]).encode(), digest_size=8).hexdigest()

    def frozen(self, scene: Any) -> "Chart":
        """The end of the run as one still layer."""
        moving = self.run(scene) + self.now(scene, scene.last)
        return Chart(self.title, self.layout, [*moving, *self.still] if self.under else [*self.still, *moving])
