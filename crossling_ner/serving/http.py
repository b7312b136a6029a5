"""What our servers share: a limit on requests, mistakes answered in JSON, and starting up."""

import asyncio
import json
import socket
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crossling_ner.errors import UserError

Result = TypeVar("Result")


def make_app(
    routes: Sequence[BaseRoute],
    max_body_bytes: int,
    middleware: Sequence[Middleware] = (),
    **options: Any,
) -> Starlette:
    """
    An application that answers every mistake with `{"error": message}`: a `UserError` with 400, an
    `HTTPException` with its own status, and a body of over `max_body_bytes` with 413.
    `middleware` comes before that limit, and `options` go to `Starlette`.
    """
    return Starlette(
        routes=routes,
        middleware=[*middleware, Middleware(_BodyLimit, max_bytes=max_body_bytes)],
        exception_handlers=dict.fromkeys((UserError, HTTPException, ClientDisconnect), _refuse),
        **options,
    )


async def read_json(request: Request) -> dict[str, Any]:
    """The JSON object that is the body of `request`."""
    body = await request.body()
    try:
        content = json.loads(body)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "not UTF-8, or too deeply nested")
        raise UserError(f"the body is not JSON ({reason}); send one JSON object") from None
    if not isinstance(content, dict):
        raise UserError("the body is JSON but not an object; send one JSON object")
    return content


async def while_connected(request: Request, work: Awaitable[Result]) -> Result:
    """The result of `work`, which is cancelled if the client leaves. Read the body first."""

    async def departure() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(departure())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def json_response(
    content: Any, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Half of a surrogate pair, which JSON allows and UTF-8 does not, goes back as it came."""
    body = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return Response(body.encode("utf-8", "backslashreplace"), status, headers, "application/json")


def run(app: ASGIApp, host: str, port: int, on_ready: Callable[[str], object]) -> None:
    """Serve `app` until interrupted. `on_ready` gets its address; `port` 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UserError(
            f"cannot listen on {host}, port {port} ({reason}); choose another --port or --host"
        ) from None
    interface, port = listener.getsockname()[:2]
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    config = uvicorn.Config(app, interface, port, log_level="warning", timeout_graceful_shutdown=10)
    if sys.platform == "win32":
        # Handed a socket, uvicorn has Python ask WMI for the system's name, which crashes Wine.
        listener.close()
        return _AnnouncingServer(config, lambda: on_ready(address)).run()
    with listener:
        # Connections inherit this. Without it, each small answer waits 40 ms for the client.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        on_ready(address)
        uvicorn.Server(config).run([listener])


class _AnnouncingServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, announce: Callable[[], object]) -> None:
        super().__init__(config)
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        await asyncio.to_thread(self._announce)


async def _refuse(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return json_response({"error": str(error)}, 400)
    message = error.detail
    if error.status_code == 405 and error.headers:
        message = f"{request.url.path} takes {error.headers['Allow']}, not {request.method}"
    return json_response({"error": message}, error.status_code, error.headers)


class _BodyLimit:
    """Refuses a body when its route reads it: at once if it states its size, else on the way."""

    def __init__(self, app: ASGIApp, max_bytes: int) -> None:
        self._app = app
        self._max_bytes = max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        stated = int(Headers(scope=scope).get("content-length", 0))
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            self._check(stated)
            message = await receive()
            received += len(message.get("body", b""))
            self._check(received)
            return message

        return await self._app(scope, receive_within_limit, send)

    def _check(self, size: int) -> None:
        if size > self._max_bytes:
            limit = f"{self._max_bytes:,} bytes"
            raise HTTPException(413, f"the request is over the limit of {limit}; send it in parts")
