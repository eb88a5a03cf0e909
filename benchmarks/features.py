"""Each feature through the page, on small and large tables: how long the server works, and how long without a word.

Times are the server's processor time. A step cannot be interrupted, so the longest one matters most.
"""

import asyncio
from collections.abc import Awaitable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tests.driver import Server

from .classroom import cpu_seconds, warmed_up
from .remote import Remote

LIMIT = 4  # seconds after which work that shows its progress is left unfinished
SIZES = {"400 × 6": (400, 6), "100,000 × 24": (100_000, 24), "3,000 × 200": (3_000, 200)}
AMOUNT, KIND = "data=upload&formula=amount~.-kind", "data=upload&formula=kind~.-amount"
LINKS = {
    "Descent": f"/logistic?{KIND}",
    "Exact fit, with path and cross-validation": f"/linear?{AMOUNT}&solver=closed_form",
    "The same, in Chinese": f"/linear?{AMOUNT}&solver=closed_form&lang=zh",
    "Lasso, logistic": f"/logistic?{KIND}&solver=newton&l1=0.01&tune=l1&lang=en",
    "Draw again": f"/linear?{AMOUNT}&solver=closed_form&draw=1&panel=weights",
    "Gaussian, a covariance for each class": f"/gaussian?{KIND}&covariance=per_class",
    "LDA": f"/lda?{KIND}",
    "Compare": f"/compare?{KIND}",
}


def table(rows: int, columns: int) -> bytes:
    """Correlated, skewed columns in unlike units, with gaps and two categories."""
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, columns - 2)) + rng.normal(size=(rows, 1))
    score = X[:, 0] - X[:, 1] + 0.4 * X[:, 2] ** 2 + rng.normal(size=rows)
    frame = pd.DataFrame(np.exp(X / 3) * 10.0 ** rng.integers(-1, 4, columns - 2)).add_prefix("x")
    frame.loc[rng.random(rows) < 0.02, "x1"] = np.nan
    frame = frame.assign(town=rng.choice(list("ABCDEFGH"), rows), shift=rng.choice(["day", "night"], rows))
    frame = frame.assign(amount=50 + 9 * score, kind=np.where(score > 1, "yes", "no"))
    return str(frame.to_csv(index=False, float_format="%.5g")).encode()


@dataclass
class Watch:
    remote: Remote
    steps: list[tuple[float, str]] = field(default_factory=list)  # seconds, and what they were spent on

    async def time(self, name: str, step: Awaitable[object]) -> None:
        before = cpu_seconds(self.remote.server)
        await step
        self.steps.append((cpu_seconds(self.remote.server) - before, name))

    async def finish(self) -> str:
        while self.remote.stage.get("more") and sum(seconds for seconds, _ in self.steps) < LIMIT:
            await self.time("a slice", self.remote.ask())
        total = sum(seconds for seconds, _ in self.steps)
        return f"over {LIMIT}" if self.remote.stage.get("more") else f"{total:.2f}"

    def longest(self) -> str:
        return "{:.2f}, {}".format(*max(self.steps))


async def page(remote: Remote, link: str) -> str:
    watch = Watch(remote)
    await watch.time("opening", remote.open(link))
    total = await watch.finish()
    for title in remote.tabs[1:]:
        await watch.time(title, remote.tab(title))
    if "Report" in remote.widgets:
        await watch.time("the report", remote.download("Report"))
    return f"{total} ({watch.longest()})"


async def column(server: Server, raw: bytes) -> dict[str, str]:
    remote = Remote(server)
    await remote.open("/data")
    reading, terms = Watch(remote), Watch(remote)
    await reading.time("reading", remote.upload("Drop a table", "table.csv", raw))
    cells = {"Upload and the Data page": await reading.finish()}
    await remote.open(f"/data?{AMOUNT}")
    await terms.time("opening", remote.unfold("Terms"))
    cells["Suggested terms"] = f"{await terms.finish()} ({terms.longest()})"
    cells |= {name: await page(remote, link) for name, link in LINKS.items()}
    await remote.leave()
    return cells


def measure() -> Iterator[str]:
    yield f"| Seconds until done (and the longest step, tab or report) | {' | '.join(SIZES)} |"
    yield "|---" * (1 + len(SIZES)) + "|"
    with Server(env={"STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION": "false"}) as server:
        asyncio.run(warmed_up(server))
        columns = [asyncio.run(column(server, table(*size))) for size in SIZES.values()]
    for name in columns[0]:
        yield f"| {name} | {' | '.join(cells[name] for cells in columns)} |"
