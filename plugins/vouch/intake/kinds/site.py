"""A site: the pages that links lead to, inside the scope.

Each page's links are kept with its validators. So every run walks the same graph from the top, whether pages answer
200 or 304, and the backlog is simply what it finds and has not yet read.
"""

from collections import Counter, deque
from collections.abc import Iterator

from vouch.catalogue.scope import refusal
from vouch.catalogue.urls import canonical
from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.visit import Visit
from vouch.intake.web.client import Page
from vouch.intake.web.crawl import Crawl
from vouch.intake.web.links import is_trap, links_of, shape_of

_MOST_PAGES = 100_000


def attempts(visit: Visit) -> Iterator[Attempt]:
    top, crawl = canonical(visit.source.url), Crawl(visit)
    refusals: dict[str, str | None] = {}
    refused: list[Attempt] = []

    def links_in_scope(page: Page) -> list[str]:
        # Blocks are left to the walk, since they change while the stored links stay.
        links = links_of(page)
        for link in links:
            if link not in refusals:
                refusals[link] = why = refusal(visit.source, link, ())
                refused.extend(crawl.refuse(link, why) if why else ())
        return [link for link in links if not refusals[link]]

    found = {top}
    waiting: deque[tuple[str, Counter[str]]] = deque([(top, Counter())])
    while waiting:
        url, way = waiting.popleft()
        state = visit.state_of(url)
        if attempt := crawl.read(url, links_in_scope, discovered=url != top):
            state = attempt.state or state
            yield attempt
        if links := [link for link in state.listed if link not in found]:
            way = way + Counter([shape_of(url)])
        for link in links:
            if why := refusal(visit.source, link, visit.blocked):
                refused.extend(crawl.refuse(link, why))
            elif len(found) <= _MOST_PAGES and not is_trap(link, way):
                found.add(link)
                waiting.append((link, way))
    yield from refused
    yield from crawl.read_unlisted(links_in_scope)
    if len(found) > _MOST_PAGES:
        error = FetchError(Cause.TOO_LARGE, f"It has more than {_MOST_PAGES:,} pages. Narrow its `url` or `allow`.")
        yield Attempt(top, Result.UNLISTED, error=error)
    if crawl.backlog:
        yield Attempt(top, Result.LISTED, backlog=crawl.backlog)
