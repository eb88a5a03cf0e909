"""The stage's scripts, and the plotly.js inside the Python package. Nothing comes from elsewhere.

Streamlit's route for components compresses plotly.js afresh for each page load, and lets no browser keep it.
"""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from zlib import crc32

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TYPES = {".js": "text/javascript", ".css": "text/css"}
_packing = Lock()


@cache
def _folders() -> dict[str, dict[str, Path]]:
    plotly = find_spec("plotly")
    assert plotly is not None
    assert plotly.origin is not None
    ours = sorted((Path(__file__).parents[1] / "stage" / "assets").iterdir())
    return {
        "assets": {file.name: file for file in ours if file.suffix in _TYPES},
        "plotly": {"plotly.min.js": Path(plotly.origin).with_name("package_data") / "plotly.min.js"},
    }


@cache
def addresses() -> dict[str, str]:
    """Each folder's address, relative to a page. It changes whenever one of its files does."""
    versions = {name: crc32(b"".join(map(Path.read_bytes, files.values()))) for name, files in _folders().items()}
    return {name: f"stage-files/{name}/{version:08x}/" for name, version in versions.items()}


@cache
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=6)


def _serve(request: Request) -> Response:
    folder, name = request.path_params["folder"], request.path_params["name"]
    file = _folders().get(folder, {}).get(name)
    if file is None:
        return Response(status_code=404)
    # A page that outlives an upgrade asks under the old address, and must not keep what it gets there.
    current = request.url.path.endswith(addresses()[folder] + name)
    headers = {"Cache-Control": "max-age=31536000, immutable" if current else "no-store", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(file.read_bytes(), headers=headers, media_type=_TYPES[file.suffix])
    with _packing:  # a class that arrives together has it compressed once
        body = _compressed(file)
    return Response(body, headers=headers | {"Content-Encoding": "gzip"}, media_type=_TYPES[file.suffix])


def preloading(app: ASGIApp) -> ASGIApp:
    """Middleware. The browser fetches plotly.js beside Streamlit's own scripts, and not after the page's first run."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_link(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("Content-Type", "").startswith("text/html"):
                    headers.append("Link", f"<{addresses()['plotly']}plotly.min.js>; rel=preload; as=script")
            await send(message)

        await app(scope, receive, send_with_link if scope["type"] == "http" else send)

    return answer


# Whatever base path the server has comes first.
ROUTE = Route("/{base:path}stage-files/{folder}/{version}/{name}", _serve)
