"""Read one web address for a source. Every kind that fetches pages uses this."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.extraction import extract_parts
from vouch.intake.html.tree import parse
from vouch.intake.visit import Visit
from vouch.intake.web.client import Page
from vouch.intake.web.interstitials import detect_interstitial
from vouch.intake.web.links import MOST_LINKS
from vouch.records import sha256
from vouch.store.intake.fetches import UrlState

_UNCONDITIONAL_EVERY = 7  # Servers' validators get stuck.
_MISSES_UNTIL_GONE = 3
_HEAD_BYTES, _FEWEST_DRAWN_WORDS = 100_000, 20
_SHOWN_TEXT = "//body//text()[not(ancestor::script|ancestor::style|ancestor::noscript)]"

LinkReader = Callable[[Page], Sequence[str]]


def read_page(visit: Visit, url: str, link: str | None = None, links_of: LinkReader | None = None) -> Attempt:
    """`url` is canonical; `link` is the address as it was given, which is the one requested."""
    before = visit.state_of(url)
    try:
        page, state = _drawn(visit, link or url) if visit.source.render else get_if_changed(visit, link or url, before)
        status, size_bytes = page.reply.status, len(page.reply.body)
        if links_of and status != 304:
            state = replace(state, listed=links_of(page))
            # A page whose text cannot be used still leads on, and an interstitial must not cut off what lay behind it.
            before = replace(before, listed=list(dict.fromkeys([*state.listed, *before.listed]))[:MOST_LINKS])
        if status != 304 and not visit.source.auth and _says_noindex(page):
            error = FetchError(Cause.ROBOTS, "The page asks not to be indexed (`noindex`).")
            served = any(each.state == "active" and each.has_text for each in visit.documents_at(url))
            state = UrlState(recipe=visit.recipe, listed=state.listed)
            return Attempt(url, Result.GONE if served else Result.FAILED, error=error, state=state)
        if status == 304 or state.raw_hash == before.raw_hash:
            return Attempt(url, Result.UNCHANGED, state=state, http_status=status, size_bytes=size_bytes)
        content_type = page.reply.content_type
        parts = extract_parts(page.reply.body, url=page.url, content_type=content_type, ignore=visit.source.ignore)
        if wall := detect_interstitial(parts[0].content, url, page.url):
            raise wall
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


def _drawn(visit: Visit, url: str) -> tuple[Page, UrlState]:
    """Never conditionally: the frame stays the same while what scripts put into it changes."""
    from vouch.intake.web.rendering import render

    page = visit.web().get(visit.source, url)
    if "html" in (page.reply.content_type or ""):
        page, refusal = render(page, partial(visit.web().get_once, visit.source), visit.ws.settings)
        if refusal and len(" ".join(parse(page.reply.body.decode()).xpath(_SHOWN_TEXT)).split()) < _FEWEST_DRAWN_WORDS:
            raise FetchError(Cause.NEEDS_JAVASCRIPT, f"Little of it was drawn. {refusal}")
    return page, UrlState(raw_hash=sha256(page.reply.body), recipe=visit.recipe)


def _says_noindex(page: Page) -> bool:
    """To every robot, or to Vouch. A private wiki says so to keep strangers out, which a sign-in overrides."""
    header, start = page.reply.headers.get("x-robots-tag", "").lower(), page.reply.body[:_HEAD_BYTES].lower()
    rules = [header.removeprefix("vouch:")] if not re.match(r"(?!vouch|max-|unavailable)[\w-]+ *:", header) else []
    if "html" in (page.reply.content_type or "") and re.search(rb"name=.?(?:robots|vouch)", start):
        rules += parse(start.decode("latin-1")).xpath("//meta[@name='robots' or @name='vouch']/@content")
    return any(word in ("noindex", "none") for rule in rules for word in re.split(r",\s*", rule.strip()))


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
