"""All that the app knows about one visitor, and the one way to change their settings."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from secrets import token_hex
from threading import Lock, RLock
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.settings import links
from linear_playground.ui.settings.table import DEFAULTS, MOST_PINS, PINNED, SETTINGS
from linear_playground.ui.settings.values import Settings

T = TypeVar("T")
MOST_UNDO = 100
EVERYWHERE = {name for name, setting in SETTINGS.items() if setting.group == "data"} | {"lesson", "present"}
# These name a column, a class or a weight, so they mean nothing once the data is another.
ABOUT_COLUMNS = ("x_axis", "y_axis", "start", "priors", "angle", "threshold", "pins", "hand_slope", "hand_intercept")

# What is made from generators and samples is shared, and lives for as long as some visitor is using it.
_shared: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_building = [Lock() for _ in range(64)]


@dataclass
class Screen:
    """The stage as it was last drawn. A full rerun starts it afresh."""

    charts: dict[Hashable, tuple[Chart, object]] = field(default_factory=dict)  # with the values that each watches
    shape: object = None  # the classes and columns that they were made for
    data: Dataset | None = None
    main: Chart | None = None
    settled: object = None  # the state that the findings and tabs describe


@dataclass
class Visit:
    page: str = ""
    model_page: str = "logistic"  # the last one seen; it settles what a target of a few whole numbers is
    common: dict[str, Any] = field(default_factory=dict)  # chosen settings that follow the visitor around
    by_page: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # on the link, until the next change
    carried: list[str] = field(default_factory=list)  # notes for the next page
    address: tuple[str, links.Query] | None = None  # as last written
    changed: bool = False  # since the address was written
    uploads: dict[str, Upload] = field(default_factory=dict)  # "data", "test" and "new"
    refused: dict[str, Upload] = field(default_factory=dict)
    drawing: Drawing = field(default_factory=Drawing)
    undo: list[Drawing] = field(default_factory=list)
    held: int | None = None  # the point being dragged
    autoplay: bool = False
    lock: RLock = field(default_factory=RLock)  # a drag's messages arrive beside Streamlit's reruns
    revision: int = 0  # counts the stage's answers, so that the browser can ignore one that is overtaken
    keys: dict[str, str] = field(default_factory=dict)
    kept: dict[Hashable, Any] = field(default_factory=dict)  # data sets, runs and the like, by their settings
    screen: Screen = field(default_factory=Screen)

    def settings(self) -> Settings:
        opening = "line" if self.model_page == "linear" else "stretched"
        chosen = {"data": opening} | self.common | self.by_page.get(self.page, {})
        return links.defaults(chosen) | chosen

    def change(self, **updates: Any) -> None:
        before = self.settings()
        updates = {name: value for name, value in updates.items() if value != before[name] or name == "data"}
        if updates.get("data", before["data"]) != before["data"]:
            self.forget_columns()
        elif "target" in updates:
            self.forget("features", "positive", *ABOUT_COLUMNS)
        elif updates.keys() & {"features", "positive", "classes", "dimensions"}:
            self.forget(*ABOUT_COLUMNS)
        elif updates.keys() & {"init", "scale", "fit_intercept", "degree"}:
            self.forget("start")
        if any(SETTINGS[name].group == "data" for name in updates if name != "pins"):
            self.common["data"] = before["data"]  # from now on it is the visitor's choice, not the page's
        for name, value in updates.items():
            (self.common if name in EVERYWHERE else self.by_page.setdefault(self.page, {}))[name] = value
        self.notes, self.changed = [], True

    def forget(self, *names: str) -> None:
        for chosen in (self.common, *self.by_page.values()):
            for name in names:
                chosen.pop(name, None)

    def reset(self, *names: str) -> None:
        """Back to the defaults, as a change of the visitor's own."""
        self.forget(*names)
        self.change()

    def forget_columns(self) -> None:
        self.forget(*(EVERYWHERE - {"lesson", "present"}), *ABOUT_COLUMNS, "tool", "view")

    def adopt(self, page: str, chosen: Settings) -> None:
        """Take these as all the settings of a page, as from a link."""
        if chosen.get("data") != self.common.get("data"):
            self.forget_columns()
        self.common = {name: value for name, value in chosen.items() if name in EVERYWHERE}
        self.by_page[page] = {name: value for name, value in chosen.items() if name not in EVERYWHERE}

    def leave_lesson(self) -> None:
        """Keep what the lesson has set up, without its card."""
        self.adopt(self.page, links.differences({**self.settings(), "lesson": None}))
        self.changed = True

    def restart_lesson(self) -> None:
        settings = self.settings()
        self.adopt(
            self.page, links.from_values(self.page, {name: settings[name] for name in ("lesson", "present")}, ())[0]
        )
        self.change()

    def pin(self) -> None:
        """Keep the current run on the charts. The oldest pin makes room."""
        settings = self.settings()
        run = {name: settings[name] for name in PINNED if settings[name] != DEFAULTS[name]}
        self.change(pins=(*(pin for pin in settings["pins"] if pin != run), run)[-MOST_PINS:])

    def replace_drawing(self, drawing: Drawing) -> None:
        self.undo = [*self.undo[-MOST_UNDO:], self.drawing]
        self.drawing, self.held = drawing, None

    def key(self, name: str, renew: bool = False) -> str:
        """A widget's key. A new key gives a new widget, which is how one is reset."""
        if renew or name not in self.keys:
            self.keys[name] = f"{name}-{token_hex(4)}"
        return self.keys[name]

    def recall(self, key: Hashable, build: Callable[[], T], shared: bool = False) -> T:
        found = self.kept.get(key)
        if found is None and shared:
            with _building[hash(key) % len(_building)]:  # sixty visitors who arrive together build it once
                found = _shared.get(key)
                if found is None:
                    found = _shared[key] = build()
        elif found is None:
            found = build()
        self.kept[key] = found
        return cast(T, found)

    def keep_only(self, keys: Iterable[Hashable]) -> None:
        """Let go of the rest before anything new is built, so that two large tables never coexist."""
        self.kept = {key: self.kept[key] for key in keys if key in self.kept}


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    return cast(Visit, st.session_state["visit"])
