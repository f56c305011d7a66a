"""Probe each source's address once, and check that the response matches its kind."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode

from vouch.catalogue.entries import Catalogue, Kind, Source
from vouch.catalogue.scope import is_blocked, refusal
from vouch.catalogue.urls import origin_of, path_of
from vouch.errors import StoreError
from vouch.health.advice import advise
from vouch.health.doctor.results import Result, Verdict, counted
from vouch.intake.attempts import Cause, ExtractError, FetchError
from vouch.intake.decoding import decode
from vouch.intake.extraction import extract_parts
from vouch.intake.feeds import read_feed
from vouch.intake.fetcher import hosts_in_turn
from vouch.intake.kinds import arxiv, attempts_for, bucket
from vouch.intake.repository import Repository
from vouch.intake.schedule import is_fetchable
from vouch.intake.sitemaps import read_sitemap
from vouch.intake.visit import TRIAL, Visit
from vouch.intake.web.client import Page, Web
from vouch.intake.web.interstitials import detect_interstitial
from vouch.workspace import Workspace

_OPENING_BYTES = 1 << 16
_FIRST_ELEMENT = re.compile(r"<(?:[\w.-]{1,40}:)?([A-Za-z][\w-]{0,40})[\s>/]")
_LISTINGS = {
    "rss": Kind.FEED,
    "feed": Kind.FEED,
    "RDF": Kind.FEED,
    "urlset": Kind.SITEMAP,
    "sitemapindex": Kind.SITEMAP,
}


@dataclass(frozen=True)
class _Reach:
    web: Web
    blocked: tuple[str, ...]
    limit_mb: float
    ws: Workspace


def check_sources(
    ws: Workspace, catalogue: Catalogue, offline: bool, include_disabled: bool
) -> Iterator[tuple[str, Result]]:
    """In the catalogue's order. Nothing is stored but a pause that a server asks for."""
    chosen = [
        source
        for source in catalogue.sources
        if is_fetchable(replace(source, enabled=source.enabled or include_disabled), catalogue.blocked)
    ]
    wanted = [source for source in chosen if source.url.startswith("file:") or not offline]
    stopping = threading.Event()
    reach = _Reach(Web(ws, catalogue.blocked, stopping), catalogue.blocked, ws.settings.max_document_mb, ws)
    pool = ThreadPoolExecutor(ws.settings.parallel_fetches, thread_name_prefix="doctor")
    try:
        results = {source.id: pool.submit(_check, source, reach) for source in hosts_in_turn(wanted)}
        for source in wanted:
            yield f"source {source.id}", results[source.id].result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stopping.set()
    if left_out := len(chosen) - len(wanted):
        detail = f"{counted(left_out, 'remote source')} not requested."
        yield "sources", Result(Verdict.SKIPPED, detail, "Run it without --offline.")


def _check(source: Source, reach: _Reach) -> Result:
    try:
        return _JUDGES[source.kind](source, reach)
    except FetchError as error:
        verdict = Verdict.WARNING if error.cause is Cause.RETRY_AFTER else Verdict.FAILED
        return Result(verdict, str(error), advise(source.kind, error.cause))
    except StoreError as error:
        return Result(Verdict.FAILED, str(error), "Put the store right, and run `vouch doctor` again.")


def _git(source: Source, reach: _Reach) -> Result:
    return Result(Verdict.OK, f"A repository at {Repository(source, reach.ws.settings).head()[:12]}.")


def _confluence(source: Source, reach: _Reach) -> Result:
    first = next(
        attempts_for(Visit(reach.ws, replace(source, id="", max_documents=0), reach.blocked, TRIAL, lambda: reach.web))
    )
    return Result(Verdict.OK, f"A space of {counted(first.backlog, 'page')}.")


def _folder(source: Source, reach: _Reach) -> Result:
    if source.signs_in:
        listed, _ = bucket.listing(Visit(reach.ws, source, reach.blocked, TRIAL, lambda: reach.web))
        return Result(Verdict.OK, f"A folder of {counted(len(listed), 'file')}.")
    path = path_of(source.url)
    try:
        with os.scandir(path) as entries:
            empty = next(entries, None) is None
    except OSError as error:
        return Result(Verdict.FAILED, f"{path} cannot be read: {error.strerror}.", advise(source.kind, Cause.NOT_FOUND))
    if empty:
        return Result(Verdict.WARNING, f"{path} is empty.", "If it should hold files, check that it is mounted.")
    return Result(Verdict.OK, "A readable folder.")


def _page(source: Source, reach: _Reach) -> Result:
    page = reach.web.get(source, source.url)
    if kind := _listing_kind(page):
        return _other_kind(source, kind)
    try:
        content = extract_parts(page.reply.body, url=page.url, content_type=_type(page), ignore=source.ignore)[
            0
        ].content
    except ExtractError as error:
        if source.kind is Kind.SITE and error.cause is Cause.EMPTY and b"href" in page.reply.body:
            return Result(Verdict.OK, "A page of links.")
        raise
    if interstitial := detect_interstitial(content, source.url, page.url):
        raise interstitial
    return Result(Verdict.OK, f"A page of {counted(len(content.text.split()), 'word')}.")


def _feed(source: Source, reach: _Reach) -> Result:
    page, blocked = reach.web.get(source, source.url), reach.blocked
    if _listing_kind(page) is Kind.SITEMAP:
        return _other_kind(source, Kind.SITEMAP)
    entries = read_feed(page.reply.body, page.url, _type(page))
    if not entries:
        return Result(Verdict.WARNING, "A feed with no entries.", "If it stays empty, look for the site's new feed.")
    links = [entry.link for entry in entries if entry.link and not is_blocked(entry.link, blocked)]
    # Links to many sites are an aggregator's, and are meant to stay out of scope.
    if len(origins := set(map(origin_of, links))) == 1 and all(refusal(source, link, blocked) for link in links):
        origin = origins.pop()[:200]
        detail = f"Its articles on {origin} are outside its scope, so only the feed's own text is read."
        return Result(Verdict.WARNING, detail, f"To read them in full, add {origin}/ to its `allow`.")
    return Result(Verdict.OK, f"A feed of {counted(len(entries), 'entry', 'entries')}.")


def _sitemap(source: Source, reach: _Reach) -> Result:
    page = reach.web.get(source, source.url)
    sitemap = read_sitemap(page.reply.body, page.url, reach.limit_mb)
    if not sitemap.changed:
        return Result(Verdict.WARNING, "A sitemap with no addresses.", "Look for another in the site's robots.txt.")
    if sitemap.is_index:
        return Result(Verdict.OK, f"An index of {counted(len(sitemap.changed), 'sitemap')}.")
    if in_scope := sum(not refusal(source, url, reach.blocked) for url in sitemap.changed):
        return Result(Verdict.OK, f"A sitemap with {counted(in_scope, 'address', 'addresses')} in scope.")
    step = f"Its addresses include some on {origin_of(min(sitemap.changed))[:200]}; make its `allow` match them."
    return Result(Verdict.FAILED, "Nothing that it lists is in its scope.", step)


def _arxiv(source: Source, reach: _Reach) -> Result:
    endpoint, _, query = source.url.partition("?")
    one_paper = urlencode(dict(parse_qsl(query)) | {"max_results": "1"}, safe=":,/")
    page = reach.web.get(source, f"{endpoint}?{one_paper}", api_pause_s=arxiv.PAUSE_S)
    entries = read_feed(page.reply.body, page.url, _type(page))
    if any("/api/errors" in entry.id for entry in entries):
        return Result(Verdict.FAILED, "arXiv refused the query.", "Correct `search_query` or `id_list` in its `url`.")
    if not entries:
        return Result(
            Verdict.WARNING,
            "The query found no papers.",
            "Check it, then try again: arXiv sometimes sends an empty page.",
        )
    return Result(Verdict.OK, "The query finds papers.")


def _other_kind(source: Source, kind: Kind) -> Result:
    return Result(Verdict.FAILED, f"It is a {kind}, not a {source.kind}.", f"Give it `kind: {kind}`.")


def _listing_kind(page: Page) -> Kind | None:
    opening = (decode(page.reply.body[:_OPENING_BYTES], _type(page)) or "").lstrip()
    if opening.startswith("{"):
        return Kind.FEED if "jsonfeed.org" in opening else None
    first = _FIRST_ELEMENT.search(opening) if opening.startswith("<") else None
    return _LISTINGS.get(first[1]) if first else None


def _type(page: Page) -> str | None:
    return page.reply.headers.get("content-type")


_JUDGES: dict[Kind, Callable[[Source, _Reach], Result]] = {
    Kind.PAGE: _page,
    Kind.SITE: _page,
    Kind.FEED: _feed,
    Kind.SITEMAP: _sitemap,
    Kind.ARXIV: _arxiv,
    Kind.FOLDER: _folder,
    Kind.GIT: _git,
    Kind.CONFLUENCE: _confluence,
}
