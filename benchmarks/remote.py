"""A visitor who speaks Streamlit's protocol and draws nothing: they open links, upload, press tabs and download."""

import asyncio
import json
from collections.abc import Callable
from secrets import token_hex
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from tests.driver import Server

PATIENCE = 600  # seconds


class Remote:
    """Uploads need a server with `server.enableXsrfProtection` off, since no cookies are kept."""

    def __init__(self, server: Server) -> None:
        self.server, self.seq, self.session = server, 0, ""

    async def _connect(self, path: str) -> Any:
        address = f"ws://127.0.0.1:{self.server.port}/{path}"
        return await connect(address, max_size=None, proxy=None, open_timeout=60, ping_interval=None)

    async def _http(self, request: Request) -> bytes:
        return await asyncio.to_thread(lambda: bytes(build_opener(ProxyHandler({})).open(request).read()))

    async def _until(self, wanted: Callable[[ForwardMsg], bool]) -> ForwardMsg:
        while True:
            async with asyncio.timeout(PATIENCE):
                reply = ForwardMsg.FromString(await self.socket.recv())
            self._note(reply)
            if wanted(reply):
                return reply

    def _note(self, reply: ForwardMsg) -> None:
        element, fragment = reply.delta.new_element, reply.delta.fragment_id
        assert not element.HasField("exception"), element.exception.message
        if reply.HasField("new_session"):
            self.session = reply.new_session.initialize.session_id
        elif reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        elif element.HasField("html"):
            self.text += element.html.body
        elif element.HasField("file_uploader"):
            self.widgets[element.file_uploader.label] = element.file_uploader.id
        elif element.HasField("download_button"):
            self.widgets[element.download_button.label] = element.download_button.deferred_file_id
        elif reply.delta.add_block.HasField("tab_container"):
            self.widgets["tabs"], self.details = reply.delta.add_block.tab_container.id, fragment
            self.tabs: list[str] = []
        elif reply.delta.add_block.HasField("tab"):
            self.tabs.append(reply.delta.add_block.tab.label)
        elif reply.delta.add_block.expandable.id:
            self.widgets[reply.delta.add_block.expandable.label] = reply.delta.add_block.expandable.id
        elif element.bidi_component.id.endswith(("-stage", "-contest", "-searching-terms")):
            self.widgets["stage"], self.fragment = element.bidi_component.id, fragment
            self.stage = json.loads(json.loads(element.bidi_component.json)["content"])

    async def _rerun(self, *states: WidgetState, fragment: str = "") -> None:
        request = BackMsg()
        script = request.rerun_script
        script.page_name, script.query_string, script.fragment_id = self.page, self.query, fragment
        script.widget_states.widgets.extend(states)
        await self.socket.send(request.SerializeToString())
        early = ForwardMsg.FINISHED_EARLY_FOR_RERUN
        await self._until(lambda reply: reply.HasField("script_finished") and reply.script_finished != early)

    def _widget(self, words: str) -> str:
        return next(found for label, found in reversed(self.widgets.items()) if words in label)

    async def open(self, link: str) -> None:
        if not self.session:
            self.socket = await self._connect("_stcore/stream")
        self.page, _, self.query = link.lstrip("/").partition("?")
        self.text = ""
        self.widgets: dict[str, str] = {}
        self.stage: dict[str, Any] = {}
        self.tabs = []
        await self._rerun()

    async def ask(self) -> None:
        """For the next slice of a run, and for its findings and tabs."""
        self.seq, self.stage = self.seq + 1, {}
        value = json.dumps({"message": {"seq": self.seq, "settle": True}})
        await self._rerun(WidgetState(id=self.widgets["stage"], json_value=value), fragment=self.fragment)

    async def finish(self) -> None:
        while self.stage.get("more"):
            await self.ask()

    async def tab(self, title: str) -> None:
        await self._rerun(WidgetState(id=self.widgets["tabs"], string_value=title), fragment=self.details)

    async def unfold(self, label: str) -> None:
        await self._rerun(WidgetState(id=self._widget(label), bool_value=True))

    async def upload(self, label: str, name: str, raw: bytes) -> None:
        file, border = token_hex(8), token_hex(16)
        head = f'--{border}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = b"".join([head.encode(), raw, f"\r\n--{border}--\r\n".encode()])
        headers = {"Content-Type": f"multipart/form-data; boundary={border}"}
        await self._http(
            Request(f"{self.server.url}/_stcore/upload_file/{self.session}/{file}", body, headers, method="PUT")
        )
        state = WidgetState(id=self._widget(label))
        state.file_uploader_state_value.uploaded_file_info.add(name=name, size=len(raw), file_id=file)
        await self._rerun(state)

    async def download(self, label: str) -> bytes:
        request = BackMsg()
        asked = request.backend_operation_request
        asked.request_id, asked.session_id, asked.deferred_file.file_id = "file", self.session, self._widget(label)
        await self.socket.send(request.SerializeToString())
        reply = await self._until(lambda reply: reply.HasField("backend_operation_response"))
        return await self._http(Request(self.server.url + reply.backend_operation_response.deferred_file.url))

    async def leave(self) -> None:
        if self.session:
            await self.socket.close()
