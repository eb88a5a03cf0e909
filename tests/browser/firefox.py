"""The system's Firefox, driven over WebDriver BiDi. Playwright sends commands that a released Firefox lacks."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

from tests.driver import SETTLED, WATCH_REQUESTS, free_port

PATIENCE = 60  # seconds
# No name is looked up, so Firefox's own services reach nothing.
PREFERENCES = 'user_pref("network.dns.disabled", true);'


def patiently(attempt, wanted):
    """The first true result."""
    end = time.monotonic() + PATIENCE
    while not (result := attempt()):
        assert time.monotonic() < end, f"Gave up waiting for {wanted}"
        time.sleep(0.03)
    return result


class Tab:
    def __init__(self, line):
        self.line, self.numbers, self.errors = line, count(1), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": 1366, "height": 768})
        for script in (WATCH_REQUESTS, Path(__file__).with_name("measuring.js").read_text(encoding="utf-8")):
            self.send("script.addPreloadScript", functionDeclaration=f"() => {{ {script} }}")

    def send(self, method, **params):
        number = next(self.numbers)
        self.line.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.line.recv(PATIENCE))).get("id") != number:
            if reply["params"].get("type") == "javascript" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def _run(self, expression):
        reply = self.send("script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"]

    def evaluate(self, expression):
        return json.loads(self._run(f"(async () => JSON.stringify((await ({expression})) ?? null))()")["value"])

    def wait(self, expression):
        return patiently(lambda: self.evaluate(expression), expression)

    def settle(self):
        self.wait(f"({SETTLED})()")
        return self

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")
        return self.settle()

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).innerText")

    def mouse(self, *steps):
        """Each step is "down", "up" or a place to move to."""
        actions = [
            {"type": f"pointer{step.title()}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": round(step[0]), "y": round(step[1])}
            for step in steps
        ]
        source = {"type": "pointer", "id": "mouse", "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def box(self, node):
        self.evaluate(f"{node}.scrollIntoView({{block: 'nearest'}})")
        return self.evaluate(f"{node}.getBoundingClientRect()")

    def click(self, name):
        box = self.box(
            f"""[...document.querySelectorAll('[data-testid=stMain] button')]
            .find((button) => (button.ariaLabel || button.innerText.trim()).split("\\n").at(-1) === {name!r})"""
        )
        self.mouse((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), "down", "up")
        return self.settle()

    def upload(self, file):
        field = {"sharedId": self._run("document.querySelector('[data-testid=stMain] [type=file]')")["sharedId"]}
        self.send("input.setFiles", context=self.context, element=field, files=[str(file)])
        return self.settle()


@contextmanager
def firefox(profile):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "Install Firefox: browser tests are never skipped."
    (profile / "user.js").write_text(PREFERENCES)
    port = free_port()
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", str(port)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        patiently((profile / "WebDriverBiDiServer.json").exists, "Firefox to start")
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as line:
            yield Tab(line)
    finally:
        process.terminate()
        process.wait()
