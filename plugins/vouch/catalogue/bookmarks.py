"""Read the links in an OPML file or a browser's bookmark export.

Both go through the lenient HTML parser: real exports are seldom well-formed, and it expands no custom entities.
"""

import re
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser

from vouch.catalogue.entries import Kind
from vouch.errors import UsageError

MOST_LINKS = 5000
_OPML = re.compile(r"<(?:opml|outline)[\s>]", re.IGNORECASE)
_BOOKMARKS = re.compile(r"NETSCAPE-Bookmark-file|<a\s", re.IGNORECASE)
# Without its semicolon, `&copy=1` in an address is a parameter.
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
_BROWSER_FOLDERS = ("personal_toolbar_folder", "unfiled_bookmarks_folder")


@dataclass(frozen=True)
class Link:
    """`url` is as the file gave it, and `folder` is the innermost one."""

    url: str
    title: str
    kind: Kind
    folder: str


def read_links(text: str) -> list[Link]:
    is_opml = bool(_OPML.search(text))
    if text.strip() and not is_opml and not _BOOKMARKS.search(text):
        raise UsageError("It is neither OPML nor a bookmark export. In a browser, choose to export bookmarks as HTML.")
    reader = _Outlines() if is_opml else _Bookmarks()
    # The parser fails on a marked section, `<![`, that it does not know.
    reader.feed(_BARE_AMPERSAND.sub("&amp;", text).replace("<![", "<!-["))
    reader.close()
    return reader.links


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[Link] = []
        self.folders = [""]

    def keep(self, url: str, title: str, kind: Kind) -> None:
        if len(self.links) >= MOST_LINKS:
            raise UsageError(f"It holds more than {MOST_LINKS:,} links, the most for one import. Export one folder.")
        self.links.append(Link(url.strip(), " ".join(title.split()), kind, self.folders[-1]))

    def enter(self, folder: str) -> None:
        self.folders.append(" ".join(folder.split()) or self.folders[-1])

    def leave(self) -> None:
        if len(self.folders) > 1:
            self.folders.pop()


class _Outlines(_Reader):
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "outline":
            return
        given = {name: value or "" for name, value in attrs}
        title = unescape(given.get("title") or given.get("text", ""))  # Many readers escape titles twice.
        url = given.get("xmlurl") or given.get("url") or given.get("htmlurl")
        if url:
            is_feed = given.get("xmlurl") or (given.get("url") and given.get("type", "").lower() in ("rss", "atom"))
            self.keep(url, title, Kind.FEED if is_feed else Kind.PAGE)
        self.enter("" if url else title)

    def handle_endtag(self, tag: str) -> None:
        if tag == "outline":
            self.leave()


class _Bookmarks(_Reader):
    def __init__(self) -> None:
        super().__init__()
        self._open: tuple[str, dict[str, str | None]] | None = None
        self._words: list[str] = []
        self._heading = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("a", "h3", "dt", "dd", "dl"):
            self._finish()
        if tag in ("a", "h3"):
            self._open, self._words = (tag, dict(attrs)), []
        elif tag == "dl":
            self.enter(self._heading)
            self._heading = ""

    def handle_data(self, data: str) -> None:
        self._words.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("a", "h3", "dl"):
            self._finish()
        if tag == "dl":
            self.leave()

    def close(self) -> None:
        super().close()
        self._finish()

    def _finish(self) -> None:
        if self._open is None:
            return
        (tag, given), words, self._open = self._open, "".join(self._words), None
        if tag == "h3":
            self._heading = "" if any(name in given for name in _BROWSER_FOLDERS) else words
        elif url := given.get("feedurl") or given.get("href"):
            self.keep(url, words, Kind.FEED if given.get("feedurl") else Kind.PAGE)
