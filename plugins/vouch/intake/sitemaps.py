"""Read a sitemap: XML, an index, plain text, llms.txt or a feed, gzipped or not."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from xml.parsers import expat

from vouch.catalogue.urls import canonical, web_link
from vouch.intake.attempts import Cause, ExtractError, too_large
from vouch.intake.dates import parse_date
from vouch.intake.decoding import decode
from vouch.intake.html.tree import storable
from vouch.intake.web.connection import inflate

_MOST_ENTRIES = 100_000  # Twice what the protocol allows, since real ones overshoot.
_MOST_ELEMENTS, _DEEPEST_NESTING = 3_000_000, 50
_FIRST_ELEMENT = re.compile(r"<(?:[\w.-]{1,40}:)?(urlset|sitemapindex|rss|feed|RDF)[\s>/]")
_CDATA_OR_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[[^<]*+)|&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)")
_ADDRESS_LINE = re.compile(r"^[ \t]*+(https?://\S++)[ \t]*+$", re.MULTILINE)
_LISTED_LINK = re.compile(r"^[ \t]*+[-*+] [^\n]{0,500}?\]\(<?([^\s()<>]{1,2000})", re.MULTILINE)
_NOT_A_SITEMAP = "It is not a sitemap, or is damaged. Check its `url`, or use `kind: site`."


@dataclass(frozen=True)
class Sitemap:
    """`changed` maps each canonical address to its `lastmod` in UTC, as ISO text, or to nothing."""

    is_index: bool
    changed: dict[str, str]


def read_sitemap(data: bytes, url: str, limit_mb: float) -> Sitemap:
    """Raises FetchError if it is no sitemap, or is past a limit."""
    text = storable(decode(_unpacked(data, limit_mb)) or "").strip()
    first = _FIRST_ELEMENT.search(text, 0, 100_000) if text.startswith("<") else None
    entries: Iterable[tuple[str, str]]
    if first and first[1] in ("urlset", "sitemapindex"):
        # Parsing begins after any DOCTYPE, so no entity is ever declared, let alone fetched or expanded.
        entries = _xml_entries(text[first.start() :])
    elif first:
        from vouch.intake.feeds import read_feed

        entries = [(entry.link or "", str(entry.published_at or "")) for entry in read_feed(text.encode(), url)]
    elif listed := links_in_llms_txt(text):
        entries = [(link, "") for link in listed]
    else:
        lines = () if text.startswith("<") else islice(_ADDRESS_LINE.finditer(text), _MOST_ENTRIES + 1)
        entries = [(line[1], "") for line in lines]
        if not entries:
            raise ExtractError(Cause.UNREADABLE, _NOT_A_SITEMAP)
        _check_count(len(entries))
    return Sitemap(bool(first and first[1] == "sitemapindex"), dict(_cleaned(entries, url)))


def links_in_llms_txt(text: str) -> list[str]:
    """It is Markdown that opens with a title, and has a link in each item of its lists."""
    found = [item[1] for item in islice(_LISTED_LINK.finditer(text), _MOST_ENTRIES + 1)] if text.startswith("#") else []
    _check_count(len(found))
    return found


def _unpacked(data: bytes, limit_mb: float) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    body = bytearray()
    for piece in inflate(data[at : at + 65_536] for at in range(0, len(data), 65_536)):
        body += piece
        if len(body) > limit_mb * 2**20:
            raise too_large(limit_mb)
    return bytes(body)


def _xml_entries(text: str) -> list[tuple[str, str]]:
    entries: list[dict[str, list[str]]] = []
    path: list[str] = []
    elements = 0

    def start(name: str, _: object) -> None:
        nonlocal elements
        elements += 1
        if elements > _MOST_ELEMENTS or len(path) >= _DEEPEST_NESTING:
            message = f"It has more than {_MOST_ELEMENTS:,} elements, or nests them over {_DEEPEST_NESTING} deep."
            raise ExtractError(Cause.TOO_LARGE, message)
        # Only the root's own prefix is dropped, so that `image:loc` is not taken for a page.
        path.append(name.removeprefix(path[0].rpartition(":")[0] + ":") if path else name)
        if len(path) == 2:
            entries.append({"loc": [], "lastmod": []})
            _check_count(len(entries))

    def characters(data: str) -> None:
        if len(path) == 3 and path[2] in entries[-1]:
            entries[-1][path[2]].append(data)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, characters
    parser.EndElementHandler = lambda _: path.pop()
    try:
        parser.Parse(_CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text), True)
    except expat.ExpatError:
        if path or not elements:  # Caches append their notes after the end, which harms nothing.
            raise ExtractError(Cause.UNREADABLE, _NOT_A_SITEMAP) from None
    return [("".join(entry["loc"]), "".join(entry["lastmod"])) for entry in entries]


def _check_count(entries: int) -> None:
    if entries > _MOST_ENTRIES:
        raise ExtractError(Cause.TOO_LARGE, f"It lists more than {_MOST_ENTRIES:,} addresses, a sitemap's limit.")


def _cleaned(entries: Iterable[tuple[str, str]], base: str) -> Iterator[tuple[str, str]]:
    for location, lastmod in entries:
        if address := web_link(base, location):
            yield canonical(address), _in_utc(lastmod.strip())


def _in_utc(lastmod: str) -> str:
    # The protocol lets a date stop at its year or its month.
    missing = {len("2030"): "-01-01", len("2030-12"): "-01"}.get(len(lastmod), "")
    changed = parse_date(lastmod + missing) if lastmod else None
    return changed.isoformat(timespec="seconds") if changed else ""
