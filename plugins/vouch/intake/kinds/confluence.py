"""A Confluence space: its current pages and their attachments, less those with restrictions of their own."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from html import escape
from urllib.parse import quote

from vouch.catalogue.places import Space, space_of
from vouch.catalogue.selection import selects
from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.confluence_api import Confluence, Item
from vouch.intake.kinds import files
from vouch.intake.visit import Visit

_PAGE = (
    '<!doctype html><meta charset="utf-8"><meta name="generator" content="Confluence"><title>{0}</title><h1>{0}</h1>{1}'
)
_DEEPEST_TREE = 200


def attempts(visit: Visit) -> Iterator[Attempt]:
    space = space_of(visit.source.url)
    assert space  # The catalogue has checked it.
    try:
        yield from _attempts(visit, space, Confluence(visit.web(), visit.source, space))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise FetchError(Cause.UNREADABLE, "It did not answer as Confluence's API does. Check its `url`.") from None


def _attempts(visit: Visit, space: Space, api: Confluence) -> Iterator[Attempt]:
    pages, present = {page.id: page for page in api.pages()}, set[str]()
    allowance, backlog = visit.source.max_documents, 0

    @cache
    def is_closed(content_id: str) -> bool:
        try:
            return api.is_restricted(content_id)
        except FetchError as error:
            if error.http_status in (403, 404):  # Even its restrictions may not be seen.
                return True
            raise

    for page in pages.values():
        line, url = _line_to(page, pages), f"{space.base}/pages/viewpage.action?pageId={page.id}"
        path = "/".join(each.title.replace("/", "-") for each in line)
        if not selects(visit.source, path, f"{path}/") or not visit.may_request(url):
            continue
        if allowance <= 0 and not visit.remembers(url) and url not in visit.known:
            backlog += 1
            continue
        # A restriction holds for everything below it, and changes no version.
        if any(map(is_closed, [*(each.id for each in line), *(api.ancestors(page) if line[0].parent else ())])):
            yield from files.gone_at(visit, url, "It has restrictions of its own in Confluence.")
            present.add(url)
            continue
        listed = {
            url: files.Listed("page.html", partial(str, f"{page.version} {page.title}"), partial(_html, api, page))
        }
        for each in api.attachments(page):
            address = f"{space.base}/download/attachments/{page.id}/{quote(each.title, safe='')}"
            if not files.is_asset(each.title) and selects(visit.source, f"{path}/{each.title}"):
                listed[address] = files.Listed(
                    each.title, partial(str, f"{each.id} {each.version}"), partial(api.download, each)
                )
        present |= listed.keys()
        allowance -= not visit.remembers(url)
        yield from (files.read_listed(visit, *pair) for pair in listed.items() if not visit.is_tombstoned(pair[0]))
    if not pages:  # A sign-in that has lost its rights sees an empty space.
        files.check_loss(visit, files.active(visit), lambda _: False)
    yield from files.gone(visit, present, "It was deleted, archived, restricted or moved out of the space.")
    yield Attempt(visit.source.url, Result.LISTED, backlog=backlog)


def _line_to(page: Item, pages: Mapping[str, Item]) -> list[Item]:
    """From the highest listed page above it."""
    line = [page]
    while line[0].parent in pages and len(line) < _DEEPEST_TREE:
        line.insert(0, pages[line[0].parent or ""])
    return line


def _html(api: Confluence, page: Item) -> bytes:
    return _PAGE.format(escape(page.title), api.body(page)).encode(errors="replace")
