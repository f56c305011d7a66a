"""Crawl the pages of one source, within its budget of new documents."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from vouch.catalogue.selection import selects_page
from vouch.intake.attempts import REFUSALS, UNREACHED, Attempt, Cause, FetchError, Result
from vouch.intake.kinds.files import gone_at
from vouch.intake.visit import Visit
from vouch.intake.web.pages import LinkReader, read_page

_TRIES_PER_DOCUMENT = 5  # Dead links make no documents, and must not make a run endless either.
MOST_FAILURES_IN_A_ROW, _MOST_LOGGED_REFUSALS = 10, 20
_HOST_IN_TROUBLE = UNREACHED | {Cause.DEADLINE, Cause.TLS, Cause.RETRY_AFTER, Cause.DENIED, Cause.LOGIN}
# A link to one of these never named a document, so an operator has nothing to put right.
_NO_DOCUMENT = REFUSALS | {Cause.NOT_FOUND, Cause.REMOVED, Cause.SOFT_404, Cause.UNSUPPORTED, Cause.EMPTY}


def is_trouble(error: FetchError | None) -> bool:
    """Whether the host, and not just one page, may be down or refusing."""
    return error is not None and (error.cause in _HOST_IN_TROUBLE or error.http_status == 503)


class Crawl:
    """`backlog` counts the new addresses that were left for a later run."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._documents_left = visit.source.max_documents
        self._tries_left = _TRIES_PER_DOCUMENT * visit.source.max_documents
        self._failures_in_a_row = Counter[bool]()
        self._refused: set[str] = set()
        self._reached: set[str] = set()
        self.backlog = 0

    def read(self, url: str, links_of: LinkReader | None = None, *, discovered: bool = True) -> Attempt | None:
        """None if it is not requested in this run. An address that the operator gave is not `discovered`."""
        visit = self._visit
        is_new = not any(document.has_text for document in visit.documents_at(url))
        if visit.is_tombstoned(url):
            return None
        self.pass_by(url)
        if discovered and not selects_page(visit.source, url):
            return next(gone_at(visit, url, "`include` or `exclude` now leaves it out."), None)
        if url in visit.already_read and visit.state_of(url).raw_hash:
            return None
        untried = not visit.remembers(url)
        spent = self._documents_left <= 0 or (untried and self._tries_left <= 0)
        # Pages that have only ever failed are counted apart, so that a closed section cannot shut out the rest.
        hopeless = is_new and not untried
        if max(self._failures_in_a_row[False], self._failures_in_a_row[hopeless]) >= MOST_FAILURES_IN_A_ROW or (
            spent and is_new
        ):
            self.backlog += is_new
            return None
        attempt = read_page(visit, url, None if discovered else visit.source.url, links_of)
        cause = attempt.error and attempt.error.cause
        self._tries_left -= untried
        self._documents_left -= attempt.result is Result.READ and is_new
        self._failures_in_a_row[hopeless] = self._failures_in_a_row[hopeless] + 1 if is_trouble(attempt.error) else 0
        if is_new and cause is Cause.EMPTY and attempt.state and attempt.state.listed:
            return replace(attempt, result=Result.LISTED, error=None)
        if discovered and cause in _NO_DOCUMENT and not any(d.state == "active" for d in visit.documents_at(url)):
            return replace(attempt, result=Result.PASSED_OVER)
        return attempt

    def pass_by(self, url: str) -> None:
        """Count an address, and the document that it is another name for, as dealt with."""
        self._reached.add(url)
        if url in self._visit.known:
            self._reached.add(self._visit.known[url].url)

    def refuse(self, url: str, why: str) -> Iterator[Attempt]:
        """The first few are logged. A manual links to thousands of outside pages, which would bury the record."""
        if len(self._refused) < _MOST_LOGGED_REFUSALS and url not in self._refused:
            self._refused.add(url)
            error = FetchError(Cause.OUT_OF_SCOPE, f"It was not requested: {why}.")
            yield Attempt(url, Result.PASSED_OVER, error=error)

    def read_unlisted(self, links_of: LinkReader | None = None) -> Iterator[Attempt]:
        """A document that nothing names any more stays, until its own address says that it has gone."""
        held = (document for document in self._visit.known.values() if document.state == "active")
        for url in sorted({document.url.partition("#")[0] for document in held}):
            if url in self._reached or not self._visit.may_request(url) or not (attempt := self.read(url, links_of)):
                continue
            missing = attempt.error and attempt.error.cause in (Cause.NOT_FOUND, Cause.REMOVED)
            never_read = not any(document.has_text for document in self._visit.documents_at(url))
            # No link is left for anyone to correct.
            yield replace(attempt, result=Result.GONE) if missing and never_read else attempt
