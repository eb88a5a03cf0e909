"""Running the app's Python side without a browser."""

import base64
import json
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from linear_playground.ui.export import experiment
from linear_playground.ui.fitting import jobs
from linear_playground.ui.screens.model import gestures
from linear_playground.ui.screens.pages import PAGES, catalogue, lesson_of
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.stage import Message


def _script():
    import app

    app.main()


class App:
    def __init__(self, link, **state):
        address = urlsplit(link)
        self.at = AppTest.from_function(_script, default_timeout=120)
        self.at._bidi_component_manager = BidiComponentManager()  # else each App searches all packages for components
        self.at._page_hash = calc_hash(address.path.strip("/") or "start")
        self.at.query_params.update(parse_qs(address.query, keep_blank_values=True))
        unfolded = dict.fromkeys(("More data settings", "More model settings", "Picture"), True)
        for name, value in (unfolded | state).items():
            self.at.session_state[name] = value
        self.run()

    def run(self):
        """Rerun until no work is left, as the browser would ask for."""
        for _ in range(300):
            self.at.run()
            assert not self.at.exception, "\n".join(
                [*self.at.exception[0].stack_trace[-2:], self.at.exception[0].message]
            )
            if not any(stage.get("more") for stage in self.stages):
                return self
        raise AssertionError("the page never finished")

    @property
    def stages(self):
        parts = [part.proto for part in self.at.get("bidi_component")]
        return [json.loads(json.loads(part.json)["content"]) for part in parts if part.component_name == "stage"]

    @property
    def stage(self):
        return self.stages[0]

    @property
    def visit(self):
        return self.at.session_state["visit"]

    @property
    def text(self):
        return " ".join(part.proto.body for part in self.at.get("html") if "<style>" not in part.proto.body)

    def traces(self, chart=0):
        """Those with a name, by it."""
        layers = self.stage["charts"][chart]
        return {t["name"]: t for t in layers["still"] + layers["run"] + layers["now"] if t.get("name")}

    @property
    def verdict(self):
        """The colours of its two parts."""
        return re.findall(r'lp-(\w+)"[^>]*><strong>(?:Training|Model)', self.text)[:2]

    def readout(self, label):
        return next(
            float(value.rstrip("%").replace(",", "")) for name, value, _ in self.stage["readout"] if name == label
        )

    def tab(self, title):
        assert title in self.tabs
        self.at.session_state[f"tabs-{len(self.tabs)}"] = title
        self.run()
        assert [tab.label for tab in self.at.tabs if len(tab.children)] == [title]
        return self

    @property
    def tabs(self):
        return [tab.label for tab in self.at.tabs]

    @property
    def scene(self):
        return self.visit.choices.page.work(self.visit).scene

    @property
    def link(self):
        path, query = self.visit.address
        return f"/{path}?{urlencode(query, doseq=True)}"

    def send(self, **message):
        """As the stage would."""
        gestures.take_in(self.visit, Message(**message))
        return self.run()

    def drag(self, **values):
        return self.send(values=values)

    def click_chart(self, chart, x, y=0):
        return self.send(pointer=[{"chart": str(chart), "phase": "click", "x": x, "y": y}])

    def click(self, label, place=0):
        [button for button in self.at.button if button.label.strip("` ").startswith(label.strip("` "))][place].click()
        return self.run()

    def take(self, place):
        """As one of the lesson's buttons would, counted from 0."""
        lesson = lesson_of(self.visit)
        self.visit.choices.take_step(lesson, [n for n, step in enumerate(lesson.steps, 1) if step.settings][place])
        return self.run()

    def change(self, **settings):
        self.visit.choices.change(**settings)
        return self.run()


def fitted(path, **settings):
    """A page's scene when its run has ended, without drawing the page."""
    visit, page = Visit(), PAGES[path]
    visit.choices.arrive(page)
    visit.choices.adopt(page, settings)
    jobs.advance([page.work(visit).run], float("inf"))
    return page.work(visit).scene


def opened(saved, visit=None):
    """The page of a saved experiment, in a new session."""
    visit = visit or Visit()
    return App(f"/{experiment.load(visit, saved, PAGES, catalogue().lessons).path}", visit=visit)


def values(packed):
    """The numbers in a trace's array."""
    return np.frombuffer(base64.b64decode(packed["bdata"]))
