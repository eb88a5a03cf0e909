"""A closing tab says so. To its socket, that looks the same as a laptop that has gone to sleep."""

from secrets import token_urlsafe
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_expected: WeakValueDictionary[str, "Farewell"] = WeakValueDictionary()


class Farewell:
    """Only one tab knows its address."""

    def __init__(self) -> None:
        token = token_urlsafe(24)
        self.address, self.said = f"farewell/{token}", False
        _expected[token] = self


async def _hear(request: Request) -> Response:
    if farewell := _expected.get(request.path_params["token"]):
        farewell.said = True
    return Response(status_code=204)


# Whatever base path the server has comes first.
ROUTE = Route("/{base:path}farewell/{token}", _hear, methods=["POST"])
