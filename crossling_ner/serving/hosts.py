"""
Which `Host` names a server answers under.

A web site can point its own name at this machine, and a browser then lets its page read our
answers. Such a request always carries that name.
"""

import ipaddress
import socket
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from crossling_ner.errors import shorten
from crossling_ner.serving.http import json_response

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def is_local(host: str) -> bool:
    """Whether only this machine can reach a server that listens on `host`."""
    address = _as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def is_own_host(header: str, listening_on: str) -> bool:
    """Whether a `Host` header names the server that is `listening_on` that address or name."""
    name, _ = _name_and_port(header)
    if is_local(name) or name == listening_on.lower():
        return True
    if is_local(listening_on):
        return False
    machine = socket.gethostname().lower()
    return _as_address(name) is not None or name in (machine, f"{machine}.local")


class HostGuard:
    """
    ASGI middleware that answers under the server's own names, and behind a proxy.

    Args:
        app: What it guards.
        listening_on: The server's address or name.
        allowed: Further names to answer under.
    """

    def __init__(self, app: ASGIApp, listening_on: str, allowed: Collection[str] = ()) -> None:
        self._app = app
        self._listening_on = listening_on
        self._allowed = {_name_and_port(name.split("//")[-1].rstrip("/"))[0] for name in allowed}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or self._admits(scope):
            return await self._app(scope, receive, send)
        name, _ = _name_and_port(Headers(scope=scope)["host"])
        fault = f"unknown Host {shorten(name)}; if that name is yours, give it as --allow-host"
        return await json_response({"error": fault}, 403)(scope, receive, send)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        if "host" not in headers or is_own_host(headers["host"], self._listening_on):
            return True  # a browser always sends one; a load balancer's health check may not
        name, port = _name_and_port(headers["host"])
        # A page can forge a proxy's headers, but it cannot hide that it asked for our own port.
        _, own_port = scope["server"]
        is_proxied = port != str(own_port) and any(key in headers for key in _PROXY_HEADERS)
        return is_proxied or name in self._allowed


def _name_and_port(header: str) -> tuple[str, str]:
    name, colon, port = header.lower().rpartition(":")
    if not colon or "]" in port:
        name, port = header.lower(), "80"
    return name.strip("[]"), port


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
