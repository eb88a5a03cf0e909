"""A visitor's choices, and the one way to change them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from linear_playground.core.words import Text
from linear_playground.ui.settings.defaults import ABOUT_DATA, completed, differences, outdated
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.page import Page
from linear_playground.ui.settings.pins import MOST_PINS, Pin, with_pin
from linear_playground.ui.settings.presets import declared
from linear_playground.ui.settings.table import DATA_SETTINGS
from linear_playground.ui.settings.values import Settings

EVERYWHERE = DATA_SETTINGS | {"present"}
NOWHERE = Page(path="", title="", linked=False, task="classification")
Layers = dict[str, dict[str, Any]]  # choices by the path of their page
COMMON = "*"  # the layer of those that follow the visitor from page to page


@dataclass
class Choices:
    page: Page = NOWHERE
    model_page: Page = NOWHERE  # the last one seen: it gives the other pages their data and their task
    layers: Layers = field(default_factory=dict)
    inherited: Settings = field(default_factory=dict)  # a drawing's defaults, from the data that it was copied from
    shelved: Layers = field(default_factory=dict)  # the choices about an upload, while other data is in use
    notes: list[str] = field(default_factory=list)  # on the link, until the next change
    carried: list[str] = field(default_factory=list)  # notes for the next page
    changed: bool = False  # since the address was written
    language: str | None = None  # no setting, so that no lesson, pin or experiment holds it or resets it

    def settings(self) -> Settings:
        opening = {"data": self.model_page.opens_on, "task": self.model_page.task}
        chosen = opening | self.layers.get(COMMON, {}) | self.layers.get(self.page.path, {})
        return completed(chosen, self.inherited if chosen["data"] == "drawn" else None)

    def is_chosen(self, *names: str) -> bool:
        return any(name in self.layers.get(path, {}) for path in (COMMON, self.page.path) for name in names)

    def arrive(self, page: Page) -> None:
        """A lesson ends when its page is left. Its settings stay."""
        for name in ("lesson", "step"):
            self.layers.get(self.page.path, {}).pop(name, None)
        self.page, self.notes, self.carried = page, self.carried, []
        if page.task:
            self.model_page = page
            self.forget(["task"])

    def change(self, **updates: Any) -> None:
        before = self.settings()
        updates = {name: value for name, value in updates.items() if value != before[name] or name == "data"}
        if updates.get("data", before["data"]) != before["data"]:
            self._switch_data(updates["data"])
        else:
            self.forget(outdated(before, updates))
        if updates.keys() & DATA_SETTINGS:
            updates = {"data": before["data"]} | updates  # from now on it is the visitor's choice, not the page's
        self._store(self.page, updates)
        self.notes, self.changed = [], True

    def change_on(self, page: Page, **values: Any) -> None:
        """Set up another page, on the data that this one has."""
        self._store(page, {"data": self.settings()["data"]} | values)

    def forget(self, names: Iterable[str]) -> None:
        gone = set(names)
        self.layers = {path: {n: v for n, v in layer.items() if n not in gone} for path, layer in self.layers.items()}

    def reset(self, *names: str) -> None:
        """Back to the defaults, as a change of the visitor's own."""
        self.forget(names)
        self.change()

    def forget_upload(self) -> None:
        """Another file has come, with other columns."""
        self.shelved = {}
        if self.settings()["data"] == "upload":
            self.forget(ABOUT_DATA - {"data"})

    def adopt(self, page: Page, chosen: Settings) -> None:
        """Take these as all the choices on a page, as from a link. Only the visitor switches Present off."""
        before = self.settings()
        if chosen.get("data") != self.layers.get(COMMON, {}).get("data"):
            self._switch_data(chosen.get("data"))
        self.layers[COMMON], self.layers[page.path], self.inherited = {}, {}, {}
        self._store(page, {"present": before["present"], **chosen})

    def turn_into_drawing(self) -> None:
        """The first edit of a data set. Its points are now the drawing's, and nothing else changes."""
        before = self.settings()
        self._shelve()
        self.inherited = {name: value for name, value in declared(before["data"]).items() if name not in DATA_SETTINGS}
        self.forget(DATA_SETTINGS - {"degree"})
        self._store(self.page, {"data": "drawn"})
        self.change()

    def take_step(self, lesson: Lesson, step: int) -> None:
        """Step 0 starts the lesson afresh."""
        chosen = differences(lesson.after(step, self.settings() if step else None))
        self.adopt(self.page, chosen)
        self.change()

    def pin(self) -> None:
        settings = self.settings()
        self.change(pins=with_pin(settings))
        if all(pin.run != Pin.of(settings, 0).run for pin in self.settings()["pins"]):
            self.notes.append(
                Text("{most} runs are pinned already, so this one is not. Remove a pin to make room.", most=MOST_PINS)
            )

    def unpin(self, gone: Pin) -> None:
        self.change(pins=tuple(pin for pin in self.settings()["pins"] if pin != gone))

    def _store(self, page: Page, values: Settings) -> None:
        for name, value in values.items():
            self.layers.setdefault(COMMON if name in EVERYWHERE else page.path, {})[name] = value

    def _shelve(self) -> None:
        if self.settings()["data"] == "upload":
            self.shelved = {
                path: {name: value for name, value in layer.items() if name in ABOUT_DATA}
                for path, layer in self.layers.items()
            }

    def _switch_data(self, data: str | None) -> None:
        self._shelve()
        self.forget(ABOUT_DATA)
        for path, layer in self.shelved.items() if data == "upload" else ():
            self.layers.setdefault(path, {}).update(layer)
