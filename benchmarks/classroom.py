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
from websockets.asyncio.client import ClientConnection, connect

from linear_playground.ui.server.line import TURN
from tests.driver import Server, Visitor, chromium

from .pages import STANDARD

MNIST = Path(__file__).resolve().parents[2] / "shared" / "data" / "samples"
PATIENCE, EVERY, REST = 60, 2, 0.2  # seconds


class Student:
    """Does what `channel.js` does, on a screen that has the tabs below its fold."""

    async def enter(self, server: Server) -> "Student":
        self.socket = await self._connect(server, "_stcore/stream")
        self.query, self.seq, self.widget, self.fragment = STANDARD.split("?")[1], 0, "", ""
        await self.send(None)
        self.line = await self._connect(server, self.address)
        self.has_asked = False
        return self

    async def _connect(self, server: Server, path: str) -> ClientConnection:
        address = f"ws://127.0.0.1:{server.port}/{path}"
        return await connect(address, max_size=None, proxy=None, open_timeout=PATIENCE, ping_interval=None)

    async def leave(self) -> None:
        await self.socket.close()
        await self.line.close()

    async def move(self, eta: float) -> float:
        """Seconds until the new picture arrives."""
        began = perf_counter()
        await self.line.send(json.dumps({"values": {"eta": eta}, "have": self.have}))
        while (answer := await asyncio.wait_for(self.line.recv(), PATIENCE)) == TURN:
            self.has_asked = False  # it came too late
        assert json.loads(answer)["sliders"][0]["value"] == eta
        return perf_counter() - began

    async def release(self, seconds: float = PATIENCE) -> bool:
        """Have the findings redone, if a turn comes within so long."""
        if not self.has_asked:
            await self.line.send(TURN)
            self.has_asked = True
        try:
            await asyncio.wait_for(self.line.recv(), seconds)
        except TimeoutError:
            return False
        self.has_asked = False
        await self.send({"settle": True, "below": True})
        return True

    async def send(self, message: dict[str, object] | None) -> None:
        """Through Streamlit. Returns once the whole rerun has ended."""
        request, is_answered = BackMsg(), False
        request.rerun_script.page_name, request.rerun_script.query_string = "logistic", self.query
        if message is not None:
            self.seq += 1
            request.rerun_script.fragment_id = self.fragment
            value = {"message": message | {"seq": self.seq, "have": self.have}}
            request.rerun_script.widget_states.widgets.add(id=self.widget, json_value=json.dumps(value))
        await self.socket.send(request.SerializeToString())
        self.text = ""
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), PATIENCE))
            element = reply.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            self.text += element.html.body
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            if element.bidi_component.id.endswith("-stage"):
                self.widget, self.fragment = element.bidi_component.id, reply.delta.fragment_id
                self.data = json.loads(element.bidi_component.json)
                content = json.loads(self.data["content"])
                assert content["ack"] == self.seq
                self.address, self.have = content["line"], [chart["key"] for chart in content["charts"]]
                is_answered = True
            if reply.HasField("script_finished") and is_answered:
                return

    async def fidget(self, seed: int, seconds: float) -> tuple[list[float], list[float]]:
        """Move η every two seconds, and let go. The waits for each picture, and for those findings that came.

        They count from when the move was due. The findings of the last move must come.
        """
        rng, pictures, findings, start = np.random.default_rng(seed), [], [], perf_counter()
        for due in start + np.arange(rng.uniform(0, EVERY), seconds, EVERY):
            await asyncio.sleep(due - perf_counter())
            await self.move(float(10 ** rng.uniform(-2, 0.5)))
            pictures.append(perf_counter() - due)
            await asyncio.sleep(due + REST - perf_counter())
            is_last = due + EVERY >= start + seconds
            if await self.release(PATIENCE if is_last else due + EVERY - perf_counter()):
                findings.append(perf_counter() - due)
            else:
                assert not is_last
        return pictures, findings


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def cpu_seconds(server: Server) -> float:
    return float(sum(psutil.Process(server.process.pid).cpu_times()[:2]))


async def warmed_up(server: Server) -> None:
    before = -1.0
    while cpu_seconds(server) - before > 0.02:
        before = cpu_seconds(server)
        await asyncio.sleep(1)


async def costs(server: Server, times: int = 100) -> str:
    """Of the server's processor, once it has warmed up."""
    student, spent = await Student().enter(server), []
    await warmed_up(server)
    for release in (None, {"settle": True, "below": True}, {"settle": True}):
        before = cpu_seconds(server)
        for move in range(times):
            await student.move(0.05 + move / times)
            if release:
                await student.send(release)
        spent.append((cpu_seconds(server) - before) / times * 1e3)
    await student.leave()
    move, short, whole = spent[0], spent[1] - spent[0], spent[2] - spent[0]
    return f"a move {move:.1f} ms; a release {short:.1f} ms, or {whole:.1f} ms with its tab in sight"


async def lesson(server: Server, visitors: int, seconds: float = 20) -> str:
    async def arrive() -> Student:
        student = await Student().enter(server)
        opener = build_opener(ProxyHandler({}))
        opener.addheaders = [("Accept-Encoding", "gzip")]
        await asyncio.to_thread(lambda: opener.open(f"{server.url}/{student.data['plotly']}plotly.min.js").read())
        return student

    began = perf_counter()
    students = await asyncio.gather(*(arrive() for _ in range(visitors)))
    entered = perf_counter() - began
    waits = await asyncio.gather(*(student.fidget(seed, seconds) for seed, student in enumerate(students)))
    pictures, findings = (np.concatenate(kind) for kind in zip(*waits, strict=True))
    memory = megabytes(server)
    await asyncio.gather(*(student.leave() for student in students))
    return (
        f"all in within {entered:.1f} s; a move's median {np.median(pictures) * 1e3:,.0f} ms, p95 "
        f"{np.quantile(pictures, 0.95) * 1e3:,.0f} ms; findings before the next move for "
        f"{len(findings) / len(pictures):.0%}, and the last within {findings.max():.1f} s; {memory:,.0f} MB"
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
        visitor.box("Epochs").fill("400")
        visitor.box("Epochs").press("Enter")
        result = pool.submit(asyncio.run, lesson(server, 60)).result()
        assert "Training" in visitor.stage.inner_text()
        yield f"| 60 visitors, while one more trains on full MNIST | {result} |"
        visitor.go("Data").upload({"name": "small.csv", "mimeType": "text/csv", "buffer": b"x,y\n1,2\n2,4.5\n3,6"})
        yield (
            f"| Full MNIST, from upload to trained | {before:,.0f} MB before, {max(sizes):,.0f} MB at the "
            f"peak, {megabytes(server):,.0f} MB once replaced |"
        )


def measure() -> Iterator[str]:
    yield "| On the server | Result |"
    yield "|---|---|"
    with Server() as server:
        yield f"| Processor time | {asyncio.run(costs(server))} |"
        for visitors in (60, 200, 300):
            yield f"| {visitors} visitors, each moving η every 2 s | {asyncio.run(lesson(server, visitors, 16))} |"


def memory() -> Iterator[str]:
    yield "| The server's memory | Result |"
    yield "|---|---|"
    with Server() as server:
        yield f"| 10,000 slider moves | {asyncio.run(many_moves(server, 10_000))} |"
    if MNIST.is_dir():
        with Server() as server:
            asyncio.run(many_moves(server, 502))
            yield from with_mnist(server)
