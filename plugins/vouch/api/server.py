"""Run the HTTP application under Uvicorn."""

import uvicorn

from vouch.api.app import create_app
from vouch.workspace import Workspace

_GRACE_S = 10
# Longer than clients and proxies keep an idle connection, or one would be closed just as it is used again.
_KEEP_ALIVE_S = 75


def http_server(ws: Workspace) -> uvicorn.Server:
    # No access log: a search's words are in its URL.
    config = uvicorn.Config(
        create_app(ws),
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_S,
        timeout_graceful_shutdown=_GRACE_S,
    )
    return uvicorn.Server(config)
