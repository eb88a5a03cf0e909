"""The pages in Chromium: how soon and how often they repaint."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from tests.driver import STAGE, Server, Visitor, chromium

STANDARD = "/logistic?data=blobs&n=500&solver=descent&eta=0.1&epochs=100&batch_size=16"
ETA = "Learning rate η"
OUR_STAMP = f"document.querySelector('{STAGE}')?.dataset.painted"
THEIR_STAMP = "document.querySelector('.gtitle')?.textContent"
# From the next key press or click, to the end of the frame in which the stamp has changed.
STOPWATCH = """() => {
    const stamp = () => %s, before = stamp();
    window.lap = new Promise((done) => ['keydown', 'click'].forEach((type) => addEventListener(type, (event) => {
        const watcher = new MutationObserver(() => {
            if (!stamp() || stamp() === before) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - event.timeStamp)));
        });
        watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ['data-painted'] });
    }, { once: true, capture: true })));
}"""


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


def key_presses(visitor: Visitor, stamp: str, times: int) -> float:
    visitor.page.get_by_role("slider").filter(visible=True).nth(0).focus() if stamp == THEIR_STAMP else visitor.slider(
        ETA
    ).focus()
    laps = []
    for _ in range(times + 2):
        laps.append(lap(visitor, lambda: visitor.page.keyboard.press("ArrowLeft"), stamp))
        visitor.page.wait_for_timeout(1_200)
    return float(np.median(laps[2:]))


def rate(visitor: Visitor, move: Callable[[float], object], seconds: float = 3) -> float:
    """Repaints a second, while the hand goes to and fro."""
    began, before = perf_counter(), visitor.painted
    while (now := perf_counter() - began) < seconds:
        move(abs(now % 1.5 / 0.75 - 1))
    painted = visitor.painted - before
    visitor.page.mouse.up()
    visitor.settle()
    return painted / now


def drags(visitor: Visitor) -> Iterator[str]:
    for link, names in {
        "/linear": (ETA, "Epochs", "Batch size"),
        STANDARD: (ETA, "Epochs", "Batch size", "Threshold"),
        "/gaussian": ("Threshold", "Shrinkage"),
        "/lda": ("Angle", "Threshold"),
        "/linear?data=diabetes": (ETA,),
        "/logistic?data=moons&degree=3": (ETA,),
        "/logistic?data=wine": (ETA,),
        "/logistic?data=blobs&dimensions=20&n=1000": (ETA,),
    }.items():
        rates = [f"{name.split()[-1].lower()} {drag_rate(visitor.open(link), name):.0f}" for name in names]
        page = "the standard page" if link == STANDARD else f"`{link}`"
        yield f"| Repaints a second in a drag, {page} | {', '.join(rates).replace('size', 'batch size')} |"


def drag_rate(visitor: Visitor, name: str) -> float:
    move, reach = visitor.grab(name), 0.55 if name == ETA else 0.9
    return rate(visitor, lambda share: move(0.05 + reach * share))


def point_rate(visitor: Visitor) -> float:
    mouse, plot = visitor.click("Edit points").page.mouse, visitor.stage.locator(".lp-still").first
    x, y = visitor.place(*plot.evaluate("plot => [plot.data[0].x[0], plot.data[0].y[0]]"))
    mouse.move(x, y)
    mouse.down()
    return rate(visitor, lambda share: mouse.move(x, y + 120 * share))


def playback(visitor: Visitor) -> float:
    visitor.open(STANDARD).type("Epochs", 199).click("Restart")
    before, began = visitor.painted, perf_counter()
    visitor.page.get_by_role("button", name="Play").click()
    visitor.page.wait_for_function(
        "document.querySelector('.lp-epoch').textContent.startsWith('epoch 199')", polling=50
    )
    return (visitor.painted - before) / (perf_counter() - began)


def other_controls(visitor: Visitor) -> Iterator[str]:
    page = visitor.open(STANDARD).page
    stages = (
        "[...document.querySelectorAll('.lp-stage')].map((stage) => stage.dataset.painted && stage.innerText).join('')"
    )
    actions: dict[str, tuple[Callable[[], object], str]] = {
        "A sidebar slider": (lambda: page.get_by_role("slider", name="Noise").press("ArrowRight"), OUR_STAMP),
        "Opening the Coefficients tab": (
            lambda: page.get_by_role("tab", name="Coefficients").click(),
            "document.body.textContent.includes('odds ratio')",
        ),
        "Switching to the Gaussian page": (
            lambda: page.get_by_role("link", name="Gaussian", exact=True).click(),
            f"{OUR_STAMP} && {stages}.includes('Shrinkage')",
        ),
    }
    for name, (action, stamp) in actions.items():
        yield f"| {name}, to paint | {lap(visitor, action, stamp):,.0f} ms |"
        visitor.settle()
    visitor.open("/compare?data=blobs&n=500&compare=solvers")
    filled = "document.querySelectorAll('.textpoint').length > 60"
    yield (
        "| A 12 × 6 sweep on 500 points | "
        f"{lap(visitor, page.get_by_role('radio', name='Sweep').click, filled):,.0f} ms |"
    )


def first_chart(browser: object, start: Callable[[], object], path: str, stamp: str) -> float:
    began = perf_counter()
    with start() as server:
        visitor = Visitor(browser, server.url)
        visitor.page.goto(server.url + path)
        visitor.page.wait_for_function(stamp, polling=20)
        seconds = perf_counter() - began
        visitor.context.close()
    return seconds


def measure() -> Iterator[str]:
    yield "| In the browser | Result |"
    yield "|---|---|"
    with chromium() as browser:
        with ordinary_server() as server:
            visitor = Visitor(browser, server.url)
            visitor.page.goto(server.url)
            visitor.page.wait_for_function(THEIR_STAMP)
            theirs = key_presses(visitor, THEIR_STAMP, 7)
            visitor.context.close()
        with Server() as server:
            visitor = Visitor(browser, server.url).open(STANDARD)
            ours = key_presses(visitor, OUR_STAMP, 11)
            yield (
                f"| Key press to paint, the standard page | {ours:.0f} ms against the ordinary page's "
                f"{theirs:,.0f} ms: {theirs / ours:.1f}x |"
            )
            yield from drags(visitor)
            for page in ("/linear", "/logistic"):
                yield f"| The same, dragging a point on `{page}` | {point_rate(visitor.open(page)):.0f} |"
            yield f"| Playback, the standard page | {playback(visitor):.0f} frames a second |"
            visitor.open("/logistic?data=adult&eta=0.1&epochs=10&batch_size=100")
            finished = f"document.querySelector('.lp-epoch').textContent === 'epoch 10 / 10' && {OUR_STAMP}"
            yield f"| η moved on Adult (10 epochs, batch 100), to paint | {key_presses(visitor, finished, 5):.0f} ms |"
            yield from other_controls(visitor)
            visitor.context.close()
        starts = [
            (first_chart(browser, Server, STANDARD, OUR_STAMP), first_chart(browser, ordinary_server, "/", THEIR_STAMP))
            for _ in range(3)
        ]
        ours, theirs = np.median(starts, axis=0)
        yield f"| Command to first chart, second start | {ours:.1f} s against the ordinary page's {theirs:.1f} s |"
