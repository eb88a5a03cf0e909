"""Running the app's Python side without a browser."""

import json
from urllib.parse import parse_qs, urlsplit

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash


def _script():
    import app

    app.main()


class App:
    def __init__(self, link, **state):
        address = urlsplit(link)
        self.at = AppTest.from_function(_script, default_timeout=120)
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

    def readout(self, label):
        return next(
            float(value.rstrip("%").replace(",", "")) for name, value, _ in self.stage["readout"] if name == label
        )

    def tab(self, title):
        for count in (5, 6, 7):
            self.at.session_state[f"tabs-{count}"] = title
        return self.run()

    def click(self, label, place=0):
        [button for button in self.at.button if button.label.startswith(label)][place].click()
        return self.run()

    def change(self, **settings):
        self.visit.change(**settings)
        return self.run()
