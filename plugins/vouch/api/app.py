"""The HTTP application: chat, REST, MCP and metrics behind one middleware."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response

from vouch.api import chat, rest
from vouch.api.dependencies import Caller, TheService
from vouch.api.errors import refuse
from vouch.api.mcp_tools import create_mcp
from vouch.api.middleware import DOCS_FILES, LOOPBACK_ORIGIN, Middleware, body_limit_bytes, listed_origins
from vouch.api.responses import Json
from vouch.api.service import Service
from vouch.errors import VouchError
from vouch.records import User
from vouch.settings import Settings
from vouch.workspace import Workspace


def create_app(ws: Workspace) -> FastAPI:
    """`/mcp` works only while the application's lifespan runs."""
    service = Service(ws)
    mcp = create_mcp(service, _token_holder)
    # There is no session to take over: each call is judged by its own token, and the middleware checks the rest.
    mcp_app = mcp.streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=body_limit_bytes(ws.settings) + 1,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    app = FastAPIOffline(
        title="Vouch",
        version=version("vouch-kb"),
        description=_description(ws.settings),
        lifespan=lambda _: mcp.session_manager.run(),
        redoc_url=None,
        static_url=DOCS_FILES,
        swagger_ui_parameters={"validatorUrl": None},
        responses={"4XX": {"description": "Refused. The body names the cause and a next step."}},
        exception_handlers=dict.fromkeys([VouchError, RequestValidationError, HTTPException, Exception], refuse),
    )
    app.state.service = service
    app.include_router(chat.router)
    for router in rest.ROUTERS:
        app.include_router(router, prefix="/api")
    app.get("/healthz", tags=["operations"])(healthz)
    app.head("/healthz", include_in_schema=False)(healthz)
    app.get("/metrics", tags=["operations"], response_class=Response)(metrics)
    app.router.routes.extend(mcp_app.routes)
    app.add_middleware(Middleware, service=service)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=listed_origins(ws.settings),
        allow_origin_regex=LOOPBACK_ORIGIN.pattern,
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["*"],
        expose_headers=["Link", "Retry-After", "X-Total-Count"],
    )
    return app


async def healthz() -> Json:
    """The server is running. This needs no token, and waits for no model and no store."""
    return Json({"status": "ok"})


async def metrics(_: Caller, service: TheService) -> Response:
    """This server's counts since it started, for Prometheus."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def _token_holder(context: Context) -> User:
    request = context.request_context.request
    assert request is not None
    return request.state.user


def _description(settings: Settings) -> str:
    return (
        "Send `Authorization: Bearer TOKEN`; `vouch users add NAME` makes one. MCP is at `/mcp`.\n\n"
        f"A request may have {settings.api_max_request_mb:g} MiB, and a user may send "
        f"{settings.api_requests_per_minute:,} a minute. Lists take `limit` and `offset`, and a `Link` header names "
        "the next page."
    )
