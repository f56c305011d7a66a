"""Search: one row a document."""

from dataclasses import dataclass
from datetime import datetime

from vouch.records import Tier, User
from vouch.search.retrieval import NO_FILTERS, retrieve
from vouch.search.usage import note, reads
from vouch.store.search.searchable import Filters
from vouch.workspace import Workspace

__all__ = ["Filters", "Hit", "search"]


@dataclass(frozen=True)
class Hit:
    """`text` is the document's best passage, masked, which stands from `start` to `end` of the served version."""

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


def search(
    ws: Workspace,
    query: str,
    user: User | None = None,
    limit: int = 10,
    filters: Filters = NO_FILTERS,
    *,
    door: str = "cli",
) -> list[Hit]:
    matches = retrieve(ws, query, user, limit, filters, by_document=True)
    note(ws, reads(ws, user, (match.served.version_id for match in matches), door, "listed"))
    return [
        Hit(
            document=match.served.document_id,
            url=match.served.url,
            title=match.served.title,
            text=match.text,
            score=round(match.score, 4),
            tier=match.served.tier,
            updated_at=match.served.updated_at,
            published_at=match.published_at,
            source=match.served.source_id,
            version=match.served.version,
            start=match.span.start,
            end=match.span.end,
        )
        for match in matches
    ]
