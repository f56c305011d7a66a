"""Extract a page's links, and detect crawler traps."""

import re
from collections import Counter
from collections.abc import Mapping
from urllib.parse import urlsplit

from vouch.catalogue.urls import canonical, web_link
from vouch.intake.attempts import ExtractError
from vouch.intake.decoding import decode
from vouch.intake.html.tree import parse
from vouch.intake.web.client import Page
from vouch.text.lexicon import MONTHS

MOST_LINKS = 50_000
_LONGEST_URL, _MOST_SEGMENTS, _MOST_REPEATS, _MOST_PARAMETERS = 2000, 20, 3, 5
_LONGEST_SERIES, _LONGEST_CALENDAR = 500, 12
_ASSET = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|css|m?js|map|woff2?|[ot]tf|eot|mp[34]|m4a|wav|ogg|mov|webm|avi"
    r"|zip|t?gz|bz2|xz|zst|7z|rar|tar|exe|msi|dmg|iso|deb|rpm|whl|jar|apk|epub|ics|rss|atom|sig|asc)$",
    re.IGNORECASE,
)
_MARKUP = re.compile(rb"<(?:!doctype\s+html|html|body|a\s|frame)", re.IGNORECASE)
_REFRESH = re.compile(r"\s*0\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_COUNTER = re.compile(rf"[0-9a-f]{{16,}}|(?<==)-\d+|\d+|\b(?:{'|'.join(MONTHS)})\b")
_DATED = re.compile(r"calendar|[?&](?:year|month|week|day|date)=|(?<!\d)(?:19|20)\d\d[/-]\d\d?(?!\d)")


def links_of(page: Page) -> list[str]:
    """The canonical addresses that an HTML page asks to have followed, in order."""
    body, content_type = page.reply.body, page.reply.content_type
    markup = decode(body, content_type) if "html" in (content_type or "") or _MARKUP.search(body[:4096]) else None
    try:
        root = parse(markup or "")
    except ExtractError:
        return []
    rules = [meta.get("content", "") for meta in root.iter("meta") if meta.get("name", "").lower() == "robots"]
    if "nofollow" in " ".join([*rules, page.reply.headers.get("x-robots-tag", "")]).lower():
        return []
    base = web_link(page.url, next(iter(root.xpath("//base/@href")), "")) or page.url
    targets = [found[1] for content in root.xpath("//meta[@http-equiv]/@content") if (found := _REFRESH.match(content))]
    for element in root.iter("a", "area", "frame", "iframe"):
        if "nofollow" not in element.get("rel", "").lower():
            targets.append(element.get("href") or element.get("src") or "")
    written = list(dict.fromkeys(target.partition("#")[0].strip() for target in targets))[:MOST_LINKS]
    addresses = (web_link(base, target) for target in written)
    return list(dict.fromkeys(canonical(url) for url in addresses if url and not is_asset(url)))


def is_asset(url: str) -> bool:
    return bool(_ASSET.search(url.partition("?")[0]))


def shape_of(url: str) -> str:
    """The address without whatever counts up in it: numbers, months and session ids."""
    return _COUNTER.sub("0", url.lower())


def is_trap(url: str, shapes_on_the_way: Mapping[str, int]) -> bool:
    """`shapes_on_the_way` counts the pages on the shortest way here, so what an index lists is never a series."""
    parts = urlsplit(url)
    segments = Counter(filter(None, parts.path.split("/")))
    if len(url) > _LONGEST_URL or segments.total() > _MOST_SEGMENTS or parts.query.count("&") >= _MOST_PARAMETERS:
        return True
    longest = _LONGEST_CALENDAR if _DATED.search(f"{parts.path}?{parts.query}".lower()) else _LONGEST_SERIES
    return max(segments.values(), default=0) > _MOST_REPEATS or shapes_on_the_way.get(shape_of(url), 0) >= longest
