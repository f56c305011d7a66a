"""Serves the demo's pages. Each folder under content/site is a publisher, with a feed of its Markdown files."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt

from vouch.launch.addresses import Address
from vouch.launch.demo import CONTENT

_FIRST_PUBLISHED = datetime(2026, 3, 2, 9, tzinfo=UTC)


@dataclass(frozen=True)
class _Page:
    path: str
    title: str
    body: str


@contextmanager
def serving(address: Address) -> Iterator[None]:
    replies = _replies(address.url)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path not in replies:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            media_type, body = replies[self.path]
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"{media_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object, **__: object) -> None:
            """The terminal belongs to the demo's progress."""

    with ThreadingHTTPServer((address.host, address.port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _replies(origin: str) -> dict[str, tuple[str, bytes]]:
    layout = Template((CONTENT / "page.html").read_text(encoding="utf-8"))
    replies: dict[str, tuple[str, bytes]] = {}
    pages, front = [], "<h1>Tessary Island</h1>"
    for publisher in sorted(path for path in (CONTENT / "site").iterdir() if path.is_dir()):
        own = [_read_page(path) for path in sorted(publisher.glob("*.md"))]
        replies[f"/{publisher.name}/feed.xml"] = ("application/rss+xml", _feed(origin, publisher.name, own).encode())
        links = "".join(f'<li><a href="{page.path}">{page.title}</a></li>' for page in own)
        front += f"<h2>{publisher.name.title()}</h2><ul>{links}</ul>"
        pages += own
    for page in [*pages, _Page("/", "Tessary Island", front)]:
        replies[page.path] = ("text/html", layout.substitute(title=page.title, body=page.body).encode())
    return replies


def _read_page(file: Path) -> _Page:
    text = file.read_text(encoding="utf-8")
    title = text.partition("\n")[0].removeprefix("# ")
    return _Page(f"/{file.parent.name}/{file.stem}", escape(title, quote=False), MarkdownIt().render(text))


def _feed(origin: str, publisher: str, pages: list[_Page]) -> str:
    items = "".join(
        f"<item><title>{page.title}</title><link>{origin}{page.path}</link>"
        f"<pubDate>{format_datetime(_FIRST_PUBLISHED + timedelta(weeks=number))}</pubDate></item>"
        for number, page in enumerate(pages)
    )
    return (
        f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>{publisher.title()}</title>'
        f"<link>{origin}/</link><description>A fictional publisher.</description>{items}</channel></rss>"
    )
