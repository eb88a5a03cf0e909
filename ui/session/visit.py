"""One visitor: their choices, their own data, and what has been made from those."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import RLock
from time import monotonic

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.language import ENGLISH
from linear_playground.ui.settings.links import Query
from linear_playground.ui.settings.values import Settings

from . import budget
from .budget import Cost, Holdings, Refused
from .cache import Cache
from .canvas import Canvas
from .choices import Choices
from .course import Course
from .files import Files
from .homework import Homework


@dataclass(frozen=True)
class Drawn:
    chart: Chart
    values: list[object]  # those that it watches
    rows: list[object]  # the settings of its data
    made: float = field(default_factory=monotonic)
    lags: bool = False  # it is out of date, and the browser is to keep its last picture for a moment


@dataclass
class Screen:
    """The stage as it was last drawn."""

    charts: dict[Hashable, Drawn] = field(default_factory=dict)
    data: Dataset | None = None  # that they were made for
    main: Chart | None = None
    settled: object = None  # the state that the findings and tabs describe
    revision: int = 0  # counts the stage's answers, so that the browser can ignore one that is overtaken
    autoplay: bool = False
    aside: bool = False  # a slider beside the stage has moved since the whole page was drawn

    def clear(self) -> None:
        self.charts, self.data, self.main, self.settled = {}, None, None, None


@dataclass(eq=False)
class Visit:
    choices: Choices = field(default_factory=Choices)
    files: Files = field(default_factory=Files)
    canvas: Canvas = field(default_factory=Canvas)
    course: Course = field(default_factory=Course)
    homework: Homework = field(default_factory=Homework)
    cache: Cache = field(default_factory=Cache)
    screen: Screen = field(default_factory=Screen)
    address: tuple[str, Query] | None = None  # the page's path and its query, as last written
    lock: RLock = field(default_factory=RLock)  # a drag's messages arrive beside Streamlit's reruns
    seen: float = field(default_factory=monotonic)
    granted: int = 0
    is_absent: bool = False  # their tab has been away for longer than a reload takes
    has_downloads: bool = False  # on offer, whose buttons hold on to the results
    reading: int = 0  # bytes for the file that is being read
    browser_language: str = ENGLISH

    def __post_init__(self) -> None:
        self.cache.admit = partial(budget.ledger.admit, self)
        budget.ledger.join(self)

    @property
    def language(self) -> str:
        return self.choices.language or self.browser_language

    def settings(self) -> Settings:
        self.seen = monotonic()
        return self.choices.settings()

    @property
    def own_data(self) -> OwnData:
        tables = {role: upload for role, upload in self.files.uploads.items() if role != "new"}
        return OwnData(tables, self.canvas.drawing)

    def holdings(self) -> Holdings:
        own: Holdings = {upload: Cost(upload.size) for upload in self.files.held()}
        own[self] = Cost(self.reading + sum(drawing.points.nbytes for drawing in self.canvas.earlier))
        return own | self.homework.holdings() | self.cache.holdings()

    @contextmanager
    def room_to_read(self, advice: str) -> Iterator[Callable[[int], None]]:
        """Gives a function that takes room for so many bytes in all, or raises. The visitor's results make way."""

        def take(size: int) -> None:
            self.reading = size
            try:
                self.cache.admit(advice)
            except Refused:
                self.drop_results()
                self.cache.admit(advice)

        try:
            yield take
        finally:
            self.reading = self.granted = 0

    def drop_results(self) -> None:
        """Let go of all that can be worked out again."""
        with self.lock:
            self.cache.keep_only([])
            self.screen.clear()
            self.granted = 0

    def spare(self) -> bool:
        return not self.has_downloads and self._unless_at_work(self.drop_results)

    def abandon(self) -> bool:
        return self._unless_at_work(self.empty)

    def empty(self) -> None:
        with self.lock:
            self.files, self.canvas, self.homework, self.course.own = Files(), Canvas(), Homework(), {}
            self.drop_results()

    def _unless_at_work(self, action: Callable[[], None]) -> bool:
        """For other threads, which must never wait for this visitor's long step."""
        if not self.lock.acquire(blocking=False):
            return False
        try:
            action()
        finally:
            self.lock.release()
        return True
