"""A sitemap, or an index of them: the pages that it lists, newest first."""

from collections import deque
from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta

from vouch.catalogue.scope import refusal
from vouch.catalogue.selection import selects_page
from vouch.catalogue.urls import canonical
from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.sitemaps import Sitemap, read_sitemap
from vouch.intake.visit import Visit
from vouch.intake.web.crawl import Crawl
from vouch.intake.web.links import is_asset
from vouch.intake.web.pages import get_if_changed, may_trust

_DEEPEST_INDEX, _MOST_SITEMAPS, _MOST_PAGES = 5, 2_000, 500_000
# A `lastmod` often names only a day, in any zone, so a page may change again under a recent one.
_SETTLED = timedelta(days=2)


def attempts(visit: Visit) -> Iterator[Attempt]:
    crawl = Crawl(visit)
    changed = yield from _listed_pages(visit, crawl)
    settled = (visit.ws.now() - _SETTLED).isoformat()
    for url in _newest_first(changed):
        before, lastmod = visit.state_of(url), changed[url]
        if lastmod and lastmod == before.stamp and may_trust(before) and selects_page(visit.source, url):
            crawl.pass_by(url)
            state = replace(before, conditional_fetches=before.conditional_fetches + 1)
            yield Attempt(url, Result.UNCHANGED, state=state)
        elif attempt := crawl.read(url):
            stamp = lastmod if lastmod < settled and not attempt.error else None
            yield replace(attempt, state=attempt.state and replace(attempt.state, stamp=stamp))
    yield from crawl.read_unlisted()
    if crawl.backlog:
        yield Attempt(canonical(visit.source.url), Result.LISTED, backlog=crawl.backlog)


def _listed_pages(visit: Visit, crawl: Crawl) -> Generator[Attempt, None, dict[str, str]]:
    """Each page in scope, with its `lastmod`. A part of an index that fails costs only its own pages."""
    top = canonical(visit.source.url)
    changed: dict[str, str] = {}
    found, waiting, why_not = {top}, deque([(top, 1)]), ""
    while waiting and len(changed) <= _MOST_PAGES:
        url, depth = waiting.popleft()
        try:
            sitemap, listing = _read(visit, url, visit.source.url if url == top else url)
        except FetchError as error:
            if url == top:
                raise
            yield Attempt(url, Result.UNLISTED, error=error)
            continue
        yield listing
        for link in _newest_first(sitemap.changed):
            if why := refusal(visit.source, link, visit.blocked):
                why_not = why
                yield from crawl.refuse(link, why)
            elif not sitemap.is_index and not is_asset(link):
                changed[link] = max(changed.get(link, ""), sitemap.changed[link])
            elif sitemap.is_index and link not in found:
                if depth >= _DEEPEST_INDEX or len(found) >= _MOST_SITEMAPS:
                    yield _past_limit(url, f"{_MOST_SITEMAPS:,} sitemaps, or nests them over {_DEEPEST_INDEX} deep")
                    break
                found.add(link)
                waiting.append((link, depth + 1))
    if waiting:
        yield _past_limit(top, f"{_MOST_PAGES:,} pages")
    if why_not and not changed:
        raise FetchError(Cause.OUT_OF_SCOPE, f"Nothing that it lists was requested: {why_not}.")
    return changed


def _read(visit: Visit, url: str, link: str) -> tuple[Sitemap, Attempt]:
    page, state = get_if_changed(visit, link, visit.state_of(url))
    if page.reply.status == 304:
        sitemap = Sitemap(state.is_index, dict(state.changed))
    else:
        sitemap = read_sitemap(page.reply.body, page.url, visit.ws.settings.max_document_mb)
        # Only a 304 needs the list again, and only a server that gives validators can send one.
        kept = sitemap.changed if state.etag or state.last_modified else {}
        state = replace(state, is_index=sitemap.is_index, changed=kept)
    status, size_bytes = page.reply.status, len(page.reply.body)
    return sitemap, Attempt(url, Result.LISTED, state=state, http_status=status, size_bytes=size_bytes)


def _newest_first(changed: Mapping[str, str]) -> list[str]:
    return sorted(changed, key=changed.__getitem__, reverse=True)


def _past_limit(url: str, limit: str) -> Attempt:
    error = FetchError(Cause.TOO_LARGE, f"It lists more than {limit}. Use one of its parts as the `url`.")
    return Attempt(url, Result.UNLISTED, error=error)
