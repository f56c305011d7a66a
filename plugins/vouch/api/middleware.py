"""ASGI middleware that checks each request's origin, token, rate and size, in that order."""

import re
import time
from contextlib import suppress

import anyio
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vouch.access.tokens import authenticate
from vouch.api.errors import is_mcp, refuse
from vouch.api.limits import RateLimit
from vouch.api.service import Service
from vouch.errors import VouchError
from vouch.records import User
from vouch.settings import Settings

DOCS_FILES = "/docs/static"
LOOPBACK_ORIGIN = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?")
_OPEN_PATHS = ("/healthz", "/docs", "/openapi.json")
_BODY_DEADLINE_S = 30
_DISCARD_DEADLINE_S = 2
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'",
}


def listed_origins(settings: Settings) -> list[str]:
    return [origin for each in (settings.api_origins or "").split(",") if (origin := each.strip().rstrip("/").lower())]


def body_limit_bytes(settings: Settings) -> int:
    return int(settings.api_max_request_mb * 2**20)


class Middleware:
    """A route is closed unless it is named here, so a new one cannot forget the token."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._ws, self._metrics = app, service.ws, service.metrics
        self._rate = RateLimit(service.ws.settings.api_requests_per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        started = time.perf_counter()

        async def send_counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                route = "/mcp" if is_mcp(scope["path"]) else getattr(scope.get("route"), "path", "none")
                self._metrics.requests.labels(route, message["status"]).inc()
                self._metrics.request_seconds.labels(route).observe(time.perf_counter() - started)
            await send(message)

        if scope["path"] in _OPEN_PATHS or scope["path"].startswith(f"{DOCS_FILES}/"):
            await self._app(scope, receive, send_counted)
        else:
            with suppress(ClientDisconnect):
                await self._admit(Request(scope, receive), send_counted)

    async def _admit(self, request: Request, send: Send) -> None:
        upload = _Upload(request)
        try:
            self._check_origin(request)
            request.state.user = user = await self._sign_in(request)
            self._rate.take(user.name)
            await upload.read(body_limit_bytes(self._ws.settings))
        except (HTTPException, VouchError) as error:
            await upload.discard()
            await (await refuse(request, error))(request.scope, request.receive, send)
            return
        # Every body here is JSON, whatever `curl -d` calls it. A form on another site cannot send the token.
        MutableHeaders(scope=request.scope)["Content-Type"] = "application/json"
        await self._app(request.scope, upload.replay, send)

    def _check_origin(self, request: Request) -> None:
        if not is_mcp(request.scope["path"]):
            return
        for origin in map(str.lower, request.headers.getlist("origin")):
            if not LOOPBACK_ORIGIN.fullmatch(origin) and origin not in listed_origins(self._ws.settings):
                raise HTTPException(403, "Pages of this origin may not call /mcp. The setting `api_origins` adds one.")

    async def _sign_in(self, request: Request) -> User:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            message = "Send `Authorization: Bearer TOKEN`. `vouch users add NAME` makes a token."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        if (user := await anyio.to_thread.run_sync(authenticate, self._ws, token)) is None:
            message = "This token is unknown or revoked. Ask an admin for a new one."
            raise HTTPException(401, message, {"WWW-Authenticate": 'Bearer error="invalid_token"'})
        return user


class _Upload:
    """A request's body, read here in full so that one with no declared length has the same limit."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._chunks = request.stream()
        self._body: bytes | None = None

    async def read(self, limit_bytes: int) -> None:
        too_large = HTTPException(413, f"A request may have {limit_bytes:,} bytes. Send less.")
        declared = self._request.headers.get("content-length", "")
        # As a float, since Python refuses to read an integer of thousands of digits.
        if declared.isdecimal() and float(declared) > limit_bytes:
            raise too_large
        body = bytearray()
        with anyio.move_on_after(_BODY_DEADLINE_S):
            async for chunk in self._chunks:
                body += chunk
                if len(body) > limit_bytes:
                    raise too_large
            self._body = bytes(body)
            return
        raise HTTPException(408, f"The request did not arrive within {_BODY_DEADLINE_S} s. Send it again.")

    async def discard(self) -> None:
        """A client that is cut off while it sends sees a broken pipe, and never the refusal."""
        if "expect" not in self._request.headers:
            with anyio.move_on_after(_DISCARD_DEADLINE_S):
                async for _ in self._chunks:
                    pass

    async def replay(self) -> Message:
        if self._body is None:
            return await self._request.receive()
        body, self._body = self._body, None
        return {"type": "http.request", "body": body, "more_body": False}
