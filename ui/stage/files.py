"""The stage's scripts, and the plotly.js inside the Python package. Nothing comes from elsewhere.

Streamlit's route for components compresses plotly.js afresh for each page load, and lets no browser keep it.
"""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from zlib import crc32

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_TYPES = {".js": "text/javascript", ".css": "text/css"}
_packing = Lock()


@cache
def _files() -> dict[str, Path]:
    plotly = find_spec("plotly")
    assert plotly is not None
    assert plotly.origin is not None
    ours = [file for file in sorted(Path(__file__).with_name("assets").iterdir()) if file.suffix in _TYPES]
    return {file.name: file for file in [*ours, Path(plotly.origin).with_name("package_data") / "plotly.min.js"]}


@cache
def folder() -> str:
    """The files' address, relative to a page. It changes whenever one of them does."""
    version = 0
    for file in _files().values():
        version = crc32(file.read_bytes(), version)
    return f"stage-files/{version:08x}/"


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_files()[name].read_bytes(), compresslevel=6)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _files():
        return Response(status_code=404)
    # A page that outlives an upgrade asks under the old address, and must not keep what it gets there.
    current = request.url.path.endswith(folder() + name)
    headers = {"Cache-Control": "max-age=31536000, immutable" if current else "no-store", "Vary": "Accept-Encoding"}
    media_type = _TYPES[_files()[name].suffix]
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(_files()[name].read_bytes(), headers=headers, media_type=media_type)
    with _packing:  # a class that arrives together has it compressed once
        body = _compressed(name)
    return Response(body, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)


# Whatever base path the server has comes first.
ROUTE = Route("/{base:path}stage-files/{version}/{name}", _serve)
