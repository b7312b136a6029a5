"""Keeps other web sites, and other people on this computer or the network, out of a project."""

import hashlib
import secrets
from typing import TYPE_CHECKING

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response

from crossling_ner.serving.hosts import is_own_host

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_COOKIE = "crossling-ner-token"
_COOKIE_SECONDS = 365 * 24 * 3600
_NO_TOKEN = (
    "this address needs its token; open the whole address that is shown in the window where "
    "crossling-ner is running"
)


class Guard:
    """
    ASGI middleware. A program sends the token as a bearer token. A browser brings it once in the
    address, and gets a cookie.

    Browsers send a host's cookies to all its ports, where another user may be listening. So the
    page lives under a path that only the token's holder can work out, and the cookie is for that
    path alone. The path, which the address bar shows, opens nothing by itself.

    :param host: the address or name that the server listens on.
    :param token: the secret that every request must have.
    """

    def __init__(self, app: "ASGIApp", host: str, token: str) -> None:
        self._app = app
        self._host = host
        self._token = token
        self._home = "/" + hashlib.sha256(token.encode()).hexdigest()[:16]

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        async def send_with_headers(message: "Message") -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        if scope["path"].startswith(f"{self._home}/"):
            scope = {**scope, "root_path": self._home}
        instead = self._answer_instead(Request(scope))
        await (instead or self._app)(scope, receive, send_with_headers)

    def _answer_instead(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if not is_own_host(host, self._host):
            return _refusal(403, "unknown Host; use the address that `annotate` printed")
        if _is_from_elsewhere(request, host):
            return _refusal(403, "requests from other sites are refused")
        if request.scope["path"] == "/" and self._matches(request.query_params.get("token", "")):
            home = f"{self._home}/"
            response = RedirectResponse(home, 303)
            response.set_cookie(_COOKIE, self._token, _COOKIE_SECONDS, path=home, httponly=True)
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._matches(bearer) or self._matches(request.cookies.get(_COOKIE, "")):
            return None
        if _is_link_to_page(request):
            return PlainTextResponse(f"{_NO_TOKEN.capitalize()}.", 401)
        return _refusal(401, _NO_TOKEN)

    def _matches(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._token.encode())


def _is_from_elsewhere(request: Request, host: str) -> bool:
    if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
        return True
    site = request.headers.get("sec-fetch-site", "none")
    return site not in ("same-origin", "none") and not _is_link_to_page(request)


def _is_link_to_page(request: Request) -> bool:
    return request.method == "GET" and request.scope["path"].endswith("/")


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
