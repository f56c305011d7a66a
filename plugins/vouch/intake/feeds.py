"""Read the entries of RSS, Atom and JSON Feed."""

import io
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape
from itertools import islice
from typing import Any

import feedparser

from vouch.catalogue.urls import web_link
from vouch.intake.attempts import Cause, ExtractError
from vouch.intake.dates import parse_date
from vouch.intake.decoding import decode
from vouch.intake.html.fragments import read_fragment
from vouch.intake.html.tree import storable

_XML_DECLARATION = re.compile(r"<\?xml\s[^>]{0,200}>")
_ENTITY_DECLARATION = re.compile(r"<!ENTITY[^<>]*+>")
# References to surrogates, or to numbers beyond Unicode, which the parser cannot turn into text.
_BAD_REFERENCE = re.compile(r"&#(?:[xX]0*+(?:[dD][89a-fA-F][\da-fA-F]{2}|[\da-fA-F]{6,}+)|0*+(?:5[5-7]\d{3}|\d{7,}+));")
_ENTRY = re.compile(r"<(?:item|entry)[\s>/]")
_TWELVE_HOUR = re.compile(r"\b(\d\d?):\d\d(?::\d\d)? ?([AP])M\b", re.IGNORECASE)
_MOST_ENTRIES = 20_000
_NOT_A_FEED = "It is not an RSS, Atom or JSON feed. Check its `url`, or use `kind: page`."


@dataclass(frozen=True)
class Entry:
    """`id` is a hint, since feeds reuse and rewrite them. `markup` is the entry's own text as HTML."""

    id: str
    link: str | None
    title: str
    markup: str
    authors: tuple[str, ...]
    published_at: datetime | None
    arxiv_comment: str = ""


def read_feed(data: bytes, url: str, content_type: str | None = None) -> list[Entry]:
    """The entries in the feed's order. Raises ExtractError if it is no feed."""
    text = storable(decode(data, content_type) or "").strip()
    try:
        return _json_entries(text, url) if text.startswith("{") else _xml_entries(text, url)
    except (ValueError, LookupError, AttributeError, OverflowError, RecursionError):
        raise ExtractError(Cause.UNREADABLE, _NOT_A_FEED) from None


def _xml_entries(text: str, url: str) -> list[Entry]:
    _check_count(sum(1 for _ in islice(_ENTRY.finditer(text), _MOST_ENTRIES + 1)))
    # A declared entity could name a file, or expand without end.
    text = _ENTITY_DECLARATION.sub("", _BAD_REFERENCE.sub("", _XML_DECLARATION.sub("", text, 1))).strip()
    # A stream, because feedparser would open bytes that look like a file's name. Its sanitiser would unhide text.
    feed = feedparser.parse(io.BytesIO(text.encode()), sanitize_html=False, resolve_relative_uris=False)
    if not feed.entries and (not feed.get("version") or feed.bozo):
        raise ExtractError(Cause.UNREADABLE, _NOT_A_FEED)
    return [_xml_entry(entry, feed.feed, url) for entry in feed.entries]


def _xml_entry(entry: Any, channel: Any, url: str) -> Entry:
    link = entry.get("link")
    if entry.get("guidislink") and link == entry.get("id") and not link.startswith(("http://", "https://")):
        link = None
    bodies = [_as_markup(body) for body in (*entry.get("content", ()), entry.get("summary_detail")) if body]
    authors = [author.get("name") for author in entry.get("authors") or channel.get("authors") or ()]
    return Entry(
        id=entry.get("id", ""),
        link=web_link(url, link or ""),
        title=read_fragment(_as_markup(entry.get("title_detail") or {})).text,
        markup=max(bodies, key=len, default="") or _paragraphs(entry.get("summary", "")),
        authors=tuple(dict.fromkeys(filter(None, authors))),
        published_at=_time_of(entry, "published") or _time_of(entry, "updated"),
        arxiv_comment=entry.get("arxiv_comment", ""),
    )


def _time_of(entry: Any, field: str) -> datetime | None:
    if field not in entry:
        return None
    when = entry.get(f"{field}_parsed")
    if not when or when[0] <= 0:
        return parse_date(entry[field])
    time = datetime(*when[:5], min(when[5], 59), tzinfo=UTC)  # type: ignore[misc]
    if (clock := _TWELVE_HOUR.search(entry[field])) and int(clock[1]) <= 12:  # feedparser overlooks AM and PM.
        hour = int(clock[1])
        time += timedelta(hours=hour % 12 + (12 if clock[2] in "Pp" else 0) - hour)
    return time


def _check_count(entries: int) -> None:
    if entries > _MOST_ENTRIES:
        raise ExtractError(Cause.TOO_LARGE, f"It has more than {_MOST_ENTRIES:,} entries, a feed's limit.")


def _json_entries(text: str, url: str) -> list[Entry]:
    feed = json.loads(text, strict=False)
    if not isinstance(feed.get("items"), list):
        raise ExtractError(Cause.UNREADABLE, _NOT_A_FEED)
    _check_count(len(feed["items"]))
    return [_json_entry(item, feed, url) for item in feed["items"] if isinstance(item, dict)]


def _json_entry(item: dict[str, Any], feed: dict[str, Any], url: str) -> Entry:
    def text(name: str) -> str:
        return storable(str(item[name])) if isinstance(item.get(name), str | int) else ""

    people: Any = next((owner[name] for owner in (item, feed) for name in ("authors", "author") if owner.get(name)), [])
    listed = people if isinstance(people, list) else [people]
    names = [person.get("name") if isinstance(person, dict) else person for person in listed]
    return Entry(
        id=text("id"),
        link=web_link(url, text("url") or text("external_url")),
        title=text("title"),
        markup=text("content_html") or _paragraphs(text("content_text") or text("summary")),
        authors=tuple(name for name in names if isinstance(name, str)),
        published_at=parse_date(text("date_published") or text("date_modified")),
    )


def _as_markup(body: Any) -> str:
    value: str = body.get("value", "")
    kind = body.get("type", "text/plain")
    if "html" in kind:
        return value
    return _paragraphs(value) if kind.startswith("text/") else ""


def _paragraphs(text: str) -> str:
    return escape(text).replace("\n", "<br>")
