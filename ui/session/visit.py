"""One visitor: their choices, their own data, and what has been made from those."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from threading import RLock

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.settings.links import Query
from linear_playground.ui.settings.values import Settings

from .cache import Cache
from .canvas import Canvas
from .choices import Choices
from .files import Files


@dataclass
class Screen:
    """The stage as it was last drawn."""

    charts: dict[Hashable, tuple[Chart, object]] = field(default_factory=dict)  # with the values that each watches
    data: Dataset | None = None  # that they were made for
    main: Chart | None = None
    settled: object = None  # the state that the findings and tabs describe
    revision: int = 0  # counts the stage's answers, so that the browser can ignore one that is overtaken
    autoplay: bool = False

    def clear(self) -> None:
        self.charts, self.data, self.main, self.settled = {}, None, None, None


@dataclass
class Visit:
    choices: Choices = field(default_factory=Choices)
    files: Files = field(default_factory=Files)
    canvas: Canvas = field(default_factory=Canvas)
    cache: Cache = field(default_factory=Cache)
    screen: Screen = field(default_factory=Screen)
    address: tuple[str, Query] | None = None  # the page's path and its query, as last written
    lock: RLock = field(default_factory=RLock)  # a drag's messages arrive beside Streamlit's reruns

    def settings(self) -> Settings:
        return self.choices.settings()

    def drop_results(self) -> None:
        """Let go of all that can be worked out again."""
        with self.lock:
            self.cache.keep_only([])
            self.screen.clear()
