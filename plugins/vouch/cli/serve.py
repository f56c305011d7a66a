"""`vouch serve` and `mcp`."""

import gc
import logging
import socket
import sys
from contextlib import suppress
from typing import Annotated

import typer

from vouch.cli.common import As, asker, emit, say, workspace
from vouch.cli.launch import Host
from vouch.launch.addresses import LOOPBACK, Address, require_free


def register(app: typer.Typer) -> None:
    app.command()(serve)
    app.command()(mcp)


def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Instead of the setting `api_port`.")] = None,
    host: Host = LOOPBACK,
) -> None:
    """Serve OpenAI-compatible chat, REST, MCP and metrics over HTTP, to callers with a token."""
    from vouch.api.server import http_server

    ws = workspace()
    address = Address(host, port or ws.settings.api_port)
    require_free({"--port": address})
    _log_warnings()
    server = http_server(ws)
    _collect_garbage_often()
    with socket.create_server((address.host, address.port)) as listener, suppress(KeyboardInterrupt):
        # Connections inherit this. Without it, each reply on a kept connection waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if host not in (LOOPBACK, "localhost"):
            say("Warning: tokens cross the network as plain text. Put an HTTPS proxy in front.", "yellow", stderr=True)
        emit({"url": address.url, "home": ws.home}, lambda _: _show(address))
        sys.stdout.flush()
        server.run([listener])


def mcp(as_user: As = None) -> None:
    """Offer tools to an assistant over standard input and output. Without --as there is no private data."""
    import anyio

    from vouch.api.mcp_tools import create_mcp
    from vouch.api.service import Service

    ws = workspace()
    asker(ws, as_user)
    _log_warnings()
    server = create_mcp(Service(ws), lambda _: anyio.to_thread.run_sync(asker, ws, as_user))
    _collect_garbage_often()
    if sys.stdin.isatty():
        say("Waiting for an MCP client. `vouch connect claude-desktop` sets one up; Ctrl-D stops.", stderr=True)
    with suppress(KeyboardInterrupt):
        server.run()


def _collect_garbage_often() -> None:
    """Each request leaves cycles. At the pace that suits a command, those of a thousand would pile up."""
    gc.freeze()
    gc.set_threshold(10_000)


def _log_warnings() -> None:
    """Otherwise the MCP library sets up a handler of its own, which lets other libraries' chatter through."""
    handler = logging.StreamHandler()
    handler.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(message)s")


def _show(address: Address) -> None:
    say("Vouch is serving. Ctrl-C stops it.")
    for name, path in {"Routes": "/docs", "Chat": "/v1", "MCP": "/mcp"}.items():
        say(f"  {name:<7} {address.url}{path}")
    say("Callers need a token: `vouch users add NAME`, or `vouch connect open-webui`.")
