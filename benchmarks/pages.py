"""The pages in Chromium: how soon and how often they repaint."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from playwright.sync_api import Browser, BrowserContext, Locator

from linear_playground.ui.models import MODELS
from linear_playground.ui.screens.pages import catalogue
from tests.driver import LAUNCH, STAGE, Server, Visitor, chromium

STANDARD = "/logistic?data=blobs&n=500&solver=descent&eta=0.1&epochs=100&batch_size=16"
ETA = "Learning rate η"
DRAG = 1.5  # seconds
DRAGS = {
    STANDARD: (ETA, "Epochs", "Batch size", "Threshold", "Noise", "Seed", "Points"),
    "/linear": (ETA, "Noise"),
    "/linear?data=curve&solver=closed_form&degree=6": ("L1 penalty", "L2 penalty", "Polynomial degree"),
    "/logistic?data=moons&solver=newton&degree=3": ("L1 penalty", "L2 penalty", "Polynomial degree"),
    "/logistic?data=wine": (ETA,),
    "/gaussian": ("Threshold", "Shrinkage"),
    "/lda": ("Angle", "Threshold"),
    "/data": ("Noise",),
}
PLAYED = ("/linear", STANDARD, "/poisson")
AS_INSTALLED = {"PYTHONDONTWRITEBYTECODE": ""}  # an installer compiles the source
OUR_STAMP = "document.querySelector('.lp-stage')?.dataset.painted"
THEIR_STAMP = "document.querySelector('.gtitle')?.textContent"
# From the next key press or click, to the end of the frame in which the stamp has changed.
STOPWATCH = """() => {
    const stamp = () => %s, before = stamp();
    window.lap = new Promise((done, fail) => ['keydown', 'click'].forEach((type) => addEventListener(type, (event) => {
        setTimeout(() => fail(new Error('Nothing was painted')), 10_000);
        const watcher = new MutationObserver(() => {
            if (!stamp() || stamp() === before) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - event.timeStamp)));
        });
        watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ['data-painted'] });
    }, { once: true, capture: true })));
}"""
PLAY = """async () => {
    const [stage, button] = ['.lp-stage', '.lp-play'].map((name) => document.querySelector(name));
    const range = stage.querySelector('.lp-timeline input'), before = stage.dataset.painted, began = performance.now();
    button.click();
    do await new Promise(requestAnimationFrame); while (range.value !== range.max);
    return 1000 * (stage.dataset.painted - before) / (performance.now() - began);
}"""
# The scripts and style sheets that came over the network, not from the browser's cache.
FETCHED = """performance.getEntriesByType('resource')
    .filter((file) => file.transferSize > 0 && /[.](js|css)$/.test(file.name)).map((file) => file.name)"""


@contextmanager
def ordinary_server() -> Iterator[Server]:
    """In a folder of its own, so that it has Streamlit's default configuration."""
    with TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_name("ordinary_page.py"), folder)
        private = ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]
        with Server([sys.executable, "-m", "streamlit", "run", "ordinary_page.py", *private], cwd=folder) as server:
            yield server


def lap(visitor: Visitor, action: Callable[[], object], stamp: str = OUR_STAMP) -> float:
    visitor.page.evaluate(STOPWATCH % stamp)
    action()
    return float(visitor.page.evaluate("window.lap"))


def key_presses(visitor: Visitor, slider: Locator, stamp: str, times: int) -> float:
    slider.focus()
    laps = []
    for _ in range(times + 1):
        laps.append(lap(visitor, lambda: visitor.page.keyboard.press("ArrowLeft"), stamp))
        visitor.page.wait_for_timeout(700)
    return float(np.median(laps[1:]))


def against_the_ordinary_page(browser: Browser, visitor: Visitor) -> str:
    with ordinary_server() as server:
        other = Visitor(browser, server.url)
        other.page.goto(server.url)
        other.page.wait_for_function(THEIR_STAMP)
        theirs = key_presses(other, other.page.get_by_role("slider").first, THEIR_STAMP, 5)
        other.context.close()
    ours = key_presses(visitor.open(STANDARD), visitor.slider(ETA), OUR_STAMP, 7)
    return f"{ours:.0f} ms against the ordinary page's {theirs:,.0f} ms: {theirs / ours:.1f}x"


def rate(visitor: Visitor, move: Callable[[float], object], steps: int = 24) -> float:
    """Repaints a second, while the hand goes to and fro in so many steps each way."""
    shares = cycle([*np.arange(steps) / steps, *np.arange(steps, 0, -1) / steps])
    for _ in range(5):
        move(next(shares))
    before, began = visitor.painted, perf_counter()
    while perf_counter() - began < DRAG:
        move(next(shares))
    per_second = (visitor.painted - before) / (perf_counter() - began)
    move(0.4)
    visitor.page.mouse.up()
    visitor.settle()
    return per_second


def drag_rate(visitor: Visitor, name: str) -> float:
    """Each step reaches another stop. η stays short of diverging, where there would be less to draw."""
    reach = 0.55 if name in (ETA, "Noise", "Points") else 0.9
    stops = int(reach * int(visitor.slider(name).get_attribute("max") or 0))
    move = visitor.grab(name)
    return rate(visitor, lambda share: move(0.05 + reach * share), min(24, stops))


def point_rate(visitor: Visitor) -> float:
    mouse, plot = visitor.click("Edit points").page.mouse, visitor.stage.locator(".lp-still").first
    x, y = visitor.place(*plot.evaluate("plot => [plot.data[0].x[0], plot.data[0].y[0]]"))
    mouse.move(x, y)
    mouse.down()
    return rate(visitor, lambda share: mouse.move(x, y + 120 * share))


def in_words(link: str) -> str:
    return "the standard page" if link == STANDARD else f"`{link}`"


def drags(visitor: Visitor) -> Iterator[str]:
    for link, names in DRAGS.items():
        visitor.open(link)
        rates = [f"{name.removeprefix('Learning rate ')} {drag_rate(visitor, name):.0f}" for name in names]
        yield f"| Repaints a second in a drag, {in_words(link)} | {', '.join(rates)} |"
    yield f"| The same, dragging a point on `/logistic` | {point_rate(visitor.open('/logistic')):.0f} |"


def playback(visitor: Visitor) -> str:
    """The other model pages fit in one step, and have nothing to play."""
    rates = {link: visitor.open(link).click("Restart").page.evaluate(PLAY) for link in PLAYED}
    return ", ".join(f"{in_words(link)} {rate:.0f}" for link, rate in rates.items())


def follow(visitor: Visitor, link: Locator, heading: str) -> float:
    """Until the new page's charts are drawn."""
    stamp = f"document.querySelector('{STAGE} .lp-heading')?.textContent === {heading!r} && {OUR_STAMP}"
    milliseconds = lap(visitor, link.click, stamp)
    visitor.settle()
    return milliseconds


def navigation(visitor: Visitor) -> Iterator[str]:
    page = visitor.open("/lda").page
    header = page.get_by_test_id("stHeader")
    laps = [follow(visitor, header.locator(f"a[href$='/{model.path}']"), model.title) for model in (*MODELS, *MODELS)]
    yield f"| Switching between model pages, to paint | median {np.median(laps):.0f} ms, longest {max(laps):.0f} |"

    laps = []
    for lesson in list(catalogue().lessons.values())[:3]:
        link = visitor.go("Lessons").page.locator(f"a[href*='lesson={lesson.name}']").first
        laps.append(follow(visitor, link, lesson.page.title))
    fetched = Counter(page.evaluate(FETCHED))
    twice = sum(times > 1 for times in fetched.values())
    again = len(visitor.open(f"/{lesson.page.path}?lesson={lesson.name}").page.evaluate(FETCHED))
    yield f"| Opening a lesson from the gallery, to paint | {np.median(laps):.0f} ms; {twice} files fetched twice |"
    yield f"| Opening a lesson by its link | {again} files fetched again |"


def first_chart(browser: Browser | BrowserContext, server: Server) -> float:
    visitor = Visitor(browser, server.url)
    began = perf_counter()
    with server:
        visitor.page.goto(server.url, wait_until="commit")
        visitor.page.wait_for_function(OUR_STAMP, polling=20, timeout=120_000)
        seconds = perf_counter() - began
        visitor.settle().page.close()
    return seconds


def starts(browser: Browser) -> str:
    """A browser keeps a script's compiled code once it has run it twice."""
    server = Server(env=AS_INSTALLED)
    with TemporaryDirectory() as folder, browser.browser_type.launch_persistent_context(folder, **LAUNCH) as profile:
        seconds = [first_chart(profile, server) for _ in range(5)]
    empty = np.median([first_chart(browser, server) for _ in range(3)])
    return f"{np.median(seconds[2:]):.1f} s; with the browser's cache empty, {empty:.1f} s"


def measure() -> Iterator[str]:
    yield "| In the browser | Result |"
    yield "|---|---|"
    with chromium() as browser:
        with Server(env=AS_INSTALLED) as server:
            visitor = Visitor(browser, server.url)
            yield f"| Key press to paint, the standard page | {against_the_ordinary_page(browser, visitor)} |"
            yield from drags(visitor)
            yield f"| Playback, frames a second | {playback(visitor)} |"
            visitor.context.close()
            visitor = Visitor(browser, server.url)  # whose data does not follow from page to page
            yield from navigation(visitor)
            visitor.context.close()
        yield f"| Command to first chart | {starts(browser)} |"
