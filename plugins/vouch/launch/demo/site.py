"""Serves the demo's pages. Each folder under content/site is a publisher, with a feed of its Markdown files."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import format_datetime
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt

from vouch.launch.addresses import Address
from vouch.launch.demo import CONTENT
from vouch.launch.demo.calendar import FIRST_DAY, read_calendar
from vouch.records import sha256


@dataclass(frozen=True)
class _Page:
    path: str
    title: str
    body: str

    @property
    def publisher(self) -> str:
        return self.path.split("/")[1]


class DemoSite:
    """The site as it stood `days_ago` before `today`."""

    def __init__(self, origin: str, today: datetime) -> None:
        self.days_ago = 0
        self._origin, self._today, self._calendar = origin, today, read_calendar()
        self._layout = Template((CONTENT / "page.html").read_text(encoding="utf-8"))
        self._pages = [_read_page(file) for file in sorted((CONTENT / "site").glob("*/*.md"))]

    def reply(self, path: str) -> tuple[str, str] | HTTPStatus:
        """A media type and a body, or an error."""
        publisher = path.strip("/").partition("/")[0]
        if self.days_ago in self._calendar.down.get(publisher, ()):
            return HTTPStatus.SERVICE_UNAVAILABLE
        pages = [page for page in self._pages if self._age(page) >= self.days_ago]
        if path == f"/{publisher}/feed.xml":
            return "application/rss+xml", self._feed(publisher, [page for page in pages if page.publisher == publisher])
        for page in [*pages, _front_page(pages)]:
            if page.path == path:
                return "text/html", self._layout.substitute(title=page.title, body=self._body(page))
        return HTTPStatus.NOT_FOUND

    def _age(self, page: _Page) -> int:
        return self._calendar.published.get(page.path, FIRST_DAY)

    def _body(self, page: _Page) -> str:
        revision = self._calendar.revised.get(page.path)
        if revision is None or revision.day < self.days_ago:
            return page.body
        return page.body.replace(revision.before, revision.after)

    def _feed(self, publisher: str, pages: list[_Page]) -> str:
        items = "".join(
            f"<item><title>{page.title}</title><link>{self._origin}{page.path}</link>"
            f"<pubDate>{format_datetime(self._today - timedelta(days=self._age(page)))}</pubDate></item>"
            for page in pages
        )
        return (
            f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>{publisher.title()}</title>'
            f"<link>{self._origin}/</link><description>A fictional publisher.</description>{items}</channel></rss>"
        )


@contextmanager
def serving(address: Address, today: datetime) -> Iterator[DemoSite]:
    site = DemoSite(address.url, today)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if isinstance(reply := site.reply(self.path), HTTPStatus):
                self.send_error(reply)
                return
            media_type, body = reply[0], reply[1].encode()
            etag = f'"{sha256(reply[1])}"'
            if self.headers.get("If-None-Match") == etag:
                self.send_response(HTTPStatus.NOT_MODIFIED)
                self.end_headers()
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("ETag", etag)
            self.send_header("Content-Type", f"{media_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object, **__: object) -> None:
            """The terminal belongs to the demo's progress."""

    with ThreadingHTTPServer((address.host, address.port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def _read_page(file: Path) -> _Page:
    text = file.read_text(encoding="utf-8")
    title = text.partition("\n")[0].removeprefix("# ")
    return _Page(f"/{file.parent.name}/{file.stem}", escape(title, quote=False), MarkdownIt().render(text))


def _front_page(pages: list[_Page]) -> _Page:
    body = "<h1>Tessary Island</h1>"
    for publisher, own in groupby(pages, lambda page: page.publisher):
        links = "".join(f'<li><a href="{page.path}">{page.title}</a></li>' for page in own)
        body += f"<h2>{publisher.title()}</h2><ul>{links}</ul>"
    return _Page("/", "Tessary Island", body)
