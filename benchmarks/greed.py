"""Ten visitors make the greediest choices that the pages allow, while an eleventh drags η.

The server is given a budget of BUDGET_GB, and is stopped if it ever holds more than CAP_GB.
"""

import asyncio
import io
from collections import Counter
from collections.abc import Awaitable, Iterator
from contextlib import suppress
from itertools import cycle
from time import perf_counter

import numpy as np
import pandas as pd

from linear_playground.ui.server.memory import VARIABLE
from tests.driver import Server

from .classroom import Student, megabytes
from .remote import Remote

BUDGET_GB, CAP_GB = 5, 6
SECONDS = 120
PINS = "&pin=degree%3D6&pin=degree%3D5&pin=degree%3D4&pin=degree%3D3"
WIDE = "data=blobs&n=5000&classes=10&dimensions=60&degree=2"
# Eight visitors go round and round their links. The other two bring files.
LINKS = [
    [f"/logistic?data=adult&degree={degree}&epochs=2000{PINS}" for degree in (7, 6, 5)],
    [f"/logistic?data=adult&target=native_country&degree={d}&show_least_squares=true&epochs=1" for d in (6, 5, 4)],
    ["/logistic?data=mnist&positive=&epochs=2000&batch_size=1&pin=scale%3Dnone&pin=scale%3Dstandard&pin=l2%3D1"],
    [f"/gaussian?data=adult&degree={degree}&covariance=per_class&show_logistic=true" for degree in (7, 5, 4)],
    [f"/compare?data=adult&degree={degree}" for degree in (7, 5, 4)],
    [f"/linear?data=adult&target=age&degree={degree}&solver=closed_form{PINS}" for degree in (8, 7, 6)],
    [f"/logistic?{WIDE}&epochs=2000&pin=eta%3D1&pin=eta%3D2&pin=eta%3D3&pin=eta%3D4"],
    [f"/compare?{WIDE}&compare=solvers&epochs=2000"],
]
CLASSES = ["/logistic?data=upload&target=kind", "/gaussian?data=upload&target=kind"]
OWN = "/linear?data=upload&solver=descent&epochs=1&features=x0,x1"
REFUSALS = {"This would need about": "too large for one visitor", "short of memory": "the server was short"}


def many_classes() -> bytes:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.integers(0, 999, 10**6), "b": rng.integers(0, 999, 10**6)})
    rows = frame.assign(kind=rng.integers(0, 50, 10**6)).to_csv(index=False, header=False).encode()
    return b"a,b,kind\n" + 3 * rows


def many_cells() -> bytes:
    """Twenty million."""
    block = io.BytesIO()
    np.savetxt(block, np.random.default_rng(0).normal(size=(200_000, 100)), "%.2f", ",")
    return ",".join(f"x{j}" for j in range(100)).encode() + b"\n" + block.getvalue()


class Crowd:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.remotes: list[Remote] = []
        self.events: Counter[str] = Counter()

    def arrive(self) -> Remote:
        self.remotes.append(Remote(self.server))
        return self.remotes[-1]

    async def is_refused(self, remote: Remote) -> bool:
        reasons = [reason for words, reason in REFUSALS.items() if words in remote.text]
        if reasons and not remote.stage.get("charts") and not remote.stage.get("more"):
            self.events[f"refused: {reasons[0]}"] += 1
            await asyncio.sleep(2)
            return True
        return False

    async def follow(self, remote: Remote, links: list[str]) -> None:
        for link in cycle(links):
            await remote.open(link)
            if not await self.is_refused(remote):
                self.events["large pages opened"] += 1
                await remote.finish()
                await asyncio.sleep(15)

    async def bring(self, remote: Remote, name: str, raw: bytes) -> None:
        while True:
            await remote.open("/data")
            await remote.upload("Drop a table", name, raw)
            if not await self.is_refused(remote):
                self.events["large files read"] += 1
                return

    async def export(self, remote: Remote, label: str) -> bytes:
        await remote.open(OWN)
        while await self.is_refused(remote):
            await remote.open(OWN)
        await remote.finish()
        await remote.tab("Export")
        return await remote.download(label)

    async def save_and_open(self, remote: Remote) -> None:
        saved = await self.export(remote, "Save the experiment")
        self.events["large experiments saved"] += 1
        await self.bring(remote, "experiment.json.gz", saved)
        await self.export(remote, "Python script")

    async def keep_saving(self, remote: Remote) -> None:
        while True:
            await self.save_and_open(remote)


async def drag(student: Student, seconds: float) -> list[float]:
    """Ten moves a second, letting go every two seconds."""
    waits: list[float] = []
    end = perf_counter() + seconds
    while perf_counter() < end:
        waits.append(await student.move(0.01 + 1e-4 * len(waits)))
        await asyncio.sleep(max(0, 0.1 - waits[-1]))
        if len(waits) % 20 == 0:
            await student.send({"settle": True})
    return waits


async def drag_during(student: Student, *others: Awaitable[None]) -> list[float]:
    waits, work = [], asyncio.gather(*others)
    while not work.done():
        waits += await drag(student, 2)
    await work
    return waits


def delays(waits: list[float]) -> str:
    median, p95, worst = np.quantile(waits, [0.5, 0.95, 1]) * 1e3
    return f"median {median:,.0f} ms, p95 {p95:,.0f} ms, worst {worst:,.0f} ms, of {len(waits):,} moves"


async def contest(server: Server, seconds: float) -> dict[str, str]:
    crowd, sizes, classes, cells = Crowd(server), [0.0], many_classes(), many_cells()

    async def watch() -> None:
        while True:
            sizes.append(megabytes(server))
            if sizes[-1] * 1e6 > CAP_GB * 2**30:
                server.process.kill()
                raise MemoryError(f"The server passed the cap of {CAP_GB} GB.")
            await asyncio.sleep(0.02)

    async with asyncio.TaskGroup() as tasks:
        watching = tasks.create_task(watch())
        student = await Student().enter(server)
        await drag(student, 3)
        alone, before = await drag(student, 5), sizes[-1]
        saver, classifier = crowd.arrive(), crowd.arrive()
        uploading = await drag_during(
            student, crowd.bring(saver, "cells.csv", cells), crowd.bring(classifier, "classes.csv", classes)
        )
        saving = await drag_during(student, crowd.save_and_open(saver))
        greedy = [crowd.keep_saving(saver), crowd.follow(classifier, CLASSES)]
        greedy += [crowd.follow(crowd.arrive(), links) for links in LINKS]
        running = [tasks.create_task(work) for work in greedy]
        beside_ten = await drag(student, seconds)
        for task in running:
            task.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(remote.leave() for remote in crowd.remotes)), 5)
        later = []
        for _ in range(3):
            await asyncio.sleep(10)
            later.append(f"{sizes[-1]:,.0f}")
        await student.leave()
        watching.cancel()
    return {
        "The drag, alone": delays(alone),
        "While two upload: 20 million cells, and 3 million rows": delays(uploading),
        "While one saves those cells, opens them again and saves the script": delays(saving),
        "Beside all ten": delays(beside_ten),
        "Memory": f"{before:,.0f} MB before, {max(sizes):,.0f} MB at the peak",
        "10, 20 and 30 s after they leave, with their uploads kept": f"{', '.join(later)} MB",
        "The ten": "; ".join(f"{event} {times}×" for event, times in sorted(crowd.events.items())),
    }


def measure(seconds: float = SECONDS) -> Iterator[str]:
    with Server(env={VARIABLE: str(BUDGET_GB), "STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION": "false"}) as server:
        results = asyncio.run(contest(server, seconds))
        assert "Traceback" not in server.output(), server.output()
    yield f"| Ten greedy visitors for {seconds:g} s, with a budget of {BUDGET_GB} GB | Result |"
    yield "|---|---|"
    yield from (f"| {name} | {result} |" for name, result in results.items())
