"""Search: one row a document."""

from dataclasses import dataclass
from datetime import datetime

from vouch.records import Citation, Link, Span, Tier, User
from vouch.search.retrieval import NO_FILTERS, Match, retrieve
from vouch.search.usage import note, reads
from vouch.store.search.searchable import Filters
from vouch.text.passages import SEPARATOR
from vouch.workspace import Workspace

__all__ = ["Filters", "Hit", "search"]


@dataclass(frozen=True)
class Hit:
    """`text` is the document's best passage, masked, which stands from `start` to `end` of the served version.

    `section` is the headings and terms above it. `header` is that of its table, if the passage starts below it.
    """

    document: str
    url: str
    title: str
    text: str
    score: float
    tier: Tier
    updated_at: datetime
    published_at: datetime | None
    source: str
    version: int
    start: int
    end: int
    section: str
    header: str | None
    link: str
    links: tuple[Link, ...] = ()
    superseded: bool = False
    successor: str | None = None  # The address of the page that it names in its place, if that is served.

    def cite(self) -> Citation:
        place = self.start, self.end, self.text, self.title
        return Citation(
            self.document, self.version, self.url, *place, link=self.link, section=self.section, links=self.links
        )

    @classmethod
    def of(cls, match: Match) -> "Hit":
        served, (path, _, header) = match.served, match.context.partition("\n")
        return cls(
            document=served.document_id,
            url=served.url,
            title=served.title,
            text=match.text,
            score=float(f"{match.score:.4g}"),
            tier=served.tier,
            updated_at=served.updated_at,
            published_at=match.published_at,
            source=served.source_id,
            version=served.version,
            start=match.span.start,
            end=match.span.end,
            section=path.removeprefix(served.title).removeprefix(SEPARATOR),
            header=header or None,
            link=served.link_to(Span(*[(match.span.start + match.span.end) // 2] * 2)),
            links=served.links_in(match.span),
            superseded=served.superseded is not None,
            successor=match.successor and match.successor.url,
        )


def search(
    ws: Workspace,
    query: str,
    user: User | None = None,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    *,
    door: str = "cli",
) -> list[Hit]:
    """One hit a document, unless `filters` name a single one: then, its best passages."""
    matches = retrieve(ws, query, user, limit, filters, most_a_page=limit if len(filters.documents) == 1 else 1).matches
    note(ws, reads(ws, user, (match.served.version_id for match in matches), door, "listed"))
    return [Hit.of(match) for match in matches]
