"""A real web server on loopback, whose pages a test sets."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """`body` is text, bytes, or an iterable of bytes to be sent piece by piece."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: object
    body: bytes
    status: int = 0


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        request = Request(self.path, self.headers, self.rfile.read(int(self.headers.get("Content-Length") or 0)))
        site.requests.append(request)
        route = site.routes.get(self.path, site.routes.get(self.path.split("?")[0], Reply("Not found", 404)))
        reply = route(request) if callable(route) else route
        request.status = reply.status
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        sized = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
        with suppress(OSError):  # Clients are expected to hang up on some replies.
            self.send_response(reply.status)
            for header in ({"Content-Type": "text/html; charset=utf-8"} | sized | reply.headers).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.writelines([body] if sized else body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`routes` maps a path to a Reply, or to a function from the Request to one."""

    request_queue_size = 128

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.site, self.routes, self.requests = self, {}, []
        self.url = f"http://{host}:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def serve(self, path, body="", status=200, **headers):
        self.routes[path] = Reply(body, status, {k.replace("_", "-").title(): v for k, v in headers.items()})
        return self.url + path

    def serve_page(self, path, text, extra="", head="", **headers):
        return self.serve(path, html_page(text, extra, head), **headers)

    def statuses(self, path):
        return [request.status for request in self.requests if request.path == path]


def html_page(text, extra="", head=""):
    """A page with the usual furniture around `text`, which is a Markdown title and then paragraphs."""
    title, *paragraphs = [escape(part.removeprefix("# "), quote=False) for part in text.strip().split("\n\n")]
    article = f"<h1>{title}</h1>" + "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs) + extra
    return (
        f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head><body><nav><a href='#a'>Front page</a></nav>"
        f"<article>{article}</article><footer>Printed on recycled pixels.</footer></body></html>"
    )
