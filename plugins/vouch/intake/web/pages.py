"""Read one web address for a source. Every kind that fetches pages uses this."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.extraction import extract_parts
from vouch.intake.visit import Visit
from vouch.intake.web.client import Page
from vouch.intake.web.interstitials import detect_interstitial
from vouch.intake.web.links import MOST_LINKS
from vouch.records import sha256
from vouch.store.intake.fetches import UrlState

_UNCONDITIONAL_EVERY = 7  # Servers' validators get stuck.
_MISSES_UNTIL_GONE = 3

LinkReader = Callable[[Page], Sequence[str]]


def read_page(visit: Visit, url: str, link: str | None = None, links_of: LinkReader | None = None) -> Attempt:
    """`url` is canonical; `link` is the address as it was given, which is the one requested."""
    before = visit.state_of(url)
    try:
        page, state = get_if_changed(visit, link or url, before)
        status, size_bytes = page.reply.status, len(page.reply.body)
        if links_of and status != 304:
            state = replace(state, listed=links_of(page))
            # A page whose text cannot be used still leads on, and an interstitial must not cut off what lay behind it.
            before = replace(before, listed=list(dict.fromkeys([*state.listed, *before.listed]))[:MOST_LINKS])
        if status == 304 or state.raw_hash == before.raw_hash:
            return Attempt(url, Result.UNCHANGED, state=state, http_status=status, size_bytes=size_bytes)
        content_type = page.reply.content_type
        parts = extract_parts(page.reply.body, url=page.url, content_type=content_type, ignore=visit.source.ignore)
        if error := detect_interstitial(parts[0].content, url, page.url):
            raise error
    except FetchError as error:
        return _failure(visit, url, before, error)
    return Attempt(
        url,
        Result.READ,
        parts,
        page.reply.body,
        page.url,
        page.redirects,
        state,
        http_status=status,
        size_bytes=size_bytes,
    )


def get_if_changed(visit: Visit, url: str, before: UrlState) -> tuple[Page, UrlState]:
    """The reply, and the state to keep once it has been put to use."""
    validators = {"If-None-Match": before.etag, "If-Modified-Since": before.last_modified}
    conditions = {name: value for name, value in validators.items() if value and may_trust(before)}
    page = visit.web().get(visit.source, url, conditions)
    etag, last_modified = (page.reply.headers.get(name) for name in ("etag", "last-modified"))
    count = before.conditional_fetches + 1 if conditions else 0
    if page.reply.status == 304:
        etag, last_modified = etag or before.etag, last_modified or before.last_modified
        state = replace(before, misses=0, missed_in_run=None)
    else:
        state = UrlState(raw_hash=sha256(page.reply.body), recipe=visit.recipe)
    return page, replace(state, etag=etag, last_modified=last_modified, conditional_fetches=count)


def may_trust(state: UrlState) -> bool:
    """Whether the server's word that nothing changed may be taken once more."""
    return state.conditional_fetches < _UNCONDITIONAL_EVERY - 1


def _failure(visit: Visit, url: str, before: UrlState, error: FetchError) -> Attempt:
    misses = before.misses + (before.missed_in_run != visit.run_id) if error.cause is Cause.NOT_FOUND else 0
    # An address that never gave any text has nothing to lose. It stays failed, so that someone corrects it.
    was_read = any(document.has_text for document in visit.documents_at(url))
    if was_read and (error.cause is Cause.REMOVED or misses >= _MISSES_UNTIL_GONE):
        # Without validators, a document that comes back is read in full and put back in service.
        return Attempt(url, Result.GONE, error=error, state=UrlState(recipe=visit.recipe, misses=misses))
    state = replace(before, misses=misses, missed_in_run=visit.run_id if misses else None)
    return Attempt(url, Result.FAILED, error=error, state=state)
