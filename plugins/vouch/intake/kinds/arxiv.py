"""Papers from arXiv's API, by a query or by ids."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from html import unescape
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode

from vouch.catalogue.scope import is_blocked
from vouch.catalogue.urls import canonical, normal
from vouch.intake.attempts import Attempt, Cause, FetchError, Part, Result
from vouch.intake.extraction import finish
from vouch.intake.visit import Visit
from vouch.records import Content, sha256
from vouch.store.intake.fetches import UrlState

if TYPE_CHECKING:  # Recognising an id should not load the feed parser or the web client.
    from vouch.intake.feeds import Entry

_API = "https://export.arxiv.org/api/query"
_EXAMPLE = f"{_API}?search_query=cat:cs.CL"
_PAPERS = "https://arxiv.org/abs/"
_EXTRACTOR = "arxiv/1"
PAUSE_S, _MOST_RESULTS = 3, 10_000  # The API's terms.
_PAGE_RESULTS, _TRIES_FOR_A_PAGE = 250, 3
# As many ids as fit in an address.
_RECHECKED = 100
_THIS = r"(?:this|the|our|my)\s(?:paper|article|manuscript|submission|preprint|work|draft|version|note)"
# Not a paper that replaces a withdrawn one, withdraws one claim, or was withdrawn from a conference.
_WITHDRAWN = re.compile(
    rf"""(?:(?:^|[.;:,(]\s*)(?:(?:paper|article|manuscript|submission)\s)?(?:withdrawn|retracted)
    |{_THIS}\s(?:(?:is|was|has|have|been|being|be|now|hereby|should|will|must|needs|to|\w+ly)\s){{0,4}}(?:withdrawn|retracted)
    |(?:withdraw|withdrawn|withdrawing|withdrew|retract|retracted|retracting|withdrawal\sof)\s(?:{_THIS}|it)
    )\b(?!\sfrom\s(?!arxiv|the\sarxiv))""",
    re.IGNORECASE | re.VERBOSE,
)
_WITHDRAWN_ABSTRACT = re.compile(rf"(?:<p>\s*)?{_THIS} (?:is|was|has been) (?:withdrawn|retracted)", re.IGNORECASE)
_TOTAL = re.compile(rb"totalResults[^<>]{0,200}>\s{0,20}(\d{1,9})")
_VERSION = re.compile(r"v\d{1,3}$")
_ID = re.compile(
    r"(?:arxiv: ?|(?:https?://(?:dx\.)?doi\.org/)?10\.48550/arxiv\."
    r"|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/)?"
    r"(?:(?P<new>\d\d(?:0[1-9]|1[0-2])\.\d{4,5})"
    r"|(?P<archive>[a-z-]{2,16})(?:\.[a-z-]{2,12})?/(?P<old>\d\d(?:0[1-9]|1[0-2])\d{3}))"
    r"(?:v\d{1,3})?(?:\.pdf)?/?(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)


def parse_id(text: str) -> str | None:
    """The paper that an id, a DOI or an arxiv.org address names, without `vN`: versions are one document."""
    found = _ID.fullmatch(text.strip())
    return (found["new"] or f"{found['archive'].lower()}/{found['old']}") if found else None


def url_for_ids(ids: Iterable[str]) -> str:
    """The `url` of a source that holds just these papers."""
    return f"{_API}?id_list={','.join(ids)}"


def attempts(visit: Visit) -> Iterator[Attempt]:
    current: set[str] = set()
    yield from queried(visit, current)
    yield from _withdrawn_meanwhile(visit, current)


def queried(visit: Visit, current: set[str]) -> Iterator[Attempt]:
    """The query's papers. `current` gains those whose latest entry was seen.

    The state of the query lists the papers from the top of its results that earlier runs have dealt with.
    """
    query, top = _query_of(visit.source.url), canonical(visit.source.url)
    earlier = set(visit.state_of(top).listed) if query.newest_first else set()
    done: dict[str, None] = {}
    position, total, allowance = 0, 1, visit.source.max_documents
    while position < total and allowance >= 0:
        entries, total = _results(visit, query, position)
        papers = {_PAPERS + paper: entry for entry in entries if (paper := parse_id(entry.id))}
        caught_up = False
        current.update(papers)
        for url, entry in papers.items():
            if url not in done and not visit.is_tombstoned(url) and not is_blocked(url, visit.blocked):
                if _is_withdrawn(entry):
                    yield from _withdrawal(visit, url, named=url in query.papers)
                    done[url] = None
                    continue
                if url not in visit.known:
                    allowance -= 1
                if allowance < 0:
                    break
                caught_up = url in earlier and visit.state_of(url).stamp == _stamp(entry)
                yield from _read_paper(visit, url, entry)
            done[url] = None
        position += len(entries) or total
        if caught_up and allowance >= 0:  # The rest of them follow, so their pages need not be asked for.
            yield from (Attempt(url, Result.UNCHANGED) for url in sorted(earlier - done.keys()))
            done |= dict.fromkeys(sorted(earlier))
            current.update(earlier if query.terms["sortBy"] == "lastUpdatedDate" else ())
            position = max(position, len(done))
    backlog = max(total - len(done), 1) if allowance < 0 else 0
    for url in query.papers:
        if not backlog and url not in done and not visit.is_tombstoned(url):
            yield Attempt(url, Result.FAILED, error=FetchError(Cause.NOT_FOUND, "arXiv has no paper with this id."))
    yield Attempt(top, Result.LISTED, state=UrlState(recipe=visit.recipe, listed=list(done)), backlog=backlog)


def _withdrawn_meanwhile(visit: Visit, current: set[str]) -> Iterator[Attempt]:
    """Papers that have scrolled off the results, or were added one by one, are asked for in turn, a page a run."""
    endpoint = _query_of(visit.source.url).endpoint
    urls = sorted({each.url for each in visit.known.values() if each.state == "active" and each.has_text} - current)
    last = visit.state_of(endpoint).stamp or ""
    if not (turn := sorted(urls, key=lambda url: url <= last)[:_RECHECKED]):
        return
    ids = ",".join(url.removeprefix(_PAPERS) for url in turn)
    try:
        entries, _ = _results(visit, _query_of(f"{endpoint}?id_list={ids}"), 0)
    except FetchError as error:
        yield Attempt(endpoint, Result.UNLISTED, error=error)
        return
    for entry in filter(_is_withdrawn, entries):
        yield from _withdrawal(visit, f"{_PAPERS}{parse_id(entry.id)}", named=False)
    yield Attempt(endpoint, Result.LISTED, state=UrlState(recipe=visit.recipe, stamp=turn[-1]))


def _is_withdrawn(entry: "Entry") -> bool:
    """The API has no field for it. The notice is the comment, and in older papers the abstract."""
    return bool(_WITHDRAWN.search(entry.arxiv_comment) or _WITHDRAWN_ABSTRACT.match(unescape(entry.markup).strip()))


def _withdrawal(visit: Visit, url: str, named: bool) -> Iterator[Attempt]:
    known = visit.known.get(url)
    if known.state == "active" and known.has_text if known else named:
        error = FetchError(Cause.REMOVED, "The paper was withdrawn from arXiv.")
        yield Attempt(url, Result.GONE, error=error, state=UrlState())


@dataclass(frozen=True)
class _Query:
    """`papers` are those that must be in the results."""

    endpoint: str
    terms: Mapping[str, str]
    first: int
    most: int
    newest_first: bool
    papers: tuple[str, ...]


def _query_of(url: str) -> _Query:
    endpoint, _, written = (normal(url) or url).partition("?")
    terms = dict(parse_qsl(written))
    first, most = terms.pop("start", "0"), terms.pop("max_results", str(_MOST_RESULTS))
    if not terms.keys() & {"search_query", "id_list"} or not re.fullmatch(r"\d{1,9} \d{1,9}", f"{first} {most}"):
        raise FetchError(Cause.UNSUPPORTED, f"Its `url` is no query of arXiv's API, such as {_EXAMPLE}.")
    if "search_query" not in terms:
        papers = tuple(_PAPERS + paper for text in terms["id_list"].split(",") if (paper := parse_id(text)))
        return _Query(endpoint, terms, 0, _MOST_RESULTS, False, papers)
    terms = {"sortBy": "lastUpdatedDate", "sortOrder": "descending"} | terms
    newest_first = terms["sortBy"] != "relevance" and terms["sortOrder"] == "descending"
    return _Query(endpoint, terms, int(first), min(int(most), _MOST_RESULTS - int(first)), newest_first, ())


def _results(visit: Visit, query: _Query, position: int) -> tuple[list["Entry"], int]:
    """A page of entries, and how many the query has in all."""
    from vouch.intake.feeds import read_feed

    paging = {"start": query.first + position, "max_results": min(_PAGE_RESULTS, query.most - position)}
    url = f"{query.endpoint}?{urlencode({**query.terms, **paging}, safe=':,/')}"
    for _ in range(_TRIES_FOR_A_PAGE):
        page = visit.web().get(visit.source, url, api_pause_s=PAUSE_S)
        entries = read_feed(page.reply.body, page.url, page.reply.content_type)
        if any("/api/errors" in entry.id for entry in entries):
            raise FetchError(Cause.HTTP_ERROR, "arXiv rejected the query. Open its `url` in a browser to see why.")
        stated = _TOTAL.search(page.reply.body)
        total = min(int(stated[1]) - query.first if stated else position + len(entries), query.most)
        # The API sometimes sends an empty page by mistake, and may then also claim that there are no results.
        if entries or (not position and total <= 0):
            return entries, total
    raise FetchError(
        Cause.SERVER_ERROR, "arXiv sent an empty page in the middle of its results. It will be tried again."
    )


def _read_paper(visit: Visit, url: str, entry: "Entry") -> Iterator[Attempt]:
    """Its PDF where that is in scope and can be read, and otherwise its abstract."""
    from vouch.intake.web.pages import read_page

    before, stamp = visit.state_of(url), _stamp(entry)
    pdf = (entry.link or "").replace("/abs/", "/pdf/").replace("http://arxiv.org/", "https://arxiv.org/")
    wants_pdf = bool(visit.source.allow) and visit.may_request(pdf)
    if before.stamp == stamp and not (wants_pdf and before.from_listing):
        yield Attempt(url, Result.UNCHANGED)
        return
    title, abstract = " ".join(entry.title.split()), " ".join(unescape(entry.markup.replace("<br>", " ")).split())
    facts = Content(title, f"# {title}\n\n{abstract}", authors=entry.authors, published_at=entry.published_at)
    paper = finish(facts, _EXTRACTOR)
    if wants_pdf:
        attempt = read_page(visit, url, pdf)
        if attempt.error is None:
            about: dict[str, Any] = {"title": paper.title, "authors": paper.authors, "published_at": paper.published_at}
            parts = tuple(Part(replace(part.content, **about)) for part in attempt.parts)
            yield replace(attempt, parts=parts, state=replace(attempt.state or before, stamp=stamp))
            return
        if before.stamp and not before.from_listing:
            yield attempt  # An abstract never replaces the paper that it sums up.
            return
        yield Attempt(canonical(pdf), Result.PASSED_OVER, error=attempt.error)
    state = UrlState(stamp=stamp, recipe=visit.recipe, from_listing=True)
    version = _VERSION.search(entry.id)
    exact_url = url + (version[0] if version else "")
    yield Attempt(url, Result.READ, (Part(paper),), facts.text.encode(), exact_url, state=state)


def _stamp(entry: "Entry") -> str:
    return sha256(f"{entry.id} {entry.title} {entry.markup}")[:16]
