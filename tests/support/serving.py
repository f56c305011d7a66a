"""The real HTTP server on a loopback port, in this process, and the official clients for it."""

import socket
import threading
import time
from contextlib import asynccontextmanager, contextmanager

import httpx
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from support.bench import OPERATOR
from vouch.access.accounts import add_user
from vouch.api.server import http_server
from vouch.records import Role


class Served:
    def __init__(self, ws, url, http):
        self.ws, self.url, self.http, self._tokens = ws, url, http, {}

    def token(self, name, role=Role.READER, service=False):
        if name not in self._tokens:
            self._tokens[name] = add_user(self.ws, OPERATOR, name, role, service=service)
        return self._tokens[name]

    def send(self, method, path, user="ada", headers=None, **options):
        signed = {"Authorization": f"Bearer {self.token(user)}"} if user else {}
        return self.http.request(method, path, headers=signed | (headers or {}), **options)

    def get(self, path, user="ada", **params):
        return self.send("GET", path, user, params=params or None)

    def post(self, path, user="ada", **body):
        return self.send("POST", path, user, json=body)

    @asynccontextmanager
    async def mcp(self, user="ada", **options):
        headers = {"Authorization": f"Bearer {self.token(user)}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=300, trust_env=False) as http,
            Client(streamable_http_client(f"{self.url}/mcp", http_client=http), **options) as client,
        ):
            yield client


@contextmanager
def serving(ws):
    server = http_server(ws)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            while thread.is_alive() and not server.started:
                time.sleep(0.01)
            with httpx.Client(base_url=url, timeout=300, trust_env=False) as http:
                yield Served(ws, url, http)
        finally:
            server.should_exit = True
            thread.join()
