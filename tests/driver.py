"""Starting the app and driving it in Chromium. The tests, the benchmarks and the README's picture share this."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import BrowserContext, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
# The system's own, or else Playwright's. The headless shell draws no toolbar, which saves a third of the work.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
LAUNCH = {"executable_path": next(filter(None, map(shutil.which, BROWSERS)), None), "args": QUIET}
STAGE = ".st-key-stage .lp-stage"
# Streamlit shows no sign of a request until the server has begun on it, so its socket is watched.
# A request to a fragment that has left the page is never answered, so patience has an end.
WATCH_REQUESTS = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        if (this.url.endsWith('/_stcore/stream')) {
            window.patience = performance.now() + 5000;
            this.onmessage = this.onclose = () => (window.patience = 0);
        }
        send.call(this, message);
    };
}"""
# A skeleton stands for a widget whose code is still loading, and a chip for an upload that is not yet read.
# The quiet must outlast a widget's own wait before it reports, in frames too, in case the browser stalls.
SETTLED = """() => {
    const has = (selector) => document.querySelector(selector);
    const calm = performance.now() > (window.patience ?? 0) && window.ticketChecked
        && has('[data-testid=stApp][data-test-script-state=notRunning]')
        && has('[data-testid=stMain] h1, [data-testid=stException]')
        && !has('[data-testid=stSkeleton], [data-testid=stFileChip]')
        && !has('.stBidiComponent:not(.st-key-ticket *, .st-key-progress *, :has(.lp-stage, .lp-dial))')
        && !has('[data-settled=false], .lp-hero:not([data-settled]), .lp-plot[aria-busy]');
    const quiet = (window.quiet = calm && (window.quiet || { since: performance.now(), frames: 0 }));
    if (!calm || ++quiet.frames < 10 || performance.now() - quiet.since < 350) return false;
    return !(window.quiet = null);
}"""
expect.set_options(timeout=20_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A server of our own on 127.0.0.1, for as long as the `with` block lasts."""

    def __init__(self, command=(sys.executable, "-m", "streamlit", "run", "app.py"), cwd=ROOT, env=None, base=""):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{base}"
        self.command = [*map(str, command), "--server.port", str(self.port), "--server.headless", "true"]
        self.cwd, self.env = cwd, os.environ | (env or {})

    def __enter__(self):
        self.log = TemporaryFile("a+", encoding="utf-8")
        self.process = subprocess.Popen(self.command, cwd=self.cwd, env=self.env, stdout=self.log, stderr=self.log)
        for _ in range(3_000):
            try:
                build_opener(ProxyHandler({})).open(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                if self.process.poll() is not None:
                    break
                time.sleep(0.02)
        output = self.output()
        self.__exit__()
        raise RuntimeError(f"The server did not start:\n{output}")

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.log.close()

    def restart(self):
        self.__exit__()
        self.__enter__()

    def output(self):
        self.log.seek(0)
        return self.log.read()


@contextmanager
def chromium():
    """With no browser, this fails: browser tests are never skipped."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**LAUNCH)
        yield browser
        browser.close()


class Visitor:
    """One browser tab, at the size of a projector. Given a browser, not a context, it shares nothing with others."""

    def __init__(self, browser, url, size=(1366, 768), **options):
        self.context = browser if isinstance(browser, BrowserContext) else browser.new_context(**options)
        self.page, self.url, self.errors = self.context.new_page(), url, []
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.page.add_init_script(WATCH_REQUESTS)
        self.page.add_init_script(path=ROOT / "tests" / "browser" / "measuring.js")
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.stage = self.page.locator(STAGE)

    def open(self, path):
        self.page.goto(self.url + path)
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def settle(self):
        """Wait until Python has nothing more to do, and all that it sent has been drawn."""
        self.page.wait_for_function(SETTLED, timeout=120_000)
        return self

    @property
    def painted(self):
        return int(self.page.locator(".lp-stage").first.get_attribute("data-painted") or 0)

    def slider(self, name):
        return self.page.locator(f"{STAGE}, .lp-dial").get_by_role("slider", name=name, exact=True)

    def box(self, name):
        return self.page.locator(f"{STAGE}, .lp-dial").get_by_role("spinbutton", name=name)

    def type(self, name, value):
        self.box(name).fill(str(value))
        self.box(name).press("Enter")
        return self.settle()

    def grab(self, name):
        """Press the mouse on a slider. Returns a function that moves it to a share of the slider's length."""
        box = self.slider(name).bounding_box()

        def move(share):
            self.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)

        move(0.5)
        self.page.mouse.down()
        return move

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).filter(visible=True).first.click()
        return self.settle()

    def choose(self, label, option):
        self.pick(label, option)
        return self.settle()

    def pick(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(option)
        self.page.get_by_role("option", name=option).first.click()

    def go(self, title):
        self.page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True).click()
        return self.settle()

    def upload(self, file, label="Drop a table here"):
        self.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input[type=file]").set_input_files(
            file
        )
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).first.click()
        return Path(download.value.path())

    def place(self, x, y, chart=0):
        """Where a point of the data lies on the screen, by the ticks that are drawn."""
        plot = self.page.locator(".lp-still").nth(chart)
        return plot.evaluate("(plot, [x, y]) => measuring.ruler(plot).place(x, y)", [x, y])

    def number(self, label):
        """One of the numbers under the charts."""
        return float(
            self.stage.locator(".lp-readout > span", has_text=label)
            .locator("b")
            .inner_text()
            .rstrip("%")
            .replace(",", "")
        )

    @property
    def equation(self):
        return self.stage.locator(".lp-equation").inner_text()

    @property
    def text(self):
        expect(self.page.locator(".lp-owed")).to_have_count(0)
        return self.page.get_by_test_id("stApp").inner_text()

    def check(self):
        """No traceback, no script error and no blank chart."""
        faults = self.page.get_by_test_id("stException").all_inner_texts() + self.errors
        assert not faults, faults
        for chart in self.stage.locator(".lp-chart").all():
            assert chart.locator(".trace, .contour").count()
