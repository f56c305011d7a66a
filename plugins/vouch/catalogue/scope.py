"""Stage 1, the allow-list: which URLs a source may request, and which authors get its tier."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.places import repository_home, space_of
from vouch.catalogue.urls import host_of, normal, origin_of
from vouch.records import Tier

# Percent-encoded path traversal, which works on servers that decode a path before resolving it.
_ENCODED_TRAVERSAL = re.compile(r"[/\\]\.\.(?:[/\\;]|$)")
# Where Confluence Cloud redirects a request for an attachment.
_CLOUD_FILES = "https://api.media.atlassian.com/file/"


def refusal(source: Source, url: str, blocked: Iterable[str]) -> str | None:
    """Why `url` may not be requested for `source`, or None if it may."""
    in_bucket = source.kind is Kind.FOLDER and source.signs_in and url.startswith(f"{source.url}/")
    address = url if in_bucket else normal(url)
    if address is None:
        return "it is not an http, https or file address"
    if source.tier == Tier.BLOCKED:
        return "its source is blocked"
    if is_blocked(address, blocked):
        return "it is blocked in sources.yml"
    if address.startswith("file:") != source.url.startswith("file:"):
        return "only a folder reads files, and it reads nothing else"
    if address == normal(source.url) or (
        is_upgrade(source.url, address) and urlsplit(address)[2:4] == urlsplit(source.url)[2:4]
    ):
        return None
    traverses = _ENCODED_TRAVERSAL.search(unquote(address.partition("?")[0]))
    if traverses or not any(_covers(prefix, address) for prefix in scope_of(source)):
        return "it is outside the source's scope, which `allow:` in sources.yml sets"
    return None


def scope_of(source: Source) -> tuple[str, ...]:
    """The URL prefixes that a source may request, besides its own URL."""
    if source.kind is Kind.GIT:
        return (repository_home(source.url),)
    if source.kind is Kind.CONFLUENCE and (space := space_of(source.url)):
        return f"{space.base}/", _CLOUD_FILES, *source.allow
    if source.kind is Kind.FOLDER and source.signs_in:
        return source.allow or (source.url,)
    url = normal(source.url)
    if source.allow:
        # Each page of an API's results has an address of its own.
        api = (url.partition("?")[0],) if url and source.kind == Kind.ARXIV else ()
        return (*api, *(address for prefix in source.allow if (address := normal(prefix))))
    if url is None:
        return ()
    if source.kind == Kind.FOLDER:
        return (url,)
    return (folder_of(url),) if source.kind == Kind.SITE else (origin_of(url) + "/",)


def is_upgrade(plain: str, secure: str) -> bool:
    """Whether the second address is on the first one's site, moved to HTTPS. Only an unusual port may become any."""
    old, new = urlsplit(plain), urlsplit(secure)
    return (old.scheme, new.scheme, old.hostname) == ("http", "https", new.hostname) and bool(old.port or not new.port)


def _covers(prefix: str, address: str) -> bool:
    if prefix.startswith("http:") and is_upgrade(prefix, address):
        address = origin_of(prefix) + address.removeprefix(origin_of(address))
    return is_under(address, prefix)


def folder_of(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0] + "/"


def is_blocked(url: str, blocked: Iterable[str]) -> bool:
    """`blocked` holds hosts, which include their subdomains, and URL prefixes, which match both http and https."""
    address = normal(url)
    if address is None:
        return False
    host, rest = host_of(address), address.partition("://")[2]
    return any(
        is_under(rest, rule.partition("://")[2]) if "://" in rule else host == rule or host.endswith(f".{rule}")
        for rule in blocked
    )


def tier_for(source: Source, authors: Iterable[str]) -> Tier:
    """With `authors:`, text keeps the source's tier only if one of its authors is listed."""
    if not source.authors or source.tier == Tier.BLOCKED:
        return source.tier
    return source.tier if set(map(_name, source.authors)) & set(map(_name, authors)) else Tier.UNTRUSTED


def _name(author: str) -> str:
    return " ".join(author.casefold().split())


def is_under(address: str, prefix: str) -> bool:
    """Prefix match on a segment boundary: /docs matches /docs/a and /docs?a, but not /docs-old."""
    if not address.startswith(prefix):
        return False
    return prefix.endswith(("/", "=", "-", "_")) or address[len(prefix) :][:1] in ("", "/", "?", "&")
