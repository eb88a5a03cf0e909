"""Many visitors at once, and the server's memory. Visitors here speak Streamlit's protocol, and draw nothing."""

import asyncio
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter, sleep
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.driver import Server, Visitor, chromium

from .pages import STANDARD

MNIST = Path(__file__).resolve().parents[2] / "shared" / "data" / "samples"


class Student:
    async def enter(self, server: Server) -> "Student":
        self.socket = await connect(
            f"ws://127.0.0.1:{server.port}/_stcore/stream", max_size=None, proxy=None, open_timeout=60
        )
        self.query, self.seq, self.widget, self.fragment = STANDARD.split("?")[1], 0, "", ""
        await self.send(None)
        self.line = await connect(
            f"ws://127.0.0.1:{server.port}/{self.address}", max_size=None, proxy=None, open_timeout=60
        )
        return self

    async def leave(self) -> None:
        await self.socket.close()
        await self.line.close()

    async def move(self, eta: float) -> float:
        """Seconds until the new picture arrives."""
        began = perf_counter()
        await self.line.send(json.dumps({"values": {"eta": eta}, "have": self.have}))
        assert json.loads(await asyncio.wait_for(self.line.recv(), 60))["sliders"][0]["value"] == eta
        return perf_counter() - began

    async def send(self, message: dict[str, object] | None) -> float:
        """Seconds until the stage's answer. Returns once the whole rerun has ended."""
        request, began, seconds = BackMsg(), perf_counter(), None
        request.rerun_script.page_name, request.rerun_script.query_string = "logistic", self.query
        if message is not None:
            self.seq += 1
            request.rerun_script.fragment_id = self.fragment
            value = {"message": message | {"seq": self.seq, "have": self.have}}
            request.rerun_script.widget_states.widgets.add(id=self.widget, json_value=json.dumps(value))
        await self.socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))
            element = reply.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            if element.bidi_component.id.endswith("-stage"):
                self.widget, self.fragment, self.data = (
                    element.bidi_component.id,
                    reply.delta.fragment_id,
                    element.bidi_component.json,
                )
                content = json.loads(json.loads(self.data)["content"])
                assert content["ack"] == self.seq
                self.address = content["line"]
                seconds, self.have = perf_counter() - began, [chart["key"] for chart in content["charts"]]
            if reply.HasField("script_finished") and seconds is not None:
                return seconds

    async def fidget(self, seed: int, seconds: float) -> list[float]:
        """Move η every two seconds, and let go: the findings and the open tab are redone too."""
        rng, waits, start = np.random.default_rng(seed), [], perf_counter()
        for due in np.arange(rng.uniform(0, 2), seconds, 2):
            await asyncio.sleep(start + due - perf_counter())
            waits.append(await self.move(float(10 ** rng.uniform(-2, 0.5))))
            await asyncio.sleep(0.2)
            await self.send({"settle": True})
        return waits


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


async def lesson(server: Server, seconds: float = 20) -> str:
    async def arrive() -> Student:
        student = await Student().enter(server)
        script = f"{server.url}/{json.loads(student.data)['plotly']}plotly.min.js"
        opener = build_opener(ProxyHandler({}))
        opener.addheaders = [("Accept-Encoding", "gzip")]
        await asyncio.to_thread(lambda: opener.open(script).read())
        return student

    began = perf_counter()
    students = await asyncio.gather(*(arrive() for _ in range(60)))
    entered = perf_counter() - began
    waits = np.concatenate(
        await asyncio.gather(*(student.fidget(seed, seconds) for seed, student in enumerate(students)))
    )
    memory = megabytes(server)
    await asyncio.gather(*(student.leave() for student in students))
    return (
        f"median {np.median(waits) * 1e3:.0f} ms, p95 {np.quantile(waits, 0.95) * 1e3:.0f} ms; all in "
        f"within {entered:.1f} s; {memory:,.0f} MB"
    )


async def many_moves(server: Server, moves: int) -> str:
    student, sizes = await Student().enter(server), []
    for move in range(moves):
        await (student.move(0.01 + move * 1e-4) if move % 10 else student.send({"settle": True}))
        if move in (500, moves - 1):
            sizes.append(megabytes(server))
    await student.leave()
    return f"{sizes[0]:.0f} MB after 500, {sizes[1]:.0f} MB after all"


def with_mnist(server: Server) -> Iterator[str]:
    with chromium() as browser, ThreadPoolExecutor(1) as pool:
        visitor, before, sizes, watching = (Visitor(browser, server.url).open("/data"), megabytes(server), [], True)

        def watch() -> None:
            while watching:
                sizes.append(megabytes(server))
                sleep(0.02)

        pool.submit(watch)
        try:
            visitor.upload(MNIST / "mnist_train.csv.gz").upload(MNIST / "mnist_test.csv.gz", "separate test file")
            visitor.page.get_by_test_id("stHeader").get_by_role("link", name="Logistic").click()
            visitor.type("Epochs", 5)
        finally:
            watching = False
        visitor.box("Epochs").fill("2000")
        visitor.box("Epochs").press("Enter")
        yield f"| The same, while one more trains on full MNIST | {pool.submit(asyncio.run, lesson(server)).result()} |"
        assert "Training" in visitor.stage.inner_text()
        visitor.go("Data").upload({"name": "small.csv", "mimeType": "text/csv", "buffer": b"x,y\n1,2\n2,4.5\n3,6"})
        yield (
            f"| Full MNIST, from upload to trained | {before:,.0f} MB before, {max(sizes):,.0f} MB at the "
            f"peak, {megabytes(server):,.0f} MB once replaced |"
        )


def measure() -> Iterator[str]:
    yield "| On the server | Result |"
    yield "|---|---|"
    with Server() as server:
        yield f"| 10,000 slider moves | {asyncio.run(many_moves(server, 10_000))} |"
        yield f"| 60 visitors, each moving η every 2 s | {asyncio.run(lesson(server))} |"
    if MNIST.is_dir():
        with Server() as server:
            asyncio.run(many_moves(server, 502))
            yield from with_mnist(server)
