"""Find the best way to follow an address: its feed, its sitemap, its folder or just the page."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.places import as_repository, bucket_url, repository_url, space_of
from vouch.catalogue.urls import host_of, normal, origin_of, path_of
from vouch.errors import UsageError
from vouch.intake.attempts import FetchError
from vouch.intake.decoding import decode
from vouch.intake.feeds import read_feed
from vouch.intake.html.tree import parse, text_of
from vouch.intake.kinds import arxiv
from vouch.intake.sitemaps import links_in_llms_txt
from vouch.intake.web.client import Page, Web
from vouch.records import Tier

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
_USUAL_FEEDS = ("feed", "feed.xml", "rss.xml", "atom.xml", "index.xml")
_MOST_ADVERTISED = 3
_SITEMAP = re.compile(r"<(?:\w{1,20}:)?(urlset|sitemapindex)[\s>]")
_ROBOTS_SITEMAP = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", re.IGNORECASE | re.MULTILINE)
_BARE_HOST = re.compile(r"(?:[\w-]+(?:\.[\w-]+)+|localhost)(?::\d+)?(?:[/?#]|$)")
_CONFLUENCE = re.compile(r"/wiki/spaces/|/display/[A-Z~]|confluence.*/spaces/|/spaces/[A-Z][A-Z\d]+/(?:overview|pages)")
_INDEX_PAGE = re.compile(r"/index\.(?:html?|php)$")


@dataclass(frozen=True)
class Found:
    """`how` says, for people, why this address and kind were chosen."""

    url: str
    kind: Kind
    how: str
    allow: tuple[str, ...] = ()
    title: str | None = None
    ref: str | None = None


def address_of(typed: str, kind: Kind | None) -> str:
    """A normal URL for what someone pasted: a web address, with its scheme or without, or a folder."""
    typed = typed.strip()
    if bucket := bucket_url(typed):
        return bucket
    repository = as_repository(typed) if kind in (None, Kind.GIT) else None
    if repository and not typed.startswith("http"):
        try:
            return repository_url(typed, Path.cwd())
        except ValueError as error:
            raise UsageError(f"That is no repository's address: {error}.") from None
    path = os.path.expanduser(typed)  # noqa: PTH111 (it never raises)
    if typed and "\0" not in typed and "://" not in typed and not typed.startswith("file:"):
        if kind is Kind.FOLDER or os.path.exists(path):  # noqa: PTH110 (nor does this)
            return Path(os.path.abspath(path)).as_uri()  # noqa: PTH100 (links are kept as typed)
        if paper := arxiv.parse_id(typed):
            return arxiv.url_for_ids([paper])
        typed = f"https://{typed}" if _BARE_HOST.match(typed) else typed
    if (url := normal(typed)) is None:
        raise UsageError(
            f"{typed!r} is neither a web address nor a folder. Give one such as https://example.org/news/."
        )
    if "@" in urlsplit(typed).netloc:
        raise UsageError(
            "The address holds a user name or password, which Vouch never stores. Take it out, and use `--auth`."
        )
    return url


def recognised(url: str, kind: Kind | None) -> Found | None:
    """What the address alone shows it to be."""
    if kind in (None, Kind.GIT) and (repository := as_repository(url)):
        return Found(repository[0], Kind.GIT, "It is a git repository.", ref=repository[1])
    if bucket_url(url):
        return Found(url, Kind.FOLDER, "It is a folder in an object store.")
    space = space_of(url)
    if space and (kind is Kind.CONFLUENCE or (kind is None and _CONFLUENCE.search(url))):
        return Found(f"{space.base}/spaces/{quote(space.key)}", Kind.CONFLUENCE, "It is a Confluence space.")
    return None


def discover(web: Web, url: str, kind: Kind | None) -> Found:
    """Raises FetchError if the address cannot be read, and UsageError if it has nothing of the `kind` asked for."""
    if url.startswith("file:"):
        if path_of(url).is_file():
            raise UsageError("That is a file, and a source is a folder. `vouch add` takes single files.")
        return Found(url, kind or Kind.FOLDER, "It is a folder on this machine.")
    if kind in (None, Kind.ARXIV) and (paper := arxiv.parse_id(url)):
        return Found(arxiv.url_for_ids([paper]), Kind.ARXIV, "It is a paper on arXiv.")
    if kind is None and host_of(url) == "export.arxiv.org" and urlsplit(url).path.startswith("/api/"):
        return Found(url, Kind.ARXIV, "It is a query of arXiv's API.")
    if kind is not None and kind not in (Kind.FEED, Kind.SITEMAP):
        return Found(url, kind, "The kind was given.")
    page = _get(web, url)
    if kind is not Kind.SITEMAP and _feed_links(page) is not None:
        return Found(page.url, Kind.FEED, "The address is a feed.")
    if _is_llms_txt(page):
        return Found(page.url, Kind.SITEMAP, "The address is an llms.txt, which lists the site's pages.")
    if _is_sitemap(page) or (kind is Kind.SITEMAP and page.url.endswith((".gz", ".txt"))):
        return Found(page.url, kind or Kind.SITEMAP, "The address is a sitemap.")
    return _from_page(web, page, kind)


def _from_page(web: Web, page: Page, kind: Kind | None) -> Found:
    title, advertised = _head_of(page)
    address = _INDEX_PAGE.sub("/", page.url.partition("?")[0])
    is_folder = address.endswith("/") and "?" not in page.url
    folder, root = address.rstrip("/") + "/", origin_of(page.url) + "/"
    guesses = [folder + name for name in _USUAL_FEEDS] if kind is Kind.FEED or (is_folder and not advertised) else []
    for feed in _readable(web, [] if kind is Kind.SITEMAP else advertised + guesses):
        links = _feed_links(feed) or []
        # Every page of a site may name its one feed, which says nothing about this part of the site.
        is_own = (is_folder and folder == root) or any(link.startswith(folder) for link in (feed.url, *links))
        if links and (is_own or kind is Kind.FEED):
            allow = () if origin_of(feed.url) == origin_of(page.url) else (root,)
            return Found(feed.url, Kind.FEED, "The site has a feed for it.", allow, title)
    if kind is Kind.SITEMAP or (kind is None and is_folder):
        for sitemap in filter(_is_sitemap, _readable(web, _sitemap_addresses(web, folder, root))):
            if sitemap.url.startswith(folder) or kind or urlsplit(folder).path.encode() in sitemap.reply.body:
                allow = () if folder == root or not is_folder else (folder,)
                return Found(sitemap.url, Kind.SITEMAP, "The site has a sitemap that covers it.", allow, title)
        for listing in filter(_is_llms_txt, _readable(web, [f"{folder}llms.txt"])):
            return Found(listing.url, Kind.SITEMAP, "The site has an llms.txt that lists its pages.", title=title)
    if kind is not None:
        raise UsageError(f"No {kind} was found at or from that address. Give its own address, or choose another kind.")
    if is_folder:
        return Found(page.url, Kind.SITE, "No feed or sitemap covers it, so its links are followed.", title=title)
    return Found(page.url, Kind.PAGE, "It is one page. Give its folder's address to follow more.", title=title)


def _get(web: Web, url: str) -> Page:
    """It may redirect between http and https, and to or from `www.`, but to no other site."""
    host = urlsplit(url).netloc.removeprefix("www.")
    twins = tuple(f"{scheme}://{www}{host}/" for scheme in ("http", "https") for www in ("", "www."))
    return web.get(Source("trial", url, Kind.PAGE, Tier.UNTRUSTED, allow=twins), url)


def _readable(web: Web, urls: Iterable[str]) -> Iterator[Page]:
    for url in urls:
        try:
            page = _get(web, url)
        except FetchError:
            continue  # A guess that fails is no fault of the source.
        yield page


def _sitemap_addresses(web: Web, folder: str, root: str) -> Iterator[str]:
    yield f"{folder}sitemap.xml"
    for robots in _readable(web, [f"{root}robots.txt"]):
        named = _ROBOTS_SITEMAP.findall(robots.reply.body.decode("utf-8-sig", "replace"))
        yield from [url for each in named if (url := _joined(root, each)) and url.startswith(root)][:_MOST_ADVERTISED]
    if folder != root:
        yield f"{root}sitemap.xml"


def _is_sitemap(page: Page) -> bool:
    if page.reply.body.startswith(b"\x1f\x8b"):
        return "sitemap" in page.url.lower() or page.url.endswith(".xml.gz")
    return bool(_SITEMAP.search(decode(page.reply.body[:4096]) or ""))


def _is_llms_txt(page: Page) -> bool:
    return page.url.endswith("/llms.txt") and bool(links_in_llms_txt((decode(page.reply.body) or "").strip()))


def _feed_links(page: Page) -> list[str] | None:
    """Each entry's address; None if it is no feed."""
    start = (decode(page.reply.body[:4096]) or "").lstrip().lower()
    if not re.search(r"^\{|<(?:\w{1,20}:)?(?:rss|feed|rdf)[\s>]", start):
        return None
    try:
        entries = read_feed(page.reply.body, page.url, page.reply.headers.get("content-type"))
    except FetchError:
        return None
    return [entry.link or page.url for entry in entries]


def _head_of(page: Page) -> tuple[str | None, list[str]]:
    """The page's title, and the feeds that it names, less those of comments."""
    with suppress(FetchError):
        root = parse(decode(page.reply.body, page.reply.headers.get("content-type")) or "")
        base = next((_joined(page.url, each.get("href", "")) for each in root.iter("base")), None) or page.url
        feeds = [
            _joined(base, link.get("href", ""))
            for link in root.iter("link")
            if link.get("type", "").partition(";")[0].strip().lower() in _FEED_TYPES
            and not re.search(r"\bcomments\b", f"{link.get('href')} {link.get('title')}", re.IGNORECASE)
        ]
        return next(map(text_of, root.iter("title")), None), list(filter(None, feeds))[:_MOST_ADVERTISED]
    return None, []


def _joined(base: str, link: str) -> str | None:
    try:
        url = normal(urljoin(base, link.strip()))
    except ValueError:
        return None
    return url if url and url.startswith("http") else None
