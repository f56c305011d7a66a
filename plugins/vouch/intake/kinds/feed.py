"""A feed: each entry's page where that can be read, and otherwise the entry's own text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape

from vouch.catalogue.scope import is_blocked
from vouch.catalogue.selection import selects_page
from vouch.catalogue.urls import canonical
from vouch.intake.attempts import Attempt, Cause, ExtractError, FetchError, Part, Result
from vouch.intake.extraction import finish
from vouch.intake.feeds import Entry, read_feed
from vouch.intake.formats import ENTRY
from vouch.intake.html.fragments import read_fragment
from vouch.intake.kinds.files import gone_at
from vouch.intake.visit import Visit
from vouch.intake.web.crawl import MOST_FAILURES_IN_A_ROW, is_trouble
from vouch.intake.web.pages import get_if_changed, read_page
from vouch.records import Content, sha256
from vouch.store.intake.fetches import UrlState

_FEWEST_WORDS_OF_AN_ARTICLE = 60
_EXTRACTOR = f"entry/{ENTRY['entry']}"


def attempts(visit: Visit) -> Iterator[Attempt]:
    feed_url = canonical(visit.source.url)
    # A 304 would hide a change of `include` or `exclude`.
    selecting = visit.source.include or visit.source.exclude
    page, state = get_if_changed(visit, visit.source.url, UrlState() if selecting else visit.state_of(feed_url))
    listing = Attempt(feed_url, Result.LISTED, http_status=page.reply.status, size_bytes=len(page.reply.body))
    if page.reply.status == 304:
        yield from (Attempt(url, Result.UNCHANGED) for url in state.listed)
        yield replace(listing, state=state)
        return
    entries = _by_document(visit, feed_url, read_feed(page.reply.body, page.url, page.reply.content_type))
    new = [url for url in entries if url not in visit.known and not visit.is_tombstoned(url)]
    backlog = set(new[visit.source.max_documents :])
    settled, pages = not backlog, _Pages(visit)
    for url, entry in entries.items():
        if not selects_page(visit.source, entry.link or url):
            yield from gone_at(visit, url, "`include` or `exclude` now leaves it out.")
        elif url not in backlog and not visit.is_tombstoned(url):
            for attempt in _read_entry(visit, url, entry, pages):
                settled &= attempt.error is None or attempt.error.cause in (Cause.OUT_OF_SCOPE, Cause.ROBOTS)
                yield attempt
    # Validators are kept last, and only with nothing left to do, or a 304 would hide the rest of the work.
    state = replace(state, listed=list(entries)) if settled else UrlState(recipe=visit.recipe)
    yield replace(listing, state=state, backlog=len(backlog))
    if len(pages.failures) > 1 and not pages.any_answered:
        first = pages.failures[0]
        raise FetchError(first.cause, f"None of its articles could be read, only their summaries. {first}")


@dataclass
class _Pages:
    """Requests the entries' pages, until their host keeps refusing."""

    visit: Visit
    failures: list[FetchError] = field(default_factory=list)
    any_answered: bool = False
    troubles_in_a_row: int = 0

    def read(self, url: str, link: str) -> Attempt:
        if self.troubles_in_a_row >= MOST_FAILURES_IN_A_ROW:
            return Attempt(url, Result.FAILED, error=self.failures[-1])
        error = (attempt := read_page(self.visit, url, link)).error
        self.troubles_in_a_row = self.troubles_in_a_row + 1 if is_trouble(error) else 0
        if error is None or error.cause in (Cause.EMPTY, Cause.NEEDS_JAVASCRIPT, Cause.UNSUPPORTED):
            self.any_answered = True
        elif error.cause not in (Cause.OUT_OF_SCOPE, Cause.ROBOTS):
            self.failures.append(error)
        return attempt


def _by_document(visit: Visit, feed_url: str, entries: Sequence[Entry]) -> dict[str, Entry]:
    """Newest first. An entry with no page of its own is a part of the feed, under a key."""
    # A link or an id that entries with different titles share tells none of them apart.
    titles: defaultdict[str, set[str]] = defaultdict(set)
    for entry in entries:
        for name in (canonical(entry.link or ""), f"id {entry.id}"):
            titles[name].add(entry.title or entry.markup)
    found: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: -entry.published_at.timestamp() if entry.published_at else 0):
        url = canonical(entry.link or feed_url)
        blocked = is_blocked(url, visit.blocked)
        if blocked and url in visit.known:
            continue
        if blocked or url == feed_url or len(titles[url]) > 1:
            name = entry.title or (entry.id if entry.id and len(titles[f"id {entry.id}"]) == 1 else entry.markup)
            day = entry.published_at.date() if entry.published_at else ""
            key = sha256(f"{name} {day}")[:12]
            # A blocked link is kept, so that its refusal is logged.
            url, entry = f"{feed_url}#{key}", replace(entry, link=entry.link if blocked else None)
        found.setdefault(url, entry)
    return found


def _read_entry(visit: Visit, url: str, entry: Entry, pages: _Pages) -> Iterator[Attempt]:
    if entry.link is None:
        yield _own_text(visit, url, entry, None)
        return
    attempt = pages.read(url, entry.link)
    has_page_text = url in visit.known and visit.known[url].has_text and not visit.state_of(url).from_listing
    if attempt.parts and not has_page_text and _is_only_a_frame(attempt.parts[0].content, entry):
        yield _own_text(visit, url, entry, None)
    elif attempt.error is None:
        parts = tuple(replace(part, content=_with_entry_facts(part.content, entry)) for part in attempt.parts)
        yield replace(attempt, parts=parts)
    elif has_page_text or (attempt.error.cause is Cause.REMOVED and url in visit.known):
        yield attempt  # A summary never replaces the page that it sums up.
    else:
        yield Attempt(canonical(entry.link), Result.PASSED_OVER, error=attempt.error)
        yield _own_text(visit, url, entry, attempt.error)


def _is_only_a_frame(page: Content, entry: Entry) -> bool:
    """A player's page has a few labels, and the description is in the feed."""
    words = len(page.text.split())
    return words < _FEWEST_WORDS_OF_AN_ARTICLE and 2 * words < len(read_fragment(entry.markup).text.split())


def _own_text(visit: Visit, url: str, entry: Entry, page_error: FetchError | None) -> Attempt:
    # Only this entry is kept as raw bytes, so that the next fetch of the feed cannot bring back a purged one.
    markup = entry.markup if entry.markup.strip() or entry.link else escape(entry.title)
    try:
        content = finish(_with_entry_facts(replace(read_fragment(markup), title=entry.title), entry), _EXTRACTOR)
        if not content.text:
            raise page_error or ExtractError(Cause.EMPTY, "The entry holds no text.")
    except FetchError as error:
        return Attempt(url, Result.FAILED, error=error)
    state = UrlState(recipe=visit.recipe, from_listing=True)
    return Attempt(url, Result.READ, (Part(content),), markup.encode(), visit.source.url, state=state)


def _with_entry_facts(content: Content, entry: Entry) -> Content:
    authors = content.authors or tuple(" ".join(name.split()) for name in entry.authors)
    return replace(content, authors=authors, published_at=content.published_at or entry.published_at)
